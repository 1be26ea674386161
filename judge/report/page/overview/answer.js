// What the page opens on for one delivery: the result, the penalty and the worst errors.
const WORST_ERRORS = 10;
const NAMED_FILES = 5;
const STATUS_HEADINGS = { pass: "Pass", fail: "Fail", incomplete: "Incomplete", "no gate": "No gate set" };

function gateRule() {
  const { fail_above: limit, fail_on: severity } = index.gate;
  if (!isGateSet) return "For a pass or fail, set --fail-above or --fail-on.";
  const units = distinct(cards.map((card) => card.unit)).join(" or ");
  const rules = [
    limit !== null && `above ${briefly(limit)} points per 1,000 source ${units}`,
    severity !== null && `on any ${severity}${severity === "critical" ? "" : " or worse"} error`,
  ];
  return `The gate fails ${rules.filter(Boolean).join(", and ")}.`;
}

const runDate = () => index.date && element("time", { datetime: index.date }, shownDate(index.date));

// A document that was not read from a file has only its name.
function fileNames() {
  const names = distinct(entries.map((entry) => entry.file || entry.doc));
  const more = names.length > NAMED_FILES && ` and ${fixed(names.length - NAMED_FILES, 0)} more`;
  return [joined(names.slice(0, NAMED_FILES).map(isolated), ", "), more];
}

function measure(title, value, before) {
  return element(
    "div",
    {},
    element("dt", {}, title),
    element("dd", {}, value, before && element("small", {}, `${before} before review`)),
  );
}

function cardMeasures(card) {
  const after = cardAfterReview(card);
  const before = cardBeforeReview(card);
  const hasDecisions = scoresByCard.get(card).some((score) => decisionsOn(score).length);
  const penalty = figure(after.penalty, shownScore(after.penalty), "penalty");
  const perThousand = figure(after.perThousand, fixed(after.perThousand, 1));
  const counts = SEVERITIES.map((severity, place) => {
    const count = after.counts[place];
    const countBefore = shownScore(before.counts[place]);
    return measure(capitalised(severity), figure(count), countBefore !== shownScore(count) && countBefore);
  });
  const measures = [
    measure(`Penalty ${reviewStage(hasDecisions)}`, penalty, hasDecisions && shownScore(before.penalty)),
    measure(`Per 1,000 ${card.unit}`, perThousand, hasDecisions && fixed(before.perThousand, 1)),
    counts.toReversed(),
  ];
  return [
    element("p", { class: "card-name" }, cardName(card), " ", after.status !== "no gate" && statusTag(after)),
    element("dl", { class: "measures" }, measures),
    card.unjudged > 0 && note(`There is no penalty until all is judged: ${counted(card.unjudged, "window")} to go.`),
  ];
}

function verdictNode() {
  const status = worstStatus(cards.map(cardAfterReview));
  const before = worstStatus(cards.map(cardBeforeReview));
  const stage = status === before ? reviewStage() : `after review (${before} before)`;
  const heading = element("strong", { id: "verdict" }, STATUS_HEADINGS[status]);
  return element(
    "p",
    { class: `verdict ${status.replace(" ", "-")}` },
    heading,
    status !== "no gate" && element("small", {}, stage),
  );
}

// An error that costs nothing comes after all that do.
const gravity = (error) => (error.waived ? -1 : severityRank(error));

// Only the documents that can hold them are opened.
function worstErrors() {
  const gravest = (score) => standingTally(score).reduce((worst, error) => Math.max(worst, gravity(error)), -Infinity);
  const withErrors = allScores.filter((score) => standingTally(score).length);
  const candidates = largestFirst(withErrors, gravest).slice(0, WORST_ERRORS);
  const errors = candidates.flatMap(reviewedErrors).filter((error) => !isRejected(error));
  return largestFirst(errors, gravity).slice(0, WORST_ERRORS);
}

function errorLink(error) {
  const { doc, judge } = error.assessment;
  const where = joined([
    entries.length > 1 && documentName(doc.entry),
    rowName(error.row, error),
    hasSeveralJudges && isolated(judge),
  ]);
  const title = link(errorAddress(subjectOfError(error)), typeName(error.type), " ", quotation(quotedText(error)));
  return element(
    "li",
    {},
    element("div", { class: "head" }, severityTag(error.severity), title, element("small", {}, where)),
    mixedText(error.explanation, "explanation"),
  );
}

function worstErrorsNode() {
  const worst = worstErrors();
  if (!worst.length)
    return note(entries.some(isUnjudged) ? "No error stands in the part that is judged." : "No error stands.");
  return element(
    "div",
    { class: "on-screen" },
    element("h3", {}, "Worst errors"),
    element("ol", { id: "worst-errors", class: "links" }, worst.map(errorLink)),
    element("p", {}, link(documentsAddress({ show: "undecided" }), "Review the undecided errors")),
  );
}

function deliveryAnswer() {
  return [
    element(
      "div",
      { class: "answer-head" },
      element("div", {}, element("h2", {}, fileNames()), note(joined([isolated(systemAndMode(cards[0])), runDate()]))),
      verdictNode(),
    ),
    cards.map(cardMeasures),
    note(gateRule()),
    historyNotices(),
    worstErrorsNode(),
  ];
}
