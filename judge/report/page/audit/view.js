// The audit's view. It goes through the sample in its order, and never past a window that is still open.
const auditedSystem = (sampled) => entriesById.get(sampled.document).system;
const auditedSystems = distinct(sample.map(auditedSystem));

function auditQueue() {
  if (!auditedSystems.includes(state.system)) return sample;
  return sample.filter((sampled) => auditedSystem(sampled) === state.system);
}

// Checked windows beyond the first open one can be looked at, but no other open one.
function canVisit(queue, place) {
  return place in queue && (isChecked(queue[place]) || queue.slice(0, place).every(isChecked));
}

function auditPlace(queue = auditQueue()) {
  const wanted = Number(state.window) - 1;
  if (canVisit(queue, wanted)) return wanted;
  const firstOpen = queue.findIndex((sampled) => !isChecked(sampled));
  return firstOpen < 0 ? queue.length - 1 : firstOpen;
}

const shownSampled = () => auditQueue()[auditPlace()];

function auditAdvice(sampled) {
  const { windows } = assessmentAt(sampled);
  if (hidesJudge) return "This audit is blind: mark every error of the framed text yourself.";
  if (isFromScratch(sampled)) return "These are a reviewer's own marks, and not the judge's.";
  if (windows[sampled.number].why_unjudged) return "The judge gave no verdict here: mark every error yourself.";
  return [
    "Decide on each mark of ",
    isolated(sampled.judge),
    ", and add what it missed in the framed text. Seeing its marks can sway you, so read the text first.",
  ];
}

function auditHead(sampled, place, count) {
  const entry = entriesById.get(sampled.document);
  const check = latestCheck(sampled);
  // A system's name can sway her as well.
  const facts = joined([
    isolated(entry.doc),
    !hidesJudge && isolated(systemAndMode(entry)),
    `${entry.source_lang} → ${entry.target_lang}`,
  ]);
  const status = isChecked(sampled) && tag(["checked", check.reviewer && [" by ", isolated(check.reviewer)]], "pass");
  const title = `Window ${fixed(place + 1, 0)} of ${fixed(count, 0)} `;
  return [element("h2", {}, title, status, " ", element("small", {}, facts)), note(auditAdvice(sampled))];
}

// Returns a function that puts the focus back after the window is drawn again.
function savedAuditFocus() {
  const active = document.activeElement;
  const key = active.closest("#audit-rows .error")?.key;
  const wasInside = byId("audit-rows").contains(active);
  return () => {
    const card = key && errorNodeIn(byId("audit-rows"), key);
    const control = active.name && card?.querySelector(`[name="${active.name}"]`);
    if (wasInside) (control || card || byId("audit-rows").querySelector(".sampled")).focus({ preventScroll: true });
  };
}

function drawAudit() {
  const queue = auditQueue();
  const place = auditPlace(queue);
  const sampled = queue[place];
  const done = queue.filter(isChecked).length;
  const restoreFocus = savedAuditFocus();
  remember({ window: String(place + 1) });
  Object.assign(byId("audit-bar"), { max: queue.length, value: done });
  byId("audit-progress").textContent = `${fixed(done, 0)} of ${counted(queue.length, "window")} checked`;
  byId("audit-system").value = auditedSystems.includes(state.system) ? state.system : "";
  byId("audit-done").hidden = done < queue.length;
  fill(byId("audit-head"), auditHead(sampled, place, queue.length));
  fill(byId("audit-rows"), windowNodes(sampled));
  byId("audit-previous").disabled = !canVisit(queue, place - 1);
  byId("audit-next").disabled = !canVisit(queue, place + 1);
  byId("audit-check").hidden = isChecked(sampled);
  byId("audit-reopen").hidden = !isChecked(sampled);
  restoreFocus();
}

// With no place, the first that is open.
function goToWindow(place) {
  remember({ window: place === undefined ? "" : String(place + 1) });
  getSelection().removeAllRanges();
  announce("");
  drawAudit();
  byId("audit-scroll").scrollTop = 0;
  const rows = byId("audit-rows");
  (rows.querySelector(".error.undecided") ?? rows.querySelector(".sampled")).focus({ preventScroll: true });
  // She should read the text before the marks below it.
  rows.querySelector(".sampled .passage").scrollIntoView({ block: "nearest" });
}

function stepWindow(step) {
  const place = auditPlace() + step;
  if (canVisit(auditQueue(), place)) goToWindow(place);
  else if (place in auditQueue()) announce("Check the first open window first. A skipped one would bias the estimate.");
  else announce(step > 0 ? "This is the last window." : "This is the first window.");
}

function finishWindow() {
  const sampled = shownSampled();
  if (!isChecked(sampled)) {
    const [undecided] = undecidedErrors(sampled);
    if (undecided) {
      announce("Accept or reject each of the judge's marks first.");
      errorNodeIn(byId("audit-rows"), errorKey(undecided)).focus();
      return;
    }
    checkWindow(sampled);
  }
  goToWindow();
}

function reopenShownWindow() {
  if (!isChecked(shownSampled())) return;
  reopenWindow(shownSampled());
  goToWindow(auditPlace());
}

function setUpAudit() {
  if (!index.audit) return;
  byId("audit-system").append(
    ...auditedSystems.toSorted().map((system) => element("option", { value: system }, system)),
  );
  byId("audit-system").parentElement.hidden = auditedSystems.length < 2;
  byId("audit-system").addEventListener("change", (event) => {
    remember({ system: event.target.value });
    goToWindow();
  });
  byId("audit-previous").addEventListener("click", () => stepWindow(-1));
  byId("audit-next").addEventListener("click", () => stepWindow(1));
  byId("audit-check").addEventListener("click", finishWindow);
  byId("audit-reopen").addEventListener("click", reopenShownWindow);
}
