// Starts the index of a package. Its table arrives with the links alone, in the order of `report.modules`.

function showModules() {
  const greatest = Math.max(...report.modules.map((each) => each.share));
  const count = (value, kind = "") => element(`td.${value === 0 ? "none" : kind}`, value === 0 ? "–" : figure(value));
  const columns = [
    report.samples > 0 && ["Time", (each) => element("td", shareBar(each.share, greatest))],
    ["Suggestions", (each) => count(each.suggestions)],
    ["Python lines in loops", (each) => count(each.pythonLoopLines, "warm")],
    ["Loops vectorised", (each) => each.judgedLoops === 0 ? count(0) : element("td", `${each.vectorisedLoops} of ${each.judgedLoops}`)],
    ["Warnings", (each) => count(each.warnings)],
    ["Lines", (each) => count(each.lines)],
  ].filter(Boolean);
  const table = byId("modules");
  report.modules.forEach((each, index) => table.rows[index].append(...columns.map(([, cell]) => cell(each))));
  const titles = ["Module", ...columns.map(([title]) => title)];
  table.prepend(element("thead", element("tr", titles.map((title) => element("th", { scope: "col" }, title)))));
}

offerThemes();
showFigures(report.totals);
showSuggestions();
showModules();
