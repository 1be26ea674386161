// The reviewer's place: the error or row that has the focus, and how far the document is scrolled.
// Browsers limit how often the address can change.
const SCROLL_PAUSE_MS = 150;
// So much of a row can show above the one that was scrolled to.
const SLIVER_PIXELS = 32;
const focusedError = () => document.activeElement.closest(".error")?.error;
const focusedRow = () => document.activeElement.closest("#rows > .row")?.row;
const errorNodeIn = (parent, key) => [...parent.querySelectorAll(".error")].find((node) => node.key === key);

const rememberedError = () => errorAbout({ judge: state["judged-by"], document: state.document, error: state.error });

function focusNode(node) {
  node.focus({ preventScroll: true });
  // Its text should be in sight with it.
  node.closest(".row").scrollIntoView({ block: "nearest" });
  node.scrollIntoView({ block: "nearest" });
}

// Returns whether the open document shows the error.
function focusError(error) {
  const row = nodeOfRow(error.row);
  const node = row && errorNodeIn(row, errorKey(error));
  if (node) focusNode(node);
  return Boolean(node);
}

// Wherever the error is. The filters are cleared only if they hide it.
function revealError(subject) {
  const error = errorAbout(subject);
  if (!error || focusError(error)) return;
  goTo(entryAddress(error.assessment.doc.entry));
  if (!focusError(error)) goTo(errorAddress(subject));
}

// Returns a function that puts the focus back after rows are drawn again.
function savedFocus() {
  const active = document.activeElement;
  const error = focusedError();
  const row = focusedRow();
  return () => {
    if (!row || active.isConnected) return;
    const card = error && errorNodeIn(byId("rows"), errorKey(error));
    const control = active.name && card?.querySelector(`[name="${active.name}"]`);
    (control || card || nodeOfRow(row)).focus({ preventScroll: true });
  };
}

// The error that looks chosen is always the one that keys act on.
function showFocus(target) {
  const card = target?.closest(".error");
  for (const node of byId("rows").querySelectorAll(".current")) node.classList.remove("current");
  if (!card) return;
  card.classList.add("current");
  for (const mark of byId("rows").querySelectorAll("mark")) {
    mark.classList.toggle(
      "current",
      mark.subjects.some((subject) => subjectKey(subject) === card.key),
    );
  }
  remember({ "judged-by": card.error.assessment.judge, error: card.error.id });
}

function topRow() {
  const edge = Math.max(0, byId("heads").getBoundingClientRect().bottom);
  return rowNodes().find((node) => node.getBoundingClientRect().bottom > edge + SLIVER_PIXELS)?.row;
}

function isInSight(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > byId("heads").getBoundingClientRect().bottom && top < innerHeight;
}

function rememberScroll() {
  if (state.view !== "documents" || !view.doc) return;
  const row = topRow();
  const isAtTop = !row || row === view.rows[0];
  const card = state.error && rememberedError() && errorNodeIn(byId("rows"), errorKey(rememberedError()));
  const leftError = card && isInSight(card) ? {} : { "judged-by": "", error: "" };
  remember({ row: isAtTop ? "" : String(row.number), ...leftError });
}

function restorePlace() {
  const row = state.row && view.doc?.rows[Number(state.row)];
  const error = state.error && rememberedError();
  const start = row || error?.row;
  if (start) nodeOfRow(start)?.scrollIntoView({ block: "start" });
  if (error) focusError(error);
}

function setUpFocus() {
  byId("rows").addEventListener("focusin", (event) => showFocus(event.target));
  byId("rows").addEventListener("focusout", () => showFocus(null));
  byId("rows").addEventListener("click", (event) => {
    const mark = event.target.closest("mark");
    if (mark && getSelection().isCollapsed) revealError(mark.subjects[0]);
  });
  let scrolling;
  addEventListener(
    "scroll",
    () => {
      clearTimeout(scrolling);
      scrolling = setTimeout(rememberScroll, SCROLL_PAUSE_MS);
    },
    { capture: true },
  );
}
