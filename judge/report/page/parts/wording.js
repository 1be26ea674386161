// How numbers and names are written.
const MISSING = "–";
// More digits than a float has, so that rounding sees its exact value, as Python's does.
const EXACT_DIGITS = 30;
const SIGNIFICANT_DIGITS = 6;
const formatWith = remembered(
  (digits) =>
    new Intl.NumberFormat("en", {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      roundingMode: "halfEven",
    }),
);

const fixed = (value, digits) => (value === null ? MISSING : formatWith(digits).format(value.toFixed(EXACT_DIGITS)));
const briefly = (value) => String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
const shownScore = (value) => fixed(value, 1).replace(/\.0$/, "");
const counted = (count, noun) => `${fixed(count, 0)} ${noun}${count === 1 ? "" : "s"}`;
const readable = (type) => type.replaceAll("_", " ");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const reviewStage = (isAfter = isReviewed()) => (isAfter ? "after review" : "before review");
const systemAndMode = ({ system, mode }) => (mode === "default" ? system : `${system} · ${mode}`);
const shownDate = (iso) => new Date(iso).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });

// A number as it is shown, with its exact value for programs.
const figure = (value, text = shownScore(value), name = undefined) =>
  element("data", { value: value ?? "", class: name }, text);

function shortened(text, limit) {
  const characters = Array.from(text);
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : text;
}

// All that tells a document from the others of the run.
function documentName(entry) {
  const direction = hasSeveralDirections && index.direction_names[entry.direction];
  return joined([isolated(entry.doc), direction, !isOneDelivery && isolated(systemAndMode(entry))]);
}

// A long id breaks after its punctuation.
const segmentId = (row) => isolated(row.id.split(/(?<=[._/:])/).map((part) => [part, element("wbr")]));

// Where a row of prose starts, or an error in it: in the translation, or in the source if it has no place there.
function lineName(row, error = {}) {
  const { source, translation } = row.doc;
  if (spanOf(error, "target")) return `line ${lineAt(translation, error.start)}`;
  if (spanOf(error, "source")) return `source line ${lineAt(source, error.source_start)}`;
  const [start, end] = translation.trimmed(row.target);
  if (start < end) return `line ${lineAt(translation, start)}`;
  return `source line ${lineAt(source, source.trimmed(row.source)[0])}`;
}

const rowName = (row, error) => (row.doc.isSegmented ? ["segment ", isolated(row.id)] : lineName(row, error));

const cardName = ({ pair, length, unit, judge }) => [
  `${pair} · ${fixed(length, 0)} source ${unit} · judged by `,
  isolated(judge),
];

function statusTag({ status, reason }) {
  return tag(reason ? `${status}: ${reason}` : status, `status ${status.replace(" ", "-")}`);
}

// "68 / 38", after any review.
function judgesScores(scores) {
  const figures = scores.map((score) => figure(reviewedMqm(score)));
  return joined(figures, " / ");
}

// "MQM 117 after review (145 before)"
function scoreSentence(score) {
  if (score.mqm === null) return "incomplete, no score";
  if (!decisionsOn(score).length) return ["MQM ", figure(score.mqm), " before review"];
  return ["MQM ", figure(reviewedMqm(score)), ` after review (${shownScore(score.mqm)} before)`];
}
