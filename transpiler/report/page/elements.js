// What both kinds of page are made of. Text only ever reaches the document as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);

// element("a.place.wide", {href}, child...). A child is a node, a text or a list of them; null and false are left out.
function element(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length > 0) made.className = classes.join(" ").trim();
  for (const each of contents.flat(Infinity)) {
    if (each === null || each === undefined || each === false) continue;
    if (typeof each === "string" || each instanceof Node) made.append(each);
    else for (const [name, value] of Object.entries(each)) made.setAttribute(name, value);
  }
  return made;
}

// The compiler's prose, in which `backquotes` enclose source text, and 'quotes' a name.
function prose(text) {
  const parts = text.split(/(`[^`]+`|(?<!\w)'[\w.]+'(?!\w))/);
  return parts.map((part, index) => (index % 2 === 1 ? element("code", part.slice(1, -1)) : part));
}

function sentence(text) {
  const closed = /[.?!]$/.test(text) ? text : text + ".";
  return prose(closed.replace(/^[a-z]+(?=[ ,])/, (word) => word[0].toUpperCase() + word.slice(1)));
}

const figure = (count) => count.toLocaleString("en");
const counted = (count, one, many = one + "s") => `${figure(count)} ${count === 1 ? one : many}`;

function percent(share) {
  if (share < 0.0005) return "<0.1%";
  return (share * 100).toFixed(share < 0.0995 ? 1 : 0) + "%";
}

// The bar is full for `greatest`.
function shareBar(share, greatest) {
  if (!share) return element("span.share");
  return element("span.share", { style: `--share: ${share / greatest}` }, percent(share));
}

function showFigures(totals) {
  const item = (value, words) => element("li", element("b", value), " " + words);
  const outOf = (part, whole) => `${figure(part)} of ${figure(whole)}`;
  byId("figures").append(...[
    totals.loopLines > 0 && item(outOf(totals.pythonLoopLines, totals.loopLines), "lines in loops use Python"),
    totals.judgedLoops > 0 && item(outOf(totals.vectorisedLoops, totals.judgedLoops), "loops vectorised"),
    totals.warnings > 0 && item(figure(totals.warnings), totals.warnings === 1 ? "warning" : "warnings"),
    totals.loopLines === 0 && item(figure(totals.lines), totals.lines === 1 ? "line, and no loops" : "lines, and no loops"),
  ].filter(Boolean));
}

// The page follows the system until this button is pressed.
function offerThemes() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const button = byId("theme");
  const relabel = () => (button.textContent = isDark() ? "Light" : "Dark");
  button.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    relabel();
  });
  system.addEventListener("change", relabel);
  relabel();
  button.hidden = false;
}
