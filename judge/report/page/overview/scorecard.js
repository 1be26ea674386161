// The scorecards and the review's counts, as they stand after the decisions.
// With more, each is folded to one line on the screen.
const MAX_OPEN_SCORECARDS = 4;

function scorecardTable(result) {
  const { card, tally } = result;
  const byCategory = grouped(tally, (error) => error.category);
  const categories = distinct([...index.typology.map(([category]) => category), ...byCategory.keys()]);
  const rows = categories
    .filter((category) => byCategory.has(category))
    .map((category) => ({ category, ...totalsOf(card, byCategory.get(category)) }));
  const total = { ...result, category: "total" };
  const count = (severity, place) => ({
    title: capitalised(severity),
    kind: "number",
    cell: (row) => figure(row.counts[place]),
  });
  return table(
    [
      { title: "Category", kind: "text", cell: (row) => isolated(row.category) },
      ...SEVERITIES.map(count),
      { title: "Penalty", kind: "number", cell: (row) => figure(row.penalty, fixed(row.penalty, 1)) },
      { title: "Per 1,000", kind: "number", cell: (row) => figure(row.perThousand, fixed(row.perThousand, 1)) },
    ],
    [...rows, total],
    (row) => (row === total ? "total" : undefined),
  );
}

function scorecardNode(card) {
  const result = cardAfterReview(card);
  const name = [isolated(systemAndMode(card)), " · ", cardName(card)];
  const outcome = [`${fixed(result.perThousand, 1)} per 1,000 `, result.status !== "no gate" && statusTag(result)];
  const summary = element("summary", {}, element("span", {}, name), element("span", { class: "number" }, outcome));
  const open = cards.length <= MAX_OPEN_SCORECARDS ? "" : undefined;
  return element("details", { class: "scorecard", open }, summary, scorecardTable(result));
}

function scorecardNodes() {
  const hasWaived = cards.some((card) => cardAfterReview(card).tally.some((error) => error.waived));
  return [
    element("h2", {}, "Scorecard ", element("small", {}, `${reviewStage()}, weights ${index.weights}`)),
    cards.map(scorecardNode),
    hasWaived && note("Waived errors are counted, and cost nothing: their documents reached the judge's ceiling."),
  ];
}

function reviewCounts(judge) {
  const scores = allScores.filter((score) => score.judge === judge);
  const actions = grouped(scores.flatMap(decisionsOn), (decision) => decision.action);
  const [accepted, regraded, rejected, added] = ["accept", "regrade", "reject", "add"].map(
    (action) => actions.get(action)?.length ?? 0,
  );
  const decided = accepted + regraded + rejected;
  const undecided = sum(scores.map((score) => score.errors)) - decided;
  return {
    judge,
    accepted,
    regraded,
    rejected,
    added,
    undecided,
    precision: decided ? (accepted + regraded) / decided : null,
  };
}

function reviewNodes() {
  const count = (name) => ({ title: capitalised(name), kind: "number", cell: (row) => fixed(row[name], 0) });
  const columns = [
    { title: "Judge", kind: "text", cell: (row) => isolated(row.judge) },
    ...["accepted", "regraded", "rejected", "added", "undecided"].map(count),
    { title: "Precision", kind: "number", cell: (row) => fixed(row.precision, 2) },
  ];
  return [
    element("h2", {}, "Review"),
    note("Undecided errors still count. Precision is the share of decided errors that were accepted or regraded."),
    table(columns, index.judges.map(reviewCounts)),
  ];
}
