// The source. It arrives as plain rows in blocks, and a block is dressed only when it comes near the window, so that
// a long module opens as quickly as a short one.

const listing = byId("listing");
const dressedBlocks = new Set();
const nameFacts = new WeakMap();

// By line, as far as has been needed: the quote of the string that the line begins in.
const openQuotes = ["", ""];

function openQuoteAt(number) {
  while (openQuotes.length <= number) {
    const text = sourceAt(openQuotes.length - 1);
    const quote = openQuotes.at(-1);
    openQuotes.push(quote || /"""|'''|\\$/.test(text) ? scanSource(text, quote).quote : "");
  }
  return openQuotes[number];
}

function codeWithNames(number, names) {
  const text = sourceAt(number);
  const { runs } = scanSource(text, openQuoteAt(number));
  const nodes = [];
  let at = 0;
  for (const name of names) {
    const [start, end] = spanOfName(text, name);
    if (start < at || end > text.length) continue;
    const span = element(name.isObject ? "span.name.object" : "span.name", { tabindex: -1 }, text.slice(start, end));
    nameFacts.set(span, name);
    nodes.push(painted(text, runs, at, start), span);
    at = end;
  }
  return element("code", hanging(text), nodes, painted(text, runs, at));
}

const isOpen = (row) => row.nextElementSibling?.classList.contains("panel") ?? false;

function dressRow(row) {
  const number = numberOf(row);
  const facts = factsAt(number);
  row.className = facts.heat > 0 ? `line heat${facts.heat}` : "line";
  row.replaceChildren(...[
    report.samples > 0 && shareBar(shares.get(number), greatestShare),
    element("a", { href: `#L${number}`, tabindex: -1 }, String(number)),
    codeWithNames(number, facts.names),
    tagsOf(facts),
  ].filter(Boolean));
  if (!row.hasAttribute("tabindex")) row.tabIndex = -1;
  if (hasDetails(facts) || isOpen(row)) {
    row.setAttribute("role", "button");
    row.setAttribute("aria-expanded", isOpen(row));
  } else {
    row.removeAttribute("role");
    row.removeAttribute("aria-expanded");
  }
  if (isOpen(row)) row.nextElementSibling.replaceWith(panelOf(number));
}

function dressBlock(block) {
  if (!block || dressedBlocks.has(block)) return;
  dressedBlocks.add(block);
  for (const row of block.querySelectorAll(".line")) {
    dressRow(row);
    const owner = owners[numberOf(row)];
    if (owner?.line === numberOf(row) && owner.instances.length > 1) row.before(instanceChooser(owner));
  }
}

function setOpen(row, open) {
  if (!row.hasAttribute("aria-expanded") || open === isOpen(row)) return;
  if (open) row.after(panelOf(numberOf(row)));
  else row.nextElementSibling.remove();
  row.setAttribute("aria-expanded", open);
}

function chooseInstance(owner, index) {
  if (owner.chosen === index) return;
  owner.chosen = index;
  for (let number = owner.line; number <= owner.lastLine; ++number) {
    if (owners[number] === owner && dressedBlocks.has(rowAt(number)?.parentElement)) dressRow(rowAt(number));
  }
  for (const select of listing.querySelectorAll(`select[data-function="${report.functions.indexOf(owner)}"]`)) {
    select.selectedIndex = index;
  }
}

// The listing is one stop for the Tab key: the row that was last visited.
let currentRow = rows[0];

function makeCurrent(row) {
  currentRow.tabIndex = -1;
  currentRow = row;
  row.tabIndex = 0;
}

function visit(row, alignment) {
  const block = row.parentElement;
  [block.previousElementSibling, block, block.nextElementSibling].forEach(dressBlock);
  makeCurrent(row);
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: alignment });
}

function showType(span) {
  const tip = byId("tip");
  tip.replaceChildren(element("div", element("code", `${span.textContent}: `), typeDescription(nameFacts.get(span))));
  tip.hidden = false;
  tip.style.left = "0";
  span.setAttribute("aria-describedby", "tip");
  const name = span.getBoundingClientRect();
  const above = name.top - tip.offsetHeight - 6;
  tip.style.left = `${Math.max(8, Math.min(name.left, document.documentElement.clientWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${above > 48 ? above : name.bottom + 6}px`;
}

function showTypeOrNone(target) {
  if (nameFacts.has(target)) showType(target);
  else byId("tip").hidden = true;
}

function startListing() {
  listing.classList.toggle("timed", report.samples > 0);
  const observer = new IntersectionObserver(
    (entries) => entries.filter((each) => each.isIntersecting).forEach((each) => dressBlock(each.target)),
    { rootMargin: "100% 0px" });
  for (const block of listing.children) observer.observe(block);
  addEventListener("beforeprint", () => Array.from(listing.children).forEach(dressBlock));
  dressBlock(listing.firstElementChild);
  if (currentRow) makeCurrent(currentRow);

  listing.addEventListener("click", ({ target }) => {
    const row = target.closest(".line");
    if (!row || target.closest("a") || !getSelection().isCollapsed) return;
    makeCurrent(row);
    setOpen(row, !isOpen(row));
  });
  listing.addEventListener("change", ({ target }) => {
    // A panel is made anew, and its chooser with it.
    const row = target.closest(".panel")?.previousElementSibling;
    chooseInstance(report.functions[target.dataset.function], target.selectedIndex);
    row?.nextElementSibling.querySelector("select").focus();
  });
  for (const type of ["mouseover", "focusin"]) listing.addEventListener(type, ({ target }) => showTypeOrNone(target));
  for (const type of ["mouseleave", "focusout"]) listing.addEventListener(type, () => showTypeOrNone(null));
  addEventListener("scroll", () => showTypeOrNone(document.activeElement), { passive: true });
}
