// What a reviewer can do with an error.
const subjectOfError = ({ assessment, id }) => ({
  judge: assessment.judge,
  document: assessment.doc.entry.id,
  error: id,
});
const isAdded = (error) => error.action === "add";

// An error that was regraded keeps its new severity.
function accept(error) {
  if (isAdded(error)) return;
  const isRegraded = error.severity !== error.judgedSeverity;
  decide(subjectOfError(error), { action: "accept", severity: isRegraded ? error.severity : undefined });
}

const reject = (error) => decide(subjectOfError(error), isAdded(error) ? null : { action: "reject" });
const leaveUndecided = (error) => decide(subjectOfError(error), null);

function regrade(error, severity) {
  const subject = subjectOfError(error);
  if (isAdded(error)) decide(subject, { ...error.decision, severity });
  else if (severity === error.judgedSeverity) decide(subject, { action: "accept" });
  else decide(subject, { action: "regrade", severity });
}

// The segment or sentences that hold a missed error. With them the decision still fits after a redelivery.
function quotedPassage(row, assessment, spans) {
  const { doc, passages } = assessment;
  const reached = new Set(SIDES.flatMap((side) => (spans[side] ? partsWithin(passages, side, spans[side]) : [])));
  const parts = reached.size ? passages.filter((passage) => reached.has(passage)) : [row];
  const [source, target] = SIDES.map((side) => extentOf(parts, side));
  return {
    source: doc.source.slice(source),
    translation: doc.translation.slice(target),
    source_start: source[0],
    start: target[0],
  };
}

// With nothing marked, the error is about all of the row's source, or all of its translation if it has no source.
function spansOrWholeRow(row, marked) {
  if (marked.source || marked.target) return marked;
  for (const side of SIDES) {
    const [start, end] = textOf(row.doc, side).trimmed(row[side]);
    if (start < end) return { [side]: [start, end] };
  }
  return {};
}

// `marked` has a span or null for each side. Returns the error's subject.
function addMissed(row, assessment, marked, description) {
  const spans = spansOrWholeRow(row, marked);
  const [start, end] = spans.target ?? [null, null];
  const [sourceStart, sourceEnd] = spans.source ?? [null, null];
  const decision = {
    action: "add",
    ...description,
    window: (windowsIn(row, assessment)[0] ?? assessment.windows[0]).number,
    segment: row.id,
    start,
    end,
    span: spans.target ? row.doc.translation.slice(spans.target) : "",
    source_start: sourceStart,
    source_end: sourceEnd,
    passage: quotedPassage(row, assessment, spans),
  };
  const twin = decisionsOn(assessment.score).find((each) => isSameAddition(each, decision));
  // Two reviewers must never make the same id.
  const random = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const subject = subjectOfError({ assessment, id: twin?.error ?? `add.${random}` });
  decide(subject, decision);
  return subject;
}
