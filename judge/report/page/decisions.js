// The decisions in force: the result of one log, of the entries stored with the run and those made in this browser.
// A "subject" is what a decision is about: its judge, its document and its error.
import { byError, resultOf, standing, timeOf } from "page/decision_log.js";
import { keyed, remembered } from "page/lists.js";
import { assessmentOf, entriesById, index, scoreAbout, segmentNamed } from "page/run.js";

// A copy of the folder has the same id, so its place is part of the name.
const STORAGE_KEY = `judge-review ${index.folder_id} ${location.pathname}`;

// What this browser keeps. `made` has its entries of the log, each with the fingerprint of the texts it was made on.
// `steps` are what undo takes back. `checks` are an audit's, and `drafts` the marks in its windows that are still open.
export const browser = { made: new Map(), checks: new Map(), drafts: new Map(), steps: [], reviewer: "", keeps: true };

function readBrowser() {
  if (!browser.keeps) return;
  try {
    const { made, checks, drafts, ...others } = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? {};
    const maps = { made: new Map(made), checks: new Map(checks), drafts: new Map(drafts) };
    Object.assign(browser, { steps: [], reviewer: "" }, others, maps);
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
const entryKey = (entry) => JSON.stringify([subjectKey(entry), timeOf(entry)]);
// Later than what it replaces, even if another reviewer's clock is ahead.
export const timeAfter = (...replaced) =>
  new Date(Math.max(Date.now(), ...replaced.map((each) => timeOf(each) + 1))).toISOString();

const storedKeys = new Set(index.log.map(entryKey));
const judgedErrorsOf = remembered((score) => keyed(assessmentOf(score).errors, (error) => error.id));

// The folder may since have taken another delivery, or other verdicts.
function fitsThisRun({ decision, fingerprint }) {
  const score = scoreAbout(decision);
  if (!score || fingerprint !== fingerprintOf(decision)) return false;
  return ["add", "withdraw"].includes(decision.action) || judgedErrorsOf(score).has(decision.error);
}

const allMade = () => [...browser.made.values()];

// Of some made in this browser, those that others need to know: no change of mind that nobody has seen.
function worthSending(some) {
  const records = new Map(some.map((made) => [made.decision, made]));
  return byError([...records.keys()]).flatMap((entries) => {
    const isUnseen = (at) => entries.some((each) => each.at === at && !records.get(each).wasEverDownloaded);
    const isUndone = (entry) => entries.some((each) => each.undoes?.includes(entry.at));
    const isOfUse = (entry) => !entry.undoes?.every(isUnseen) && !isUndone(entry);
    const withdrawals = entries.filter((each) => each.action === "withdraw" && isOfUse(each));
    // An earlier entry on an added error has its explanation.
    const held = standing(entries).filter((each, place) => place === 0 || each.action === "add");
    return [...held.reverse(), ...withdrawals].map((entry) => records.get(entry));
  });
}

export const ownDecisions = () => worthSending(allMade().filter(fitsThisRun));
export const unstoredDecisions = () => ownDecisions().filter(({ decision }) => !storedKeys.has(entryKey(decision)));
export const strandedDecisions = () =>
  worthSending(allMade().filter((made) => !fitsThisRun(made))).filter((made) => !made.downloaded);

// By score, then by each id that an error has in the log: all its entries, and what holds.
const logs = new Map();
const ownKeys = new Set();
const derived = [];

// A function of a score or a scorecard, whose results are kept until a decision changes it.
export function untilDecided(compute) {
  derived.push(new Map());
  return remembered(compute, derived.at(-1));
}

function mergeDecisions() {
  const own = allMade()
    .filter(fitsThisRun)
    .map((made) => made.decision);
  logs.clear();
  for (const entry of own) ownKeys.add(entryKey(entry));
  for (const entries of byError([...index.log, ...own.filter((entry) => !storedKeys.has(entryKey(entry)))])) {
    const score = scoreAbout(entries[0]);
    if (!logs.has(score)) logs.set(score, new Map());
    const log = { entries, result: resultOf(entries) };
    for (const entry of entries) logs.get(score).set(entry.error, log);
  }
}

const logOn = (subject) => logs.get(scoreAbout(subject))?.get(subject.error);
const logsOn = (score) => [...new Set(logs.get(score)?.values())];
export const entriesOn = (subject) => logOn(subject)?.entries ?? [];
export const decisionOn = (subject) => logOn(subject)?.result ?? null;
export const decisionsOn = (score) => logsOn(score).flatMap((log) => log.result ?? []);
export const allDecisions = () => [...logs.keys()].flatMap(decisionsOn);
export const isReviewed = () => [...logs.keys()].some((score) => decisionsOn(score).length > 0);
const isOwn = (entry) => ownKeys.has(entryKey(entry));

// A decision without a name can be her own from another browser.
export function isAnothersDecision(subject) {
  const holding = decisionOn(subject);
  return Boolean(holding?.reviewer) && !isOwn(holding) && holding.reviewer !== browser.reviewer.trim();
}

export function isSameVerdict(one, other) {
  const severityOf = (each) => each?.action !== "reject" && each?.severity;
  return one?.action === other?.action && severityOf(one) === severityOf(other);
}

// What other people decided otherwise, and has not been taken back.
export function overruledOn(subject) {
  const [holding, ...others] = standing(entriesOn(subject));
  const isOneAuthor = (each) =>
    isOwn(each) || isOwn(holding) ? isOwn(each) && isOwn(holding) : each.reviewer === holding.reviewer;
  return others.filter((each) => !isOneAuthor(each) && !isSameVerdict(each, holding));
}

export const overruledOwnDecisions = () => allDecisions().filter((result) => overruledOn(result).some(isOwn));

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

// The verdict that leaves an error undecided, or to another reviewer's word. An added error goes for everybody.
export function withdrawalOn(subject) {
  const [holding, ...others] = standing(entriesOn(subject));
  const takenBack = [holding, ...others.filter((each) => each.action === "add" || isOwn(each))];
  return { action: "withdraw", undoes: takenBack.map((each) => each.at ?? new Date(0).toISOString()) };
}

// Adds an entry to the log, and returns its time.
export function putDecision(subject, verdict) {
  const score = scoreAbout(subject);
  const at = timeAfter(...entriesOn(subject));
  const decision = { ...verdict, ...subject, ...whereabouts(score, subject.error), reviewer: undefined, at };
  browser.made.set(entryKey(decision), { decision, fingerprint: fingerprintOf(subject), downloaded: false });
  mergeDecisions();
  for (const results of derived) {
    results.delete(score);
    results.delete(score.card);
  }
  return at;
}

// The last step, unless its text has changed or a later decision has overruled it.
export function stepToUndo() {
  return browser.steps.findLast(({ subject, fingerprint, at }) => {
    if (!at || fingerprint !== fingerprintOf(subject) || !entriesOn(subject).length) return false;
    return timeOf(decisionOn(subject)) <= timeOf({ at });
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
