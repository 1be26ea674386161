// The ranking, which the page opens on for several systems, with links to where it comes from.
const LINKED_DOCUMENTS = 5;
const rankings = records("ranking", index.rankings).map((ranking) => ({
  ...ranking,
  places: records("place", ranking.places),
}));
const systemNames = new Map(index.system_names);
const judgeNames = new Map(index.judge_names);
const rankedScores = grouped(allScores, ({ judge, entry }) => JSON.stringify([judge, entry.mode, entry.system]));
const COLUMN_MEANINGS = {
  MQM: `The mean penalty of a document, with weights ${index.weights} for minor, major and critical errors. Lower is better.`,
  Gaps: "The part of MQM that comes from source for which no translation was located.",
  Verified:
    "MQM without the doubted errors: those that the text seems to contradict, as when the quoted words are not in it.",
  Spread: "The standard deviation of MQM over the judge's repeated samples.",
  Quality: "The judge's own score from 0 to 100, as the mean over the text. Higher is better. No review changes it.",
};

const scoresOfPlace = ({ judge, mode }, { system }) => rankedScores.get(JSON.stringify([judge, mode, system]));

// Over the same documents as the score before review: those that are complete for every system.
function meanAfterReview(ranking, place) {
  if (place.mqm === null) return null;
  const compared = scoresOfPlace(ranking, place).filter((score) => score.compared);
  return sum(compared.map(reviewedMqm)) / compared.length;
}

// The columns that say something only in some runs.
function furtherMeasures() {
  const places = rankings.flatMap((ranking) => ranking.places);
  return [
    places.some((place) => place.gaps) && ["Gaps", "gaps"],
    places.some((place) => place.verified !== place.mqm) && ["Verified", "verified"],
    places.some((place) => place.spread !== null) && ["Spread", "spread"],
    places.some((place) => place.quality !== null) && ["Quality", "quality"],
  ].filter(Boolean);
}

function rankingTable(ranking) {
  const isByQuality = ranking.measure === "quality";
  const mean = (value, name) => figure(value, fixed(value, index.digits), name);
  const bounds = ({ low, high }) =>
    low !== null &&
    element("small", { class: "bounds" }, ` [${fixed(low, index.digits)}, ${fixed(high, index.digits)}]`);
  const worstOf = ({ system }) => documentsAddress({ system, mode: ranking.mode, judge: ranking.judge, sort: "worst" });
  const status = (place) => worstStatus(scoresOfPlace(ranking, place).map((score) => cardAfterReview(score.card)));
  const detail = ([title, name]) => ({
    title,
    hint: COLUMN_MEANINGS[title],
    kind: "number detail",
    cell: (place) => mean(place[name]),
  });
  return table(
    [
      !isOneDelivery && { title: "Rank", kind: "number rank", cell: (place) => fixed(place.rank, 0) },
      { title: "System", kind: "text", cell: (place) => link(worstOf(place), isolated(systemNames.get(place.system) ?? place.system)) },
      isByQuality && {
        title: "Quality",
        hint: COLUMN_MEANINGS.Quality,
        kind: "number",
        cell: (place) => [mean(place.quality), bounds(place)],
      },
      {
        title: "MQM before review",
        hint: COLUMN_MEANINGS.MQM,
        kind: "number",
        cell: (place) => [mean(place.mqm), !isByQuality && bounds(place)],
      },
      isReviewed() && {
        title: "MQM after review",
        kind: "number",
        cell: (place) => mean(meanAfterReview(ranking, place), "reviewed"),
      },
      isGateSet && {
        title: `Result ${reviewStage()}`,
        kind: "text",
        cell: (place) => statusTag({ status: status(place) }),
      },
      { title: "Documents", kind: "number detail", cell: (place) => fixed(place.documents, 0) },
      ...SEVERITIES.map((severity) => detail([capitalised(severity), severity])),
      ...furtherMeasures().filter(([, name]) => name !== ranking.measure).map(detail),
    ],
    ranking.places,
  );
}

function rankingNodes() {
  const hasSeveralModes = distinct(rankings.map((ranking) => ranking.mode)).length > 1;
  const heading = (ranking) =>
    element(
      "h3",
      {},
      "Judged by ",
      isolated(judgeNames.get(ranking.judge) ?? ranking.judge),
      hasSeveralModes && [" · ", isolated(ranking.mode_name)],
    );
  const terms = ["MQM", ...furtherMeasures().map(([title]) => title)];
  const meanings = terms.map((term) =>
    element("div", {}, element("dt", {}, term), element("dd", {}, COLUMN_MEANINGS[term])),
  );
  const [first, ...others] = rankings.map((ranking) =>
    element("div", { class: "ranking" }, heading(ranking), rankingTable(ranking)),
  );
  return [
    first,
    element("dl", { class: "meanings" }, meanings),
    others,
    note(
      isReviewed() && "Ranks, intervals and all columns that do not say otherwise are before review. ",
      index.ranking_notes.join(" "),
    ),
  ];
}

function documentLinks(id, title, chosen, more, choices) {
  const items = chosen.slice(0, LINKED_DOCUMENTS).map((entry) => {
    const scores = judgesScores(entry.scores);
    const address = documentsAddress({ ...choices, document: entry.id });
    return element("li", {}, link(address, documentName(entry)), element("span", { class: "number" }, scores));
  });
  const judges = joined(index.judges.map(isolated), " / ");
  return (
    items.length > 0 &&
    element(
      "div",
      { id },
      element("h3", {}, title),
      note(`MQM ${reviewStage()}, by `, judges),
      element("ol", { class: "links scored" }, items),
      element("p", { class: "on-screen" }, link(documentsAddress(choices), more)),
    )
  );
}

function whereToLook() {
  const complete = entries.filter((entry) => !isUnjudged(entry));
  const total = (entry) => sum(entry.scores.map(reviewedMqm)) / entry.scores.length;
  const worst = entries.length > 1 ? largestFirst(complete.filter(total), total) : [];
  const disputed = largestFirst(entries.filter(disagreementOn), disagreementOn);
  return element(
    "div",
    { class: "pair" },
    documentLinks("worst-documents", "Worst documents", worst, "All documents, worst first", { sort: "worst" }),
    documentLinks("disagreements", "Where the judges disagree", disputed, "All disagreements", {
      sort: "disagreement",
      show: "disputed",
    }),
  );
}

function systemsAnswer() {
  const systems = distinct(entries.map((entry) => entry.system));
  const facts = joined([
    counted(systems.length, "system"),
    counted(entriesBySource.size, "source document"),
    runDate(),
  ]);
  const places = whereToLook();
  const jumps = [...places.children].map((part) => jumpTo(part.id, part.firstChild.textContent));
  return [
    element(
      "div",
      { class: "answer-head" },
      element(
        "div",
        {},
        element("h2", {}, "Ranking"),
        note(facts),
        element("p", { class: "on-screen note" }, joined(jumps)),
      ),
      isGateSet && verdictNode(),
    ),
    isGateSet && note(gateRule()),
    historyNotices(),
    rankingNodes(),
    places,
  ];
}
