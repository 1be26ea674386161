// The decisions in force: for each error the later of the one stored with the run and the one made in this browser.
// A "subject" is what a decision is about: its judge, its document and its error.

// Enough for a sitting, and little of the browser's few megabytes.
const MAX_UNDO_STEPS = 200;
const subjectOf = ({ judge, document, error }) => ({ judge, document, error });
const subjectKey = ({ judge, document, error }) => JSON.stringify([judge, document, error]);
const fingerprintOf = (subject) => entriesById.get(subject.document)?.fingerprint;
const madeKey = (subject) => `${fingerprintOf(subject)} ${subjectKey(subject)}`;
// A review file need not say when it was made. It is then older than all that do.
const timeOf = (decision) => (decision?.at ? Date.parse(decision.at) : 0);
const storedDecisions = new Map(index.decisions.map((decision) => [subjectKey(decision), decision]));
const storedByScore = grouped(storedDecisions.values(), scoreAbout);
const storedTime = (subject) => timeOf(storedDecisions.get(subjectKey(subject)));
const judgedErrorsOf = remembered((assessment) => new Map(assessment.errors.map((error) => [error.id, error])));

// By score, then by error id. Withdrawals are among them.
let latestDecisions = new Map();
const decisionListeners = [];

// The folder may since have taken another delivery, or other verdicts.
function fitsThisRun({ decision, fingerprint }) {
  if (fingerprint !== fingerprintOf(decision)) return false;
  const assessment = assessmentOf(entriesById.get(decision.document), decision.judge);
  if (!assessment) return false;
  return ["add", "withdraw"].includes(decision.action) || judgedErrorsOf(assessment).has(decision.error);
}

// A missed error that is marked twice, with one type and place, counts once.
function isSameAddition(one, other) {
  const placeOf = (decision) =>
    JSON.stringify([decision.action, decision.type, ...SIDES.map((side) => spanOf(decision, side))]);
  return one.action === "add" && placeOf(one) === placeOf(other);
}

// The run stores such an error under the id of the reviewer who was first.
function hasStoredTwin(decision) {
  if (decision.action !== "add" || storedDecisions.has(subjectKey(decision))) return false;
  const stored = storedByScore.get(scoreAbout(decision)) ?? [];
  return stored.some((each) => isSameAddition(each, decision) && !browser.made.has(madeKey(each)));
}

// Those made here that nothing newer in the run has replaced.
function ownDecisions() {
  const fitting = [...browser.made.values()].filter(fitsThisRun);
  const current = fitting.filter(({ decision }) => timeOf(decision) >= storedTime(decision));
  return current.filter(({ decision, downloaded }) => !(downloaded && hasStoredTwin(decision)));
}

const unstoredDecisions = () => ownDecisions().filter(({ decision }) => timeOf(decision) > storedTime(decision));
const strandedDecisions = () => [...browser.made.values()].filter((made) => !made.downloaded && !fitsThisRun(made));

function scoreAbout(subject) {
  const entry = entriesById.get(subject.document);
  return entry && scoreOf(entry, subject.judge);
}

function mergeDecisions() {
  const oldestFirst = [...storedDecisions.values(), ...unstoredDecisions().map((made) => made.decision)];
  latestDecisions = new Map();
  for (const [score, decisions] of grouped(oldestFirst, scoreAbout)) {
    if (score) latestDecisions.set(score, new Map(decisions.map((decision) => [decision.error, decision])));
  }
}

function decisionsOn(score) {
  const latest = [...(latestDecisions.get(score)?.values() ?? [])];
  return latest.filter((decision) => decision.action !== "withdraw");
}

const latestOn = (subject) => latestDecisions.get(scoreAbout(subject))?.get(subject.error);
const inForce = (decision) => (decision && decision.action !== "withdraw" ? decision : null);
const isReviewed = () => [...latestDecisions.keys()].some((score) => decisionsOn(score).length > 0);

function isSameVerdict(one, other) {
  const verdictOf = (decision) =>
    JSON.stringify([decision?.action, decision?.severity, decision?.action === "add" && decision.explanation]);
  return verdictOf(one) === verdictOf(other);
}

const rowsBySource = remembered((doc) => grouped(doc.rows, (row) => doc.source.slice(row.source)));

// For a file that is given after a redelivery: to find the segment among its copies, or to say what has lapsed.
function whereabouts(subject) {
  const assessment = assessmentOf(entriesById.get(subject.document), subject.judge);
  const { doc } = assessment;
  const error = judgedErrorsOf(assessment).get(subject.error);
  if (!error) return {};
  const { segment } = error;
  const span = error.span ?? doc.translation.slice(spanOf(error, "target"));
  const rows = doc.isSegmented ? rowsById(doc).get(segment) : undefined;
  if (rows?.length !== 1) return { span };
  return { span, segment, copies: rowsBySource(doc).get(doc.source.slice(rows[0].source)).length };
}

// `decision` is null to leave the error undecided.
function putDecision(subject, decision) {
  const key = madeKey(subject);
  const wasEverDownloaded = browser.made.get(key)?.wasEverDownloaded ?? false;
  const stored = inForce(storedDecisions.get(subjectKey(subject)));
  // A change of mind that nobody has seen must leave no trace: it could overrule another reviewer.
  if (!wasEverDownloaded && isSameVerdict(decision, stored)) {
    browser.made.delete(key);
    return;
  }
  // Later than what it replaces, even if another reviewer's clock is ahead.
  const time = Math.max(Date.now(), timeOf(latestOn(subject)) + 1);
  const content = { ...(decision ?? { action: "withdraw" }), ...whereabouts(subject) };
  const stamped = { ...subject, ...content, reviewer: undefined, at: new Date(time).toISOString() };
  browser.made.set(key, {
    decision: stamped,
    fingerprint: fingerprintOf(subject),
    downloaded: false,
    wasEverDownloaded,
  });
}

// Take in what the browser holds now, which another tab may have changed, and tell the views.
function refreshDecisions(changedScores = allScores) {
  mergeDecisions();
  changedScores.forEach(forgetStanding);
  for (const listener of decisionListeners) listener();
}

function decide(subject, decision) {
  readBrowser();
  const before = inForce(latestOn(subject));
  if (isSameVerdict(before, decision)) return;
  const step = { subject, before, fingerprint: fingerprintOf(subject) };
  browser.steps = [...browser.steps, step].slice(-MAX_UNDO_STEPS);
  keepingChecksInStep(subject, () => putDecision(subject, decision));
  writeBrowser();
  refreshDecisions([scoreAbout(subject)]);
}

// The last step, unless its text has changed or a newer stored decision has replaced it.
function stepToUndo() {
  return browser.steps.findLast(({ subject, fingerprint }) => {
    if (fingerprint !== fingerprintOf(subject)) return false;
    const made = browser.made.get(madeKey(subject));
    if (!made) return Boolean(scoreAbout(subject));
    return fitsThisRun(made) && timeOf(made.decision) >= storedTime(subject);
  });
}

// Returns the subject of the step that was taken back, if there was one.
function undoStep() {
  readBrowser();
  const step = stepToUndo();
  if (!step) return null;
  browser.steps = browser.steps.filter((each) => each !== step);
  keepingChecksInStep(step.subject, () => putDecision(step.subject, step.before));
  writeBrowser();
  refreshDecisions([scoreAbout(step.subject)]);
  return step.subject;
}
