// The keys.
function stepDocument(step) {
  const next = list.entries[list.entries.indexOf(view.doc?.entry) + step];
  if (next) goTo(entryAddress(next));
  return Boolean(next);
}

// The error after or before the reviewer's place in the open document.
function neighbouringError(step) {
  const errors = view.rows.flatMap(listedIn);
  const row = focusedRow();
  const current = focusedError() ?? (!row && state.error && rememberedError());
  const place = current ? errors.findIndex((error) => errorKey(error) === errorKey(current)) : -1;
  if (place >= 0) return errors[place + step];
  const from = (row ?? topRow())?.number ?? 0;
  if (step > 0) return errors.find((error) => error.row.number >= from);
  return errors.findLast((error) => error.row.number < from);
}

function hasShownErrors(entry) {
  const doc = documentOf(entry);
  const errors = shownAssessments(doc).flatMap((assessment) => reviewedErrors(assessment.score));
  const rows = new Set(shownRows(doc));
  return errors.some((error) => rows.has(error.row) && isErrorShown(error));
}

// Past a document's last error it goes on to the next document that has one, or that is not fully judged.
function stepError(step) {
  const neighbour = neighbouringError(step);
  if (neighbour) {
    focusError(neighbour);
    return;
  }
  const place = list.entries.indexOf(view.doc?.entry);
  const ahead = step > 0 ? list.entries.slice(place + 1) : list.entries.slice(0, Math.max(0, place)).reverse();
  const entry = ahead.find((each) => isUnjudged(each) || hasShownErrors(each));
  if (!entry) {
    announce(step > 0 ? "There is no later error." : "There is no earlier error.");
    return;
  }
  goTo(entryAddress(entry));
  const nearest = view.rows.flatMap(listedIn).at(step > 0 ? 0 : -1);
  if (nearest) focusError(nearest);
}

function stepRow(step) {
  const row = focusedRow();
  const next = row ? view.rows[view.rows.indexOf(row) + step] : topRow();
  if (next) focusNode(nodeOfRow(next));
}

function undo() {
  const subject = undoStep();
  announce(subject ? "Undone." : "There is nothing to undo.");
  if (subject && state.view === "documents") revealError(subject);
}

const onFocusedError = (act) => () => {
  const error = focusedError();
  if (error) act(error);
  else announce("No error has the focus. Press j, or click one.");
};

function focusSearch() {
  byId("filter-panel").open = true;
  controlOf("search").focus();
}

const KEYS = new Map(
  Object.entries({
    j: () => stepError(1),
    k: () => stepError(-1),
    J: () => stepRow(1),
    K: () => stepRow(-1),
    n: () => stepDocument(1),
    p: () => stepDocument(-1),
    a: onFocusedError(accept),
    r: onFocusedError(reject),
    1: onFocusedError((error) => regrade(error, "minor")),
    2: onFocusedError((error) => regrade(error, "major")),
    3: onFocusedError((error) => regrade(error, "critical")),
    u: undo,
    m: () => markMissed(cellAtHand()),
    c: () => compareSystems(focusedRow() ?? topRow()),
    "/": focusSearch,
  }),
);

// With a Hebrew or Russian layout, or a Chinese input method, a key counts as the Latin letter in its place.
function latinKey({ key, code, shiftKey }) {
  const letter = /^Key([A-Z])$/.exec(code)?.[1];
  if (!letter || /^[ -~]$/.test(key)) return key;
  return shiftKey ? letter : letter.toLowerCase();
}

function onKey(event) {
  const isForBrowser = event.ctrlKey || event.metaKey || event.altKey;
  const isForControl = event.target.closest("input, select, textarea") && !event.target.closest(".error");
  if (state.view === "overview" || isForBrowser || isForControl || document.querySelector("dialog[open]")) return;
  const act = (state.view === "audit" ? AUDIT_KEYS : KEYS).get(latinKey(event));
  if (!act) return;
  event.preventDefault();
  announce("");
  act(event);
}
