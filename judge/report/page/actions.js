// What a reviewer can do with an error.
import { putDecisionWithChecks } from "page/checks.js";
import * as decisions from "page/decisions.js";
import { windowsIn } from "page/run.js";
import { isAdded, subjectOf } from "page/scores.js";
import { SIDES, extentOf, partsWithin } from "page/texts.js";

// Enough for a sitting, and little of the browser's few megabytes.
const MAX_UNDO_STEPS = 200;
const { browser, changeReview } = decisions;

// `verdict` is null to leave the error undecided, or to remove one that was added.
export function decide(error, verdict) {
  if (error.takeVerdict) return error.takeVerdict(verdict);
  const subject = subjectOf(error);
  const before = decisions.decisionOn(subject);
  if (decisions.isSameVerdict(before, verdict) && !decisions.isAnothersDecision(subject)) return;
  changeReview(() => {
    const at = putDecisionWithChecks(subject, verdict ? described(error, verdict) : decisions.withdrawalOn(subject));
    const step = { subject, before, at, fingerprint: decisions.fingerprintOf(subject) };
    browser.steps = [...browser.steps, step].slice(-MAX_UNDO_STEPS);
  });
}

// What she confirms must stand in a later run whose judge does not report it.
function described(error, verdict) {
  if (!["accept", "regrade"].includes(verdict.action)) return verdict;
  const { category, type, explanation, window, row, assessment } = error;
  const passage = quotedPassage(row, assessment, error);
  return { category, type, explanation, window, ...offsetsOf(error), passage, ...verdict };
}

// Returns the subject of the step that was taken back, if there was one.
export function undoStep() {
  let step;
  changeReview(() => {
    step = decisions.stepToUndo();
    browser.steps = browser.steps.filter((each) => each !== step);
    if (step) putDecisionWithChecks(step.subject, { action: "withdraw", undoes: [step.at] });
  });
  return step?.subject;
}

// An error that was regraded keeps its new severity.
export function accept(error) {
  if (!isAdded(error)) decide(error, { action: "accept", severity: error.severity });
}

export const reject = (error) => decide(error, isAdded(error) ? null : { action: "reject" });

export function regrade(error, severity) {
  if (isAdded(error)) decide(error, { ...error.decision, severity, explanation: undefined });
  else if (severity === error.judgedSeverity) decide(error, { action: "accept", severity });
  else decide(error, { action: "regrade", severity });
}

// The segment or sentences that hold an error. With them the decision still fits after a redelivery.
function quotedPassage(row, { doc, passages }, missed) {
  const reached = new Set(SIDES.flatMap((side) => (missed[side] ? partsWithin(passages, side, missed[side]) : [])));
  const parts = reached.size ? passages.filter((passage) => reached.has(passage)) : [row];
  const [source, target] = SIDES.map((side) => extentOf(parts, side));
  const texts = { source: doc.source.slice(source), translation: doc.target.slice(target) };
  return { ...texts, source_start: source[0], start: target[0] };
}

const offsetsOf = ({ source, target }) => ({
  start: target?.[0],
  end: target?.[1],
  source_start: source?.[0],
  source_end: source?.[1],
});

// `missed` is an error as the dialog describes it. Returns its subject.
export function addMissed(row, assessment, missed) {
  const { category, type, severity, explanation, target } = missed;
  const decision = {
    action: "add",
    category,
    type,
    severity,
    explanation,
    window: (windowsIn(row, assessment)[0] ?? assessment.windows[0]).number,
    segment: row.id,
    ...offsetsOf(missed),
    span: target ? row.doc.target.slice(target) : "",
    passage: quotedPassage(row, assessment, missed),
  };
  // Two reviewers must never make the same id.
  const random = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const error = { assessment, id: `add.${random}` };
  decide(error, decision);
  return subjectOf(error);
}
