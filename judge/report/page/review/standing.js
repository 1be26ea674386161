// The errors as they stand after review, by the rules of runs/decisions.py and runs/scoring.py.
const severityRank = (error) => SEVERITIES.indexOf(error.severity);
const isRejected = (error) => error.action === "reject";
const pointsOf = (error) => (error.waived ? 0 : pointsByType.get(error.type)[severityRank(error)]);
const penaltyOf = (tally) => sum(tally.map((error) => error.share * pointsOf(error)));

function decidedError(error, decision) {
  const found = { ...error, judgedSeverity: error.severity, wasWaived: error.waived };
  if (!decision) return found;
  return { ...found, decision, action: decision.action, severity: decision.severity ?? error.severity, share: 1 };
}

const addedError = (decision) => ({ ...decision, decision, id: decision.error, share: 1, waived: false });

// Each charged critical error that is rejected or regraded lower leaves its place to the waived, the most severe first.
function refillCeiling(errors) {
  const points = index.ceiling_points;
  const charged = errors.filter((error) => error.judgedSeverity === "critical" && !error.waived);
  const freed = charged.filter((error) => isRejected(error) || error.severity !== "critical");
  let freePoints = freed.length * points.critical;
  const waived = errors.filter((error) => error.waived && !isRejected(error));
  for (const error of largestFirst(waived, severityRank)) {
    if (points[error.severity] > freePoints) continue;
    freePoints -= points[error.severity];
    error.waived = false;
  }
}

// Every error, the rejected and the added ones too, each with its assessment and its row.
const reviewedErrors = remembered((score) => {
  const assessment = assessmentOf(score.entry, score.judge);
  const decisions = decisionsOn(score);
  const decisionsById = new Map(decisions.map((decision) => [decision.error, decision]));
  const found = assessment.errors.map((error) => decidedError(error, decisionsById.get(error.id)));
  refillCeiling(found);
  const added = decisions.filter((decision) => decision.action === "add").map(addedError);
  const errors = [...found, ...added];
  for (const error of errors) {
    error.assessment = assessment;
    error.row = rowOfError(error, assessment);
  }
  return errors;
});

const errorsByRow = remembered((score) => grouped(reviewedErrors(score), (error) => error.row));
const errorsIn = (row, assessment) => errorsByRow(assessment.score).get(row) ?? [];
const standingIn = (row, assessment) => errorsIn(row, assessment).filter((error) => !isRejected(error));

const errorsById = remembered((score) => new Map(reviewedErrors(score).map((error) => [error.id, error])));

function errorAbout(subject) {
  const score = scoreAbout(subject);
  return score && errorsById(score).get(subject.error);
}

// The errors that are listed under one row and reach into others.
const longErrors = remembered((score) =>
  reviewedErrors(score).filter((error) => {
    const span = spanOf(error, "target");
    return span && !isRejected(error) && (span[0] < error.row.target[0] || span[1] > error.row.target[1]);
  }),
);

// What counts towards the score. A document that has no decision is not opened for it.
const standingTally = remembered((score) => {
  if (!decisionsOn(score).length) return tallyOf(score.tally);
  const errors = reviewedErrors(score);
  const { windows } = assessmentOf(score.entry, score.judge);
  // A person decides on the merged errors. Where she has not, repeats still count sample by sample.
  const decided = new Set(
    errors.filter((error) => error.action && error.action !== "add").map((error) => error.window),
  );
  const sampled = windows.filter((window) => window.sample_tally && !decided.has(window.number));
  const bySample = new Set(sampled.map((window) => window.number));
  const merged = errors.filter((error) => error.action === "add" || !(isRejected(error) || bySample.has(error.window)));
  return [...sampled.flatMap((window) => tallyOf(window.sample_tally)), ...merged];
});

// Null, like the score before review, unless every window is judged.
const reviewedMqm = remembered((score) => {
  if (score.mqm === null || !decisionsOn(score).length) return score.mqm;
  return penaltyOf(standingTally(score));
});

const decidedCount = (score) => decisionsOn(score).filter((decision) => decision.action !== "add").length;

// How far the judges' scores of a document are apart.
function disagreementOn(entry) {
  const known = entry.scores.map(reviewedMqm).filter((mqm) => mqm !== null);
  return known.length > 1 ? Math.max(...known) - Math.min(...known) : 0;
}

function forgetStanding(score) {
  for (const recall of [reviewedErrors, errorsByRow, errorsById, longErrors, standingTally, reviewedMqm])
    recall.forget(score);
  cardAfterReview.forget(score.card);
}
