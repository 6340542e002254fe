// Starts the page of a module.

const HOTTEST_SHOWN = 5;

function showTime() {
  if (report.samples === 0) return;
  const hottest = [...report.shares].sort((a, b) => b[1] - a[1]).slice(0, HOTTEST_SHOWN);
  byId("samples").textContent = `${percent(report.totals.share)} of ${counted(report.samples, "sample")} fell in this module`;
  byId("time").hidden = hottest.length === 0;
  byId("time").append(element("ol.card.hottest", hottest.map(([number, share]) => {
    const name = owners[number]?.name ?? "<module>";
    return element("li", element("a", { href: `#L${number}` },
      shareBar(share, greatestShare),
      paintedSource(sourceAt(number).trim()),
      element("span.place", name === "<module>" ? `line ${number}` : `line ${number} in ${name}`)));
  })));
}

function offerFunctions() {
  const functions = report.functions.filter((each) => each.name !== "<module>");
  const select = byId("functions");
  select.hidden = functions.length < 2;
  // A thousand options take long to lay out, so they wait until they are wanted.
  select.append(element("option", "Go to function"));
  const fill = () => select.length === 1 && select.append(...functions.map((each) => element("option", each.name)));
  for (const type of ["pointerdown", "focus"]) select.addEventListener(type, fill);
  select.addEventListener("change", () => {
    const chosen = functions[select.selectedIndex - 1];
    if (!chosen) return;
    visit(rowAt(chosen.line), "start");
    select.selectedIndex = 0;
  });
}

if (report.index !== "") {
  byId("up").href = report.index;
  byId("up").hidden = false;
}
byId("footnote").textContent = "Open a line for its costs, types and generated code." +
  (report.compiler === "" ? "" : ` What is vectorised comes from the remarks of ${report.compiler}.`);
offerThemes();
offerFunctions();
showFigures(report.totals);
showSuggestions();
showTime();
startListing();
startNavigation();
