// Which documents, rows and errors the filters leave, and in what order.
const isJudgeShown = (judge) => !state.judge || state.judge === judge;
const shownScores = (entry) => entry.scores.filter((score) => isJudgeShown(score.judge));
const shownAssessments = (doc) => doc.assessments.filter((assessment) => isJudgeShown(assessment.judge));
// Without letter case, and the same however an accent was typed.
const searchable = (text) => text.normalize("NFKC").toLowerCase();
const holds = (text, query) => Boolean(text) && searchable(text).includes(query);
const searchQuery = () => searchable(state.search.trim());

// The choices of "Show" that are about single errors.
const SHOWN_ERRORS = new Map([
  ["undecided", (error) => !error.action],
  ["decided", (error) => Boolean(error.action)],
  ["new", (error) => error.change === "new"],
  ["open", (error) => error.change === "open"],
]);

const filtersErrors = () => Boolean(state.severity || state.type || state.doubt) || SHOWN_ERRORS.has(state.show);
const filtersRows = () => filtersErrors() || Boolean(state.show || searchQuery());

function isErrorShown(error) {
  if (state.severity && ![error.severity, error.judgedSeverity].includes(state.severity)) return false;
  if (state.type && state.type !== error.type) return false;
  if (state.doubt && (state.doubt === "doubted") !== Boolean(error.doubt)) return false;
  return SHOWN_ERRORS.get(state.show)?.(error) ?? true;
}

function rowHolds(row, query) {
  const { doc } = row;
  const errors = shownAssessments(doc).flatMap((assessment) => errorsIn(row, assessment));
  const explanations = errors.map((error) => error.explanation);
  const texts = [row.id, doc.source.slice(row.source), doc.translation.slice(row.target), ...explanations];
  return texts.some((text) => holds(text, query));
}

function isDisputed(row) {
  const judged = row.doc.assessments.filter((assessment) => !whyUnjudged(row, assessment).length);
  const penalties = judged.map((assessment) => penaltyOf(standingIn(row, assessment)));
  return distinct(penalties).length > 1;
}

const isRowUnjudged = (row) => row.doc.assessments.some((assessment) => whyUnjudged(row, assessment).length > 0);

// A test of the document's rows. A search for the document's name leaves them all.
function rowFilter(doc) {
  const query = holds(doc.entry.doc, searchQuery()) ? "" : searchQuery();
  const assessments = shownAssessments(doc);
  return (row) => {
    if (state.show === "unjudged" && !isRowUnjudged(row)) return false;
    if (state.show === "disputed" && !isDisputed(row)) return false;
    if (filtersErrors() && !assessments.some((assessment) => errorsIn(row, assessment).some(isErrorShown)))
      return false;
    return !query || rowHolds(row, query);
  };
}

// An unjudged row could hold what the filters look for, so it stays. Only a search that finds something omits it.
function shownRows(doc) {
  if (!filtersRows()) return doc.rows;
  const passes = rowFilter(doc);
  if (searchQuery() && doc.rows.some(passes)) return doc.rows.filter(passes);
  return doc.rows.filter((row) => passes(row) || isRowUnjudged(row));
}

// Spares opening every document for the commonest choices.
function passesByItsScores(entry) {
  if (state.severity || state.type || state.doubt || searchQuery()) return false;
  if (state.show === "undecided") return shownScores(entry).some((score) => score.errors > decidedCount(score));
  return state.show === "disputed" && disagreementOn(entry) > 0;
}

function passesFilters(entry) {
  if (["system", "mode", "direction"].some((name) => state[name] && state[name] !== entry[name])) return false;
  if (!shownScores(entry).length) return false;
  if (!filtersRows()) return true;
  if (state.show === "unjudged" && !isUnjudged(entry)) return false;
  if (passesByItsScores(entry)) return true;
  const doc = documentOf(entry);
  return doc.rows.some(rowFilter(doc));
}

// A document with no score comes before the worst, as nothing says that it is better.
function meanMqm(entry) {
  const scores = shownScores(entry).map(reviewedMqm);
  return scores.includes(null) ? Number.MAX_VALUE : sum(scores) / scores.length;
}

const ORDERS = new Map([
  ["worst", (list) => largestFirst(list, meanMqm)],
  ["best", (list) => largestFirst(list, (entry) => -meanMqm(entry))],
  ["disagreement", (list) => largestFirst(list, disagreementOn)],
]);

// No filter hides an unjudged document: those that do not pass follow those that do.
function filteredEntries() {
  const passing = new Set(entries.filter(passesFilters));
  const matching = ORDERS.get(state.sort)?.([...passing]) ?? [...passing];
  const unjudged = entries.filter((entry) => isUnjudged(entry) && !passing.has(entry));
  return { matching, unjudged };
}
