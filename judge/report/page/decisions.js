// The reviewer's decisions: those stored with the run, under those made in this browser.
const decisionKey = (judge, doc, error) => JSON.stringify([judge, doc, error]);
const byDecisionKey = (list) => new Map(list.map((each) => [decisionKey(each.judge, each.document, each.error), each]));
const STORAGE_KEY = `judge-review-${index.key}`;
const runDecisions = byDecisionKey(index.decisions);
let browserDecisions = new Map();

function readBrowserDecisions() {
  try {
    browserDecisions = byDecisionKey(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]"));
  } catch {
    byId("storage-warning").hidden = false;
  }
}

const allDecisions = () => [...new Map([...runDecisions, ...browserDecisions]).values()];

function decisionOn(judge, doc, error) {
  const key = decisionKey(judge, doc, error);
  const decision = browserDecisions.get(key) ?? runDecisions.get(key);
  return decision?.action === "withdraw" ? undefined : decision;
}

// The errors that still cost nothing after the decisions, by the rule of runs/decisions.py.
function stillWaived(assessment, doc) {
  const points = index.ceiling_points;
  const waived = [];
  let freedPoints = 0;
  for (const error of assessment.errors) {
    const decision = decisionOn(assessment.judge, doc.id, error.id);
    const severity = decision?.severity ?? error.severity;
    const isRejected = decision?.action === "reject";
    const wasCharged = error.severity === "critical" && !error.waived;
    if (wasCharged && (isRejected || severity !== "critical")) freedPoints += points.critical;
    if (error.waived && !isRejected) waived.push({ ...error, severity });
  }
  const left = [];
  for (const error of waived.sort((a, b) => points[b.severity] - points[a.severity])) {
    if (points[error.severity] <= freedPoints) freedPoints -= points[error.severity];
    else left.push(error);
  }
  return left;
}

function decide(decision) {
  // Another tab may have added some since.
  if (byId("storage-warning").hidden) readBrowserDecisions();
  browserDecisions.set(decisionKey(decision.judge, decision.document, decision.error), decision);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...browserDecisions.values()]));
  } catch {
    byId("storage-warning").hidden = false;
  }
  showDecisionCount();
}

function showDecisionCount() {
  const all = allDecisions();
  const count = all.filter((each) => each.action !== "withdraw").length;
  byId("download").textContent = count ? `Download review (${count})` : "Download review";
  byId("download").disabled = !all.length;
}

// A run that was made again can have other errors. Decisions on those that are gone stay out of the file.
function stillFits(decision, doc) {
  const assessment = doc?.assessments.find((each) => each.judge === decision.judge);
  if (!assessment) return false;
  if (decision.action === "withdraw") return true;
  if (decision.action !== "add") return assessment.errors.some((error) => error.id === decision.error);
  return decision.start === null || doc.translation.slice(decision.start, decision.end).join("") === decision.span;
}

function downloadReview() {
  const all = allDecisions();
  const reviewed = new Set(all.map((each) => each.document));
  const docs = new Map(entries.filter((entry) => reviewed.has(entry.id)).map((entry) => [entry.id, loadDocument(entry)]));
  const decisions = all.filter((each) => stillFits(each, docs.get(each.document)));
  const file = new Blob([JSON.stringify({ format: 1, decisions }, null, 1)], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: "review.json" }).click();
}
