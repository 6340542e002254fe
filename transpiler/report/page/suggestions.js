// The changes that are worth making, as the top of a page and an open line show them.

const FIRST_SHOWN = 3;
const MORE_SHOWN = 25;

report.suggestions.forEach((each, index) => (each.rank = index + 1));

// The ranges of `text` whose words `other` lacks, by their longest common subsequence.
function rangesNotIn(text, other) {
  const [own, others] = [text, other].map((each) => each.match(/\w+ ?|[^] ?/gu) ?? []);
  if (own.length * others.length > 100000) return [];
  const common = Array.from({ length: own.length + 1 }, () => new Uint16Array(others.length + 1));
  const same = (i, j) => own[i].trimEnd() === others[j]?.trimEnd();
  for (let i = own.length; i-- > 0;) {
    for (let j = others.length; j-- > 0;) {
      common[i][j] = same(i, j) ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const ranges = [];
  for (let i = 0, j = 0, at = 0; i < own.length; at += own[i++].length) {
    while (j < others.length && !same(i, j) && common[i][j + 1] > common[i + 1][j]) ++j;
    if (same(i, j)) ++j;
    else if (ranges.at(-1)?.[1] === at) ranges.at(-1)[1] += own[i].length;
    else ranges.push([at, at + own[i].length]);
  }
  return ranges;
}

// `counterpart` is the line that this one replaces or becomes, if there is just one.
function diffRow(tag, margin, text, counterpart) {
  const { runs } = scanSource(text);
  const nodes = [];
  let at = 0;
  for (const [start, end] of counterpart === undefined ? [] : rangesNotIn(text, counterpart)) {
    const trimmed = start + text.slice(start, end).trimEnd().length;
    nodes.push(painted(text, runs, at, start), element("mark", painted(text, runs, start, trimmed)));
    at = trimmed;
  }
  return element(tag, { "data-margin": margin }, element("code", hanging(text), nodes, painted(text, runs, at)));
}

// Indentation that all the lines share is left out.
function diffOf(hunks) {
  const texts = hunks.flatMap((hunk) => [...hunk.removed, ...hunk.added]).filter((text) => text.trim() !== "");
  const indent = Math.min(...texts.map((text) => text.search(/\S/)));
  const digits = String(hunks.at(-1).line + hunks.at(-1).removed.length).length;
  return element("div.diff", { style: `--digits: ${digits}` }, hunks.map((hunk) => {
    const [removed, added] = [hunk.removed, hunk.added].map((lines) => lines.map((text) => text.slice(indent)));
    const paired = (lines, index) => (removed.length === added.length ? lines[index] : undefined);
    return [
      removed.map((text, index) => diffRow("del", `${hunk.line + index} −`, text, paired(added, index))),
      added.map((text, index) => diffRow("ins", `${removed.length + index === 0 ? hunk.line : ""} +`, text, paired(removed, index))),
    ];
  }));
}

function placeOf(suggestion) {
  const { module, page = "", line, depth, share } = suggestion;
  const nesting = depth === 0 ? "" : ` · loop depth ${depth}`;
  return element("p.place",
    element("a", { href: `${page}#L${line}` }, module ? `${module}, line ${line}` : `Line ${line}`),
    " · speeds up ",
    suggestion.function === "<module>" ? "the module's body" : element("code", suggestion.function),
    nesting,
    share > 0 && [" · ", element("b", percent(share)), " of the time"]);
}

function suggestionItem(tag, suggestion, { withPlace }) {
  return element(`${tag}.suggestion`,
    element("span.rank", String(suggestion.rank)),
    element("div.words",
      element("p.change", sentence(suggestion.change)),
      element("p.cause", sentence(suggestion.cause)),
      suggestion.caveat !== "" && element("p.caveat", sentence(suggestion.caveat)),
      withPlace && placeOf(suggestion)),
    suggestion.hunks.length > 0 && diffOf(suggestion.hunks));
}

function showSuggestions() {
  const all = report.suggestions;
  const section = byId("suggestions");
  section.hidden = false;
  if (all.length === 0) {
    section.append(element("p.card.empty", "pyxc has no change to suggest."));
    return;
  }
  byId("ranking").textContent = report.samples > 0 ? "ranked by measured time" : "ranked by loop depth";
  const list = element("ol.suggestions");
  const more = element("button.more", { type: "button" });
  const extend = (count) => {
    const next = all.slice(list.children.length, list.children.length + count);
    const items = next.map((each) => suggestionItem("li", each, { withPlace: true }));
    list.append(...items);
    const left = all.length - list.children.length;
    more.textContent = left > MORE_SHOWN ? `Show ${MORE_SHOWN} more of ${figure(left)}` : `Show ${left} more`;
    more.hidden = left === 0;
    return items;
  };
  more.addEventListener("click", () => extend(MORE_SHOWN)[0].querySelector("a").focus());
  extend(FIRST_SHOWN);
  section.append(element("div.card", list, more));
}
