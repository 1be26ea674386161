// The decisions in force: for each error the later of the one stored with the run and the one made in this browser.
// A "subject" is what a decision is about: its judge, its document and its error.
import { keyed, remembered } from "page/lists.js";
import { assessmentOf, entriesById, index, scoreAbout, segmentNamed } from "page/run.js";

// A copy of the folder has the same id, so its place is part of the name.
const STORAGE_KEY = `judge-review ${index.folder_id} ${location.pathname}`;

// What this browser keeps. `made` has decisions, each with the fingerprint of the texts it was made on.
// `steps` are what undo takes back. `checks` are an audit's, and `drafts` the marks in its windows that are still open.
export const browser = { made: new Map(), checks: new Map(), drafts: new Map(), steps: [], reviewer: "", keeps: true };

function readBrowser() {
  if (!browser.keeps) return;
  try {
    const { made, checks, drafts, steps = [], reviewer = "" } = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
    Object.assign(browser, { made: new Map(made), checks: new Map(checks), drafts: new Map(drafts), steps, reviewer });
  } catch {
    browser.keeps = false;
  }
}

// Every change goes through here. It starts from what the browser holds now, which another tab may have changed.
export function changeBrowser(change) {
  readBrowser();
  change();
  const saved = JSON.stringify(browser, (_, value) => (value instanceof Map ? [...value] : value));
  try {
    localStorage.setItem(STORAGE_KEY, saved);
  } catch {
    browser.keeps = false;
  }
}

// The views follow this event.
export function changeReview(change) {
  changeBrowser(change);
  dispatchEvent(new Event("reviewed"));
}

export const subjectKey = ({ judge, document, error }) => JSON.stringify([judge, document, error]);
export const fingerprintOf = (subject) => entriesById.get(subject.document)?.fingerprint;
const madeKey = (subject) => `${fingerprintOf(subject)} ${subjectKey(subject)}`;
// A review file need not say when it was made. It is then older than all that do.
export const timeOf = (record) => (record?.at ? Date.parse(record.at) : 0);
// Later than what it replaces, even if another reviewer's clock is ahead.
export const timeAfter = (replaced) => new Date(Math.max(Date.now(), timeOf(replaced) + 1)).toISOString();

const storedDecisions = keyed(index.decisions, subjectKey);
const storedByScore = Map.groupBy(storedDecisions.values(), scoreAbout);
const storedTime = (subject) => timeOf(storedDecisions.get(subjectKey(subject)));
const judgedErrorsOf = remembered((score) => keyed(assessmentOf(score).errors, (error) => error.id));

// The folder may since have taken another delivery, or other verdicts.
function fitsThisRun({ decision, fingerprint }) {
  const score = scoreAbout(decision);
  if (!score || fingerprint !== fingerprintOf(decision)) return false;
  return ["add", "withdraw"].includes(decision.action) || judgedErrorsOf(score).has(decision.error);
}

// A missed error that is marked twice, with one type and place, counts once.
export function isSameAddition(one, other) {
  const fields = ["action", "type", "start", "end", "source_start", "source_end"];
  return one.action === "add" && fields.every((name) => (one[name] ?? null) === (other[name] ?? null));
}

// The run stores such an error under the id of the reviewer who was first.
function hasStoredTwin(decision) {
  if (decision.action !== "add" || storedDecisions.has(subjectKey(decision))) return false;
  const stored = storedByScore.get(scoreAbout(decision)) ?? [];
  return stored.some((each) => isSameAddition(each, decision) && !browser.made.has(madeKey(each)));
}

const isCurrent = (made) => fitsThisRun(made) && timeOf(made.decision) >= storedTime(made.decision);
const allMade = () => [...browser.made.values()];

// Those made here that nothing newer in the run has replaced.
export const ownDecisions = () =>
  allMade().filter((made) => isCurrent(made) && !(made.downloaded && hasStoredTwin(made.decision)));
export const unstoredDecisions = () => ownDecisions().filter(({ decision }) => timeOf(decision) > storedTime(decision));
export const strandedDecisions = () => allMade().filter((made) => !made.downloaded && !fitsThisRun(made));

// By score, then by error id. Withdrawals are among them.
const latest = new Map();
const derived = [];

// A function of a score or a scorecard, whose results are kept until a decision changes it.
export function untilDecided(compute) {
  derived.push(new Map());
  return remembered(compute, derived.at(-1));
}

function mergeDecisions() {
  latest.clear();
  for (const decision of [...storedDecisions.values(), ...unstoredDecisions().map((made) => made.decision)]) {
    const score = scoreAbout(decision);
    if (score) latest.set(score, (latest.get(score) ?? new Map()).set(decision.error, decision));
  }
}

const inForce = (decision) => (decision && decision.action !== "withdraw" ? decision : null);
export const latestOn = (subject) => latest.get(scoreAbout(subject))?.get(subject.error);
export const decisionOn = (subject) => inForce(latestOn(subject));
export const decisionsOn = (score) => [...(latest.get(score)?.values() ?? [])].filter(inForce);
export const allDecisions = () => [...latest.keys()].flatMap(decisionsOn);
export const isReviewed = () => [...latest.keys()].some((score) => decisionsOn(score).length > 0);

export function isSameVerdict(one, other) {
  const verdictOf = (each) =>
    JSON.stringify([each?.action, each?.severity, each?.action === "add" && each.explanation]);
  return verdictOf(one) === verdictOf(other);
}

const rowsBySource = remembered((doc) => Map.groupBy(doc.rows, (row) => doc.source.slice(row.source)));

// For a file that is given after a redelivery: to find the segment among its copies, or to say what has lapsed.
function whereabouts(score, id) {
  const { doc } = assessmentOf(score);
  const error = judgedErrorsOf(score).get(id);
  if (!error) return {};
  const span = error.span ?? doc.target.slice(error.target);
  const row = segmentNamed(doc, error.segment);
  return row ? { span, segment: row.id, copies: rowsBySource(doc).get(doc.source.slice(row.source)).length } : { span };
}

// `verdict` is null to leave the error undecided.
export function putDecision(subject, verdict) {
  const score = scoreAbout(subject);
  const key = madeKey(subject);
  const wasEverDownloaded = browser.made.get(key)?.wasEverDownloaded ?? false;
  const content = { ...subject, ...(verdict ?? { action: "withdraw" }), ...whereabouts(score, subject.error) };
  const decision = { ...content, reviewer: undefined, at: timeAfter(latestOn(subject)) };
  const isAsStored = isSameVerdict(verdict, inForce(storedDecisions.get(subjectKey(subject))));
  // A change of mind that nobody has seen must leave no trace: it could overrule another reviewer.
  if (isAsStored && !wasEverDownloaded) browser.made.delete(key);
  else browser.made.set(key, { decision, fingerprint: fingerprintOf(subject), downloaded: false, wasEverDownloaded });
  mergeDecisions();
  for (const results of derived) {
    results.delete(score);
    results.delete(score.card);
  }
}

// The last step, unless its text has changed or a newer stored decision has replaced it.
export function stepToUndo() {
  return browser.steps.findLast(({ subject, fingerprint }) => {
    if (fingerprint !== fingerprintOf(subject)) return false;
    const made = browser.made.get(madeKey(subject));
    return made ? isCurrent(made) : Boolean(scoreAbout(subject));
  });
}

function takeInBrowser() {
  readBrowser();
  mergeDecisions();
  for (const results of derived) results.clear();
  dispatchEvent(new Event("reviewed"));
}

takeInBrowser();
addEventListener("storage", (event) => event.key === STORAGE_KEY && takeInBrowser());
