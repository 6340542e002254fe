// Splits a line of source, or generated code, into runs {start, end, kind}. What lies between runs is plain.

const wordSet = (text) => new Set(text.split(" "));

const SOURCE_KEYWORDS = wordSet(
  "and as assert async await break class continue def del elif else except finally for from global if import in is " +
  "lambda nonlocal not or pass raise return try while with yield None True False NULL cdef cpdef ctypedef cimport " +
  "cppclass extern struct union enum fused inline nogil gil noexcept readonly public const sizeof include DEF IF ELIF ELSE");
const C_KEYWORDS = wordSet(
  "if else for while do goto return break continue switch case default static inline const struct union sizeof " +
  "try catch throw new delete NULL");
const TYPE_NAMES = wordSet(
  "void char short int long float double signed unsigned complex bint bool object list dict set tuple str bytes " +
  "Py_UCS4 PyObject");
const DEFINERS = wordSet("def class cppclass struct union enum fused");

function kindOfWord(word, keywords) {
  if (keywords.has(word)) return "keyword";
  return TYPE_NAMES.has(word) || word.endsWith("_t") ? "type" : "";
}

const SOURCE_TOKEN =
  /(#.*)|(?:\b[rbfutRBFUT]{1,2})?("""|'''|"|')|(\.?\d(?:[eE][-+]|[\w.])*)|(^\s*@[\w.]+)|([\p{L}_][\p{L}\p{N}_]*)/gu;

// Where the string that `quote` opened ends, or -1 if it goes on.
function endOfString(text, from, quote) {
  for (let at = from; at < text.length; at += text[at] === "\\" ? 2 : 1) {
    if (text.startsWith(quote, at)) return at + quote.length;
  }
  return -1;
}

// `quote` is that of a string that an earlier line left open, or "". Also gives the one that this line leaves open.
function scanSource(text, quote = "") {
  const runs = [];
  let at = 0;
  let previous = "";
  const takeString = (start, from) => {
    const end = endOfString(text, from, quote);
    at = end < 0 ? text.length : end;
    runs.push({ start, end: at, kind: "string" });
    if (end >= 0 || (quote.length === 1 && !text.endsWith("\\"))) quote = "";
  };
  if (quote) takeString(0, 0);
  while (at < text.length) {
    SOURCE_TOKEN.lastIndex = at;
    const match = SOURCE_TOKEN.exec(text);
    if (!match) break;
    const [whole, comment, opening, number, decorator, word] = match;
    at = match.index + whole.length;
    if (opening) {
      quote = opening;
      takeString(match.index, at);
      continue;
    }
    let kind = comment ? "comment" : number ? "number" : decorator ? "type" : kindOfWord(word, SOURCE_KEYWORDS);
    if (kind === "keyword" && text[match.index - 1] === ".") kind = "";
    const startsCFunction = text[at] === "(" && /^\s*cp?def\s[^=(]*$/.test(text.slice(0, match.index));
    if (word && !kind && (DEFINERS.has(previous) || startsCFunction)) kind = "defined";
    if (kind) runs.push({ start: match.index, end: at, kind });
    previous = word;
  }
  return { runs, quote };
}

const C_TOKEN = /(\/\/.*|\/\*[^]*?\*\/|^ *#.*)|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(\b\d[\w.]*)|(\w+)/gm;

function scanGenerated(text) {
  return Array.from(text.matchAll(C_TOKEN), ({ 0: whole, 1: comment, 2: string, 3: number, index }) => ({
    start: index,
    end: index + whole.length,
    kind: comment ? "comment" : string ? "string" : number ? "number" : kindOfWord(whole, C_KEYWORDS),
  })).filter((run) => run.kind);
}

// The nodes for the text from `from` to `to`.
function painted(text, runs, from = 0, to = text.length) {
  const nodes = [];
  for (const run of runs) {
    const [start, end] = [Math.max(run.start, from), Math.min(run.end, to)];
    if (start >= end) continue;
    nodes.push(text.slice(from, start), element(`span.${run.kind}`, text.slice(start, end)));
    from = end;
  }
  return [...nodes, text.slice(from, to)].filter((each) => each !== "");
}

// So that the rest of a line that wraps stands further in than its start.
const hanging = (text) => (text.startsWith("\t") ? null : { style: `--hang: ${Math.min(text.search(/[^ ]|$/), 16) + 2}ch` });

const paintedSource = (text) => element("code", hanging(text), painted(text, scanSource(text).runs));
