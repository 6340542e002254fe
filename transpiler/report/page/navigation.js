// Links to lines, and the keyboard.

// "#L12" is a line, and "#L12:2" is that line in the second instance of its function.
function follow(hash) {
  const [, number, instance] = /^#L(\d+)(?::(\d+))?$/.exec(hash) ?? [];
  const row = rowAt(Number(number));
  if (!row) return;
  const owner = owners[number];
  if (owner?.instances[instance - 1]) chooseInstance(owner, instance - 1);
  dressBlock(row.parentElement);
  setOpen(row, true);
  visit(row, "center");
  if (isOpen(row)) row.nextElementSibling.scrollIntoView({ block: "nearest" });
}

function goTo(number) {
  const owner = owners[number];
  const hash = owner?.instances.length > 1 ? `#L${number}:${owner.chosen + 1}` : `#L${number}`;
  try {
    if (location.hash !== hash) history.pushState(null, "", hash);
  } catch {
    // A notebook's frame has no address to change.
  }
  follow(hash);
}

function needsALook(number) {
  const facts = factsAt(number);
  return facts.heat > 1 || facts.suggestions.length > 0 || facts.notes.some((note) => note.kind === "warning");
}

function stepRows(step, isWanted = () => true) {
  // From outside the listing, the first step is onto the current row.
  let number = numberOf(currentRow) + (listing.contains(document.activeElement) ? step : 0);
  while (rowAt(number) && !isWanted(number)) number += step;
  if (rowAt(number)) visit(rowAt(number), Math.abs(number - numberOf(currentRow)) > 1 ? "center" : "nearest");
}

function stepNames(step) {
  const stops = [currentRow, ...currentRow.querySelectorAll(".name")];
  stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
}

function nextInstance() {
  const owner = owners[numberOf(currentRow)];
  if (!(owner?.instances.length > 1)) return;
  chooseInstance(owner, (owner.chosen + 1) % owner.instances.length);
  currentRow.focus();
}

const toggleCurrent = () => setOpen(currentRow, !isOpen(currentRow));

const KEYS_ANYWHERE = {
  j: () => stepRows(1),
  k: () => stepRows(-1),
  n: () => stepRows(1, needsALook),
  p: () => stepRows(-1, needsALook),
  i: nextInstance,
  "?": () => byId("keys").showModal(),
};
// Elsewhere these scroll, or press a control.
const KEYS_ON_A_ROW = {
  ArrowDown: KEYS_ANYWHERE.j,
  ArrowUp: KEYS_ANYWHERE.k,
  ArrowRight: () => stepNames(1),
  ArrowLeft: () => stepNames(-1),
  Home: () => visit(rows[0], "nearest"),
  End: () => visit(rows.at(-1), "nearest"),
  Enter: toggleCurrent,
  " ": toggleCurrent,
};

function actionFor({ key, target }) {
  const row = target.closest(".line") ?? target.closest(".panel")?.previousElementSibling;
  if (row) makeCurrent(row);
  if (key === "Escape" && row) {
    return () => {
      if (!nameFacts.has(target)) setOpen(row, false);
      row.focus();
    };
  }
  if (target.closest("select, dialog")) return null;
  const suggestion = /^[1-9]$/.test(key) && report.suggestions[key - 1];
  if (suggestion) return () => goTo(suggestion.line);
  return (target.closest(".line") && KEYS_ON_A_ROW[key]) ?? KEYS_ANYWHERE[key];
}

function startNavigation() {
  addEventListener("hashchange", () => follow(location.hash));
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#L"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(Number(link.getAttribute("href").slice(2)));
  });
  document.addEventListener("keydown", (event) => {
    const action = rows.length > 0 && !event.ctrlKey && !event.metaKey && !event.altKey && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  byId("keys-button").hidden = false;
  byId("keys-button").addEventListener("click", KEYS_ANYWHERE["?"]);
  byId("keys-close").addEventListener("click", () => byId("keys").close());
  follow(location.hash);
  // The browser goes to the address's line too, once the page has loaded, and would take the focus from it.
  if (location.hash !== "") addEventListener("load", () => follow(location.hash));
}
