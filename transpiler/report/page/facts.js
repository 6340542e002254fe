// Unpacks what report/page_data.cpp wrote, a line at a time and only when it is asked for.

const rows = Array.from(byId("listing").querySelectorAll(".line"));
const rowAt = (number) => rows[number - 1];
const numberOf = (row) => Number(row.id.slice(1));
const sourceAt = (number) => rowAt(number).querySelector("code").textContent;

function groupedByLine(items) {
  const groups = new Map();
  for (const item of items) groups.get(item.line)?.push(item) ?? groups.set(item.line, [item]);
  return groups;
}

const notesByLine = groupedByLine(report.notes.map(([line, kind, name, message]) =>
  ({ line, kind: report.texts[kind], name: report.texts[name], message: report.texts[message] })));
// A suggestion is shown on the line that it changes, and on those that gain by it.
const suggestionsByLine = groupedByLine(report.suggestions.flatMap((suggestion) =>
  [...new Set([suggestion.line, ...suggestion.lines])].map((line) => ({ line, suggestion }))));
const shares = new Map(report.shares);
const greatestShare = report.shares.reduce((most, [, share]) => Math.max(most, share), 0);

// The innermost function that spans each line. An inner one comes after the one around it.
const owners = new Array(rows.length + 1);
for (const each of report.functions) owners.fill(each, each.line, each.lastLine + 1);

function unpacked(text) {
  const BASE = 44;
  const numbers = [];
  let [number, unit] = [0, 1];
  for (const character of text) {
    const digit = character.charCodeAt(0) - "#".charCodeAt(0) - (character > "<") - (character > "\\");
    number += (digit % BASE) * unit;
    unit *= BASE;
    if (digit >= BASE) continue;
    numbers.push(number);
    [number, unit] = [0, 1];
  }
  return numbers;
}

function inGroupsOf(size, flat, make) {
  return Array.from({ length: flat.length / size }, (_, index) => make(...flat.slice(index * size, (index + 1) * size)));
}

// What holds on a line for the chosen instance of its function.
function factsAt(number) {
  const owner = owners[number];
  const instance = owner?.instances[owner.chosen];
  if (instance) {
    instance.byLine ??= new Map(instance.lines.map((packed) => [packed[0], packed]));
    instance.loopsByLine ??= groupedByLine(instance.loops.map(([line, kind, verdicts]) => ({ line, kind, verdicts })));
  }
  const [, depth = 0, heat = 0, ...lists] = instance?.byLine.get(number) ?? [];
  const [costs = [], names = [], code = [], deviceCode = []] = lists.map(unpacked);
  return {
    number, owner, depth, heat, code, deviceCode,
    costs: inGroupsOf(2, costs, (cost, count) => ({ ...report.costs[cost], count })),
    names: inGroupsOf(3, names, (column, length, type) => ({ ...report.types[type], column, length })),
    loops: (instance?.loopsByLine.get(number) ?? []).map((loop) =>
      ({ kind: report.texts[loop.kind], verdicts: loop.verdicts.map((each) => report.verdicts[each]) })),
    notes: notesByLine.get(number) ?? [],
    suggestions: (suggestionsByLine.get(number) ?? []).map((each) => each.suggestion),
  };
}

// The compiler counts characters from 1, and JavaScript counts UTF-16 units from 0.
function spanOfName(text, name) {
  if (!/[\ud800-\udbff]/.test(text)) return [name.column - 1, name.column - 1 + name.length];
  const offset = (count) => Array.from(text).slice(0, count).join("").length;
  return [offset(name.column - 1), offset(name.column - 1 + name.length)];
}

let generated;

// Each line of a piece is its indentation, its shape, and the numbers that go between the shape's fragments.
function generatedLines(index) {
  generated ??= JSON.parse(byId("code").textContent);
  const numbers = unpacked(generated.pieces[index]);
  const lines = [];
  for (let at = 0; at < numbers.length;) {
    const indentation = " ".repeat(numbers[at++]);
    lines.push(indentation + generated.shapes[numbers[at++]].reduce((text, fragment) => text + numbers[at++] + fragment));
  }
  return lines;
}
