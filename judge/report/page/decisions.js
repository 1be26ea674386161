// The reviewer's decisions: those stored with the run, under those made in this browser.
const decisionKey = (judge, doc, error) => JSON.stringify([judge, doc, error]);
const keyed = (list) => new Map(list.map((each) => [decisionKey(each.judge, each.document, each.error), each]));
const STORAGE = `judge-review-${index.key}`;
const stored = keyed(index.decisions);
let own = new Map();

function readOwn() {
  try {
    own = keyed(JSON.parse(localStorage.getItem(STORAGE) ?? "[]"));
  } catch {
    byId("storage-warning").hidden = false;
  }
}

const allDecisions = () => [...new Map([...stored, ...own]).values()];

function decisionOn(judge, doc, error) {
  const key = decisionKey(judge, doc, error);
  const decision = own.get(key) ?? stored.get(key);
  return decision?.action === "withdraw" ? undefined : decision;
}

function decide(decision) {
  // Another tab may have added some since.
  if (byId("storage-warning").hidden) readOwn();
  own.set(decisionKey(decision.judge, decision.document, decision.error), decision);
  try {
    localStorage.setItem(STORAGE, JSON.stringify([...own.values()]));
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
  const judge = doc?.judges.find((each) => each.name === decision.judge);
  if (!judge) return false;
  if (decision.action !== "add") return decision.action === "withdraw" || judge.errors.some((each) => each.id === decision.error);
  return decision.start === null || doc.translation.slice(decision.start, decision.end).join("") === decision.span;
}

function download() {
  const all = allDecisions();
  const reviewed = new Set(all.map((each) => each.document));
  const docs = new Map(entries.filter((entry) => reviewed.has(entry.id)).map((entry) => [entry.id, load(entry)]));
  const decisions = all.filter((each) => stillFits(each, docs.get(each.document)));
  const file = new Blob([JSON.stringify({ format: 1, decisions }, null, 1)], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: "review.json" }).click();
}
