// The keys of the audit's view.
function stepAuditFocus(selector, step) {
  const nodes = [...byId("audit-rows").querySelectorAll(selector)];
  const place = nodes.indexOf(document.activeElement.closest(selector));
  const next = place < 0 ? nodes.at(step > 0 ? 0 : -1) : nodes[place + step];
  if (next) next.focus();
  else announce("There is no other in this window.");
}

// `onOwnMark` is what the key does to a mark that was made from scratch.
const onAuditedError = (onJudgesError, onOwnMark) =>
  onFocusedError((error) => {
    const sampled = shownSampled();
    if (isFromScratch(sampled)) return onOwnMark?.(sampled, error);
    onJudgesError(error);
    if (!error.action) byId("audit-rows").querySelector(".error.undecided")?.focus();
  });

const regradeAudited = (severity) =>
  onAuditedError(
    (error) => regrade(error, severity),
    (sampled, error) => regradeOwnMark(sampled, error, severity),
  );

// In the row that holds the selection or the focus, or else in the first.
function markAudited() {
  const selection = getSelection();
  const selected = !selection.isCollapsed && selection.getRangeAt(0).startContainer.parentElement.closest(".sampled");
  const row = selected || document.activeElement.closest(".sampled") || byId("audit-rows").querySelector(".sampled");
  markInWindow(shownSampled(), row.querySelector(".target"));
}

// Undo knows only decisions. Here it takes back none that is out of sight.
function undoAudited() {
  const sampled = shownSampled();
  const subject = !isFromScratch(sampled) && stepToUndo()?.subject;
  const error = subject && (errorAbout(subject) ?? { ...stepToUndo().before, assessment: assessmentAt(sampled) });
  const isHere =
    error &&
    subject.document === sampled.document &&
    subject.judge === sampled.judge &&
    windowNumberOf(error) === sampled.number;
  if (isHere) undoStep();
  announce(isHere ? "Undone." : "There is no decision to undo in this window.");
}

const AUDIT_KEYS = new Map(
  Object.entries({
    j: () => stepAuditFocus(".error", 1),
    k: () => stepAuditFocus(".error", -1),
    J: () => stepAuditFocus(".sampled", 1),
    K: () => stepAuditFocus(".sampled", -1),
    n: () => stepWindow(1),
    p: () => stepWindow(-1),
    a: onAuditedError(accept),
    r: onAuditedError(reject, removeOwnMark),
    1: regradeAudited("minor"),
    2: regradeAudited("major"),
    3: regradeAudited("critical"),
    u: undoAudited,
    m: markAudited,
    // A key that is held down must not pass windows that nobody has read.
    x: (event) => event.repeat || finishWindow(),
    o: reopenShownWindow,
  }),
);
