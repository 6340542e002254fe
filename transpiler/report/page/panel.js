// What a line says at its right, and what opens beneath it.

const COST_WORDS = {
  python: ["Python call", "Python calls"],
  boxing: ["boxing", "boxings"],
  allocation: ["allocation", "allocations"],
  gil: ["GIL change", "GIL changes"],
  check: ["check", "checks"],
};
const MOST_RANKS = 3;
const NOTE_PILLS = { warning: ["warning", "warning"], missed: ["no", "missed"], done: ["yes", "optimised"] };

function verdictPill({ topic, answer, needsFastmath }) {
  if (needsFastmath) return element("span.pill.could", "vectorises with fastmath");
  const words = { yes: topic, no: `not ${topic}`, unknown: `perhaps ${topic}` };
  return element(`span.pill.${answer}`, words[answer]);
}

function tagsOf(facts) {
  const costs = Object.entries(COST_WORDS).flatMap(([kind, words]) => {
    const paid = facts.costs.filter((cost) => cost.kind === kind && !cost.isFallback);
    const count = paid.reduce((sum, cost) => sum + cost.count, 0);
    return count > 0 ? [element(`span.cost.${kind}`, counted(count, ...words))] : [];
  });
  // Most loops are rightly serial and on the CPU, so only the open line says so.
  const verdicts = facts.loops.flatMap((loop) => loop.verdicts)
    .filter((each) => each.answer === "yes" || (each.topic === "vectorised" && each.answer === "no"));
  const pills = [...new Map(verdicts.map(verdictPill).map((pill) => [pill.textContent, pill])).values()];
  if (facts.notes.some((note) => note.kind === "warning")) pills.push(element("span.pill.warning", "warning"));
  for (const each of facts.suggestions.slice(0, MOST_RANKS)) {
    const [kind, title] = each.line === facts.number ? ["here", "changes this line"] : ["gains", "makes this line faster"];
    pills.push(element(`span.rank.${kind}`, { title: `Suggestion ${each.rank} ${title}` }, String(each.rank)));
  }
  if (costs.length + pills.length === 0) return null;
  return element(pills.length === 0 && facts.depth === 0 ? "span.tags.quiet" : "span.tags", costs, pills);
}

function hasDetails(facts) {
  return ["costs", "names", "code", "deviceCode", "loops", "notes", "suggestions"].some((key) => facts[key].length > 0);
}

function typeDescription(name) {
  const origin = name.isObject && name.type !== "object" ? "Python object" : name.isInferred ? "inferred" : "";
  return [
    element("code.type", name.type),
    origin !== "" && element("span.aside", ` · ${origin}`),
    name.reason !== "" && element("p.aside", sentence(name.reason)),
  ];
}

function instanceChooser(owner) {
  const options = owner.instances.map((each, index) => element("option", each.label || `instance ${index + 1}`));
  const select = element("select", { "data-function": report.functions.indexOf(owner) }, options);
  select.selectedIndex = owner.chosen;
  return element("label.instances", `${owner.instances.length} instances`, select);
}

// A heading over pairs of a term and its description; nothing if there are none.
function definitions(title, pairs) {
  if (pairs.length === 0) return [];
  return [element("h3", title), element("dl", pairs.map(([term, text]) => [element("dt", term), element("dd", text)]))];
}

function generatedCode(title, pieces) {
  if (pieces.length === 0) return [];
  const row = (text) => element("span", hanging(text), painted(text, scanGenerated(text)), "\n");
  return [
    element("h3", title),
    element("div.generated", { tabindex: 0, role: "group", "aria-label": title },
      pieces.map((piece) => element("pre", generatedLines(piece).map(row)))),
  ];
}

function costEntries(costs) {
  return Object.entries(COST_WORDS).flatMap(([kind, [word]]) => {
    const texts = costs.filter((cost) => cost.kind === kind).map((cost) =>
      element("p", prose(cost.what), cost.count > 1 && element("span.aside", ` ×${cost.count}`)));
    return texts.length > 0 ? [[word, texts]] : [];
  });
}

function verdictEntry(verdict) {
  return [verdictPill(verdict), [
    verdict.reason !== "" && sentence(verdict.reason),
    verdict.evidence !== "" && element("p.aside", "The C++ compiler says: ", element("code", verdict.evidence)),
  ]];
}

function noteEntry({ kind, name, message }) {
  const [style, word] = NOTE_PILLS[kind];
  return [element(`span.pill.${style}`, word), [sentence(message), kind === "warning" && element("span.aside", ` [${name}]`)]];
}

// Names of which the same is known share an entry.
function typeEntries(facts) {
  const text = sourceAt(facts.number);
  const groups = new Map();
  for (const name of facts.names) {
    const key = [name.type, name.isInferred, name.reason].join("\n");
    if (!groups.has(key)) groups.set(key, { name, words: new Set() });
    groups.get(key).words.add(text.slice(...spanOfName(text, name)));
  }
  return Array.from(groups.values(), ({ name, words }) => [element("code", [...words].join(", ")), typeDescription(name)]);
}

function findingsOf(facts) {
  const plain = (text) => text.replace(/['`]/g, "");
  const reasons = facts.loops.flatMap((loop) => loop.verdicts.map((each) => plain(each.reason))).filter(Boolean);
  const notes = facts.notes.filter((note) => !reasons.some((reason) => plain(note.message).includes(reason)));
  const titleOf = (loop) => (loop.kind.includes("expression") ? "This array expression" : "This loop");
  return [
    ...facts.loops.map((loop) => definitions(titleOf(loop), loop.verdicts.map(verdictEntry))),
    definitions("Costs", costEntries(facts.costs.filter((cost) => !cost.isFallback))),
    definitions("Only on a path that is seldom taken", costEntries(facts.costs.filter((cost) => cost.isFallback))),
    definitions("Remarks", notes.map(noteEntry)),
    definitions("Types", typeEntries(facts)),
  ].flat();
}

function panelOf(number) {
  const facts = factsAt(number);
  const code = [...generatedCode("Device code", facts.deviceCode), ...generatedCode("Generated C++", facts.code)];
  const columns = [findingsOf(facts), code].filter((each) => each.length > 0);
  return element("div.panel", { role: "region", "aria-label": `Line ${number}` },
    facts.suggestions.map((each) => suggestionItem("div", each, { withPlace: each.line !== number })),
    facts.owner?.instances.length > 1 && instanceChooser(facts.owner),
    columns.map((each) => element(columns.length === 1 ? "div.alone" : "div", each)),
    !hasDetails(facts) && element("p.aside.alone", "This instance has no code for this line."));
}
