// The parts of the overview that decisions change. overview.html has the rest.
import { documentsAddress, errorAddress } from "page/address.js";
import { drawHistory, placeFacts } from "page/changes.js";
import { allDecisions, decisionsOn, isReviewed } from "page/decisions.js";
import { breakable, byId, columnsOf, fill, fillOrHide, html, isolated, joined, jumpTo, note, table } from "page/dom.js";
import { errorHead, errorTitle, quotedText, severityTag } from "page/errors.js";
import { distinct, largestFirst } from "page/lists.js";
import { SEVERITIES, allScores, cards, entries, hasSeveralJudges, index, isUnjudged, scoresByCard } from "page/run.js";
import * as scores from "page/scores.js";
import { capitalised, countFigure, counted, documentName, figure, fileAndLine, fixed } from "page/wording.js";
import { judgeNode, judgesScores, reviewStage, rowName, shownScore } from "page/wording.js";
import { statusTag, systemAndMode, systemName, unfinishedTag } from "page/wording.js";

const WORST_ERRORS = 10;
const LINKED_DOCUMENTS = 5;
// With more, each is folded to one line on the screen.
const MAX_OPEN_SCORECARDS = 4;
const CARD_COLUMNS = columnsOf("number", ...SEVERITIES.map(capitalised), "Penalty", "Per 1,000");
const REVIEW_COLUMNS = columnsOf("number", "Accepted", "Regraded", "Rejected", "Added", "Undecided", "Precision");
const { cardAfterReview, cardBeforeReview, gravity, standingTally, worstStatus } = scores;

const cardName = ({ pair, length, unit, judge }) =>
  html`${pair} · ${fixed(length)} source ${unit} · judged by ${judgeNode(judge)}`;

function verdictNode() {
  const status = worstStatus(cards.map(cardAfterReview));
  if (status === "no gate")
    return html`<p class="verdict no-gate on-screen"><strong id="verdict">No gate set</strong></p>`;
  const before = worstStatus(cards.map(cardBeforeReview));
  const stage = status === before ? reviewStage() : `after review (${before} before)`;
  const facts = joined([index.shard && `shard ${index.shard} only`, stage]);
  return html`<p class="verdict ${status}"><strong id="verdict">${capitalised(status)}</strong><small>${facts}</small></p>`;
}

function cardMeasures(card) {
  const after = cardAfterReview(card);
  const before = cardBeforeReview(card);
  const isDecided = scoresByCard.get(card).some((score) => decisionsOn(score).length);
  const measure = (title, value, earlier) =>
    html`<div><dt>${title}</dt><dd>${value}${earlier && html`<small>${earlier} before review</small>`}</dd></div>`;
  const counts = SEVERITIES.map((severity, place) => {
    const [count, earlier] = [after, before].map((result) => result.counts[place]);
    const was = shownScore(earlier) !== shownScore(count) && shownScore(earlier);
    return measure(capitalised(severity), countFigure(count, card), was);
  });
  const penalty = figure(after.penalty, shownScore(after.penalty), "penalty");
  return html`
    <p class="card-name">${cardName(card)} ${statusTag(after)}</p>
    <dl class="measures">
      ${measure(`Penalty ${reviewStage(isDecided)}`, penalty, isDecided && shownScore(before.penalty))}
      ${measure(`Per 1,000 ${card.unit}`, fixed(after.perThousand, 1), isDecided && fixed(before.perThousand, 1))}
      ${counts.toReversed()}
    </dl>
    ${card.unjudged > 0 && note(`There is no penalty until all is judged: ${counted(card.unjudged, "window")} to go.`)}`;
}

function localeRow({ card, result }) {
  const { direction, target_lang: locale } = scoresByCard.get(card)[0].entry;
  const address = documentsAddress({ direction, judge: hasSeveralJudges ? card.judge : "", sort: "worst" });
  return [html`<a href=${address}>${locale}</a>`, fixed(card.length), ...cardFigures(card, result), statusTag(result)];
}

// As `locale_table` has it, the worst first.
function localeTable(judge) {
  const own = cards.filter((card) => card.judge === judge).map((card) => ({ card, result: cardAfterReview(card) }));
  own.sort(
    (one, other) =>
      scores.statusRank(one.result) - scores.statusRank(other.result) ||
      other.result.perThousand - one.result.perThousand ||
      one.card.pair.localeCompare(other.card.pair),
  );
  const length = [`Source ${own[0].card.unit}`, "number detail"];
  const status = [own.some(({ result }) => statusTag(result)) && "Result", "text"];
  const node = table([["Locale", "text"], length, ...CARD_COLUMNS, status], own.map(localeRow));
  return html`<h3>Judged by ${judgeNode(judge)} <small>${reviewStage()}</small></h3>${node}`;
}

// Only the documents that can hold them are opened.
function worstErrors() {
  const gravest = (score) => standingTally(score).reduce((worst, error) => Math.max(worst, gravity(error)), -Infinity);
  const withErrors = allScores.filter((score) => standingTally(score).length);
  const candidates = largestFirst(withErrors, gravest).slice(0, WORST_ERRORS);
  return largestFirst(scores.unrejected(candidates.flatMap(scores.reviewedErrors)), gravity).slice(0, WORST_ERRORS);
}

function worstErrorsNode() {
  const items = worstErrors().map((error) => {
    const subject = scores.subjectOf(error);
    const link = html`<a href=${errorAddress(subject)}>${errorTitle(error.type, quotedText(error))}</a>`;
    const facts = placeFacts(subject, rowName(error.row, error), fileAndLine(error.row));
    return html`<li>${errorHead([severityTag(error), link], facts, error.explanation)}</li>`;
  });
  if (!items.length) return note(`No error stands${entries.some(isUnjudged) ? " in the part that is judged" : ""}.`);
  return html`
    <div class="on-screen">
      <h3>Worst errors</h3>
      <ol id="worst-errors" class="links">${items}</ol>
      <p><a href=${documentsAddress({ show: "undecided" })}>Review the undecided errors</a></p>
    </div>`;
}

// The mean is over the same documents as that before review: those that are complete for every system.
function drawRankings() {
  for (const row of document.querySelectorAll(".ranking tbody tr")) {
    const place = JSON.parse(row.dataset.place);
    const own = cards.filter((card) => Object.keys(place).every((name) => card[name] === place[name]));
    const compared = own.flatMap((card) => scoresByCard.get(card)).filter((score) => score.compared);
    const isScored = compared.length > 0 && compared.every((score) => score.mqm !== null);
    const mean = isScored ? scores.meanMqm(compared) : null;
    const status = worstStatus(own.map(cardAfterReview));
    const link = fill(row.querySelector("a"), breakable(systemName(place.system)));
    link.href = documentsAddress({ ...place, sort: "worst" });
    fill(row.querySelector(".if-reviewed"), isReviewed() && figure(mean, fixed(mean, index.digits), "reviewed"));
    fill(row.querySelector(".result"), statusTag({ status }) || status);
  }
}

function documentLinks(id, title, sizeOf, more, choices, warning) {
  const item = (entry) => html`
    <li>
      <span><a href=${documentsAddress({ ...choices, document: entry.id })}>${documentName(entry)}</a> ${unfinishedTag(entry)}</span>
      <span class="number">${judgesScores(entry.scores)}</span>
    </li>`;
  const chosen = largestFirst(entries.filter(sizeOf), sizeOf).slice(0, LINKED_DOCUMENTS);
  const nodes = html`
    <h3>${title}</h3>
    ${note(`MQM ${reviewStage()}, by `, joined(index.judges.map(judgeNode), " / "))}
    <ol class="links scored">${chosen.map(item)}</ol>
    ${warning}
    <p class="on-screen"><a href=${documentsAddress(choices)}>${more}</a></p>`;
  const isShown = Boolean(chosen.length || warning);
  fillOrHide(id, isShown && nodes);
  return isShown && jumpTo(id, title);
}

function unfinishedWarning() {
  const { length } = entries.filter(isUnjudged);
  const link = html`<a href=${documentsAddress({ show: "unjudged", sort: "worst" })}>${counted(length, "document")}</a>`;
  return length > 0 && html`<p class="warning">Not fully judged, and so perhaps worse: ${link}.</p>`;
}

function drawWhereToLook() {
  const badness = (entry) => (entries.length > 1 ? scores.knownPenalty(entry.scores) : 0);
  const warning = unfinishedWarning();
  const worst = { sort: "worst" };
  const disputed = { sort: "disagreement", show: "disputed" };
  const jumps = [
    documentLinks("worst-documents", "Worst documents", badness, "All documents, worst first", worst, warning),
    documentLinks("disagreements", "Where the judges disagree", scores.disagreementOn, "All disagreements", disputed),
  ];
  fillOrHide("jumps", !index.is_one_delivery && joined(jumps));
}

const cardFigures = (card, { counts, penalty, perThousand }) => [
  ...counts.map((count) => countFigure(count, card)),
  ...[penalty, perThousand].map((points) => figure(points, fixed(points, 1))),
];

function scorecardNode(card) {
  const result = cardAfterReview(card);
  const figures = (totals) => cardFigures(card, totals);
  const byCategory = Map.groupBy(result.tally, (error) => error.category);
  const inOrder = distinct([...index.typology.map(([category]) => category), ...byCategory.keys()]);
  const categories = inOrder.filter((category) => byCategory.has(category));
  const rows = categories.map((each) => [isolated(each), ...figures(scores.totalsOf(card, byCategory.get(each)))]);
  return html`
    <details class="scorecard" open=${cards.length <= MAX_OPEN_SCORECARDS}>
      <summary>
        <span><bdi>${systemAndMode(card)}</bdi> · ${cardName(card)}</span>
        <span class="number">${fixed(result.perThousand, 1)} per 1,000 ${statusTag(result)}</span>
      </summary>
      ${table([["Category", "text"], ...CARD_COLUMNS], [...rows, ["total", ...figures(result)]])}
    </details>`;
}

function reviewRow(judge) {
  const own = allDecisions().filter((decision) => decision.judge === judge);
  const count = (action) => own.filter((decision) => decision.action === action).length;
  const upheld = count("accept") + count("regrade");
  const decided = upheld + count("reject");
  const undecided = scores.errorCount(allScores.filter((score) => score.judge === judge)) - decided;
  const counts = [...["accept", "regrade", "reject", "add"].map(count), undecided];
  return [judgeNode(judge), ...counts.map((each) => fixed(each)), fixed(decided ? upheld / decided : null, 2)];
}

let isStale = true;

export function outdateOverview() {
  isStale = true;
}

// It is drawn when it is shown or printed, if a decision has changed it since.
export function drawOverview() {
  if (!isStale) return;
  isStale = false;
  fillOrHide("outcome", (index.is_one_delivery || index.gate.is_set) && verdictNode());
  if (index.is_by_locale) fill(byId("locales"), index.gate.judges.map(localeTable));
  else if (index.is_one_delivery) fill(byId("measures"), cards.map(cardMeasures));
  if (index.is_one_delivery) fill(byId("worst"), worstErrorsNode());
  drawHistory();
  drawRankings();
  drawWhereToLook();
  fill(byId("scorecards"), cards.map(scorecardNode));
  byId("waivers").hidden = !cards.some((card) => cardAfterReview(card).tally.some(scores.waiverOf));
  fill(byId("review-counts"), table([["Judge", "text"], ...REVIEW_COLUMNS], index.judges.map(reviewRow)));
  for (const node of document.querySelectorAll(".stage")) fill(node, reviewStage());
  for (const node of document.querySelectorAll(".if-reviewed")) node.hidden = !isReviewed();
}

for (const time of document.querySelectorAll("time")) {
  fill(time, new Date(time.dateTime).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" }));
}
