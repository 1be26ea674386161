// A stretch of source or translation, with its errors marked.
const errorSummary = (error) => `${error.severity} ${readable(error.type)}`;

// Where errors overlap, the worst one gives the colour.
function markNode(part, covering) {
  const [worst] = largestFirst(covering, severityRank);
  const title = covering.map((error) => `${errorSummary(error)}: ${error.explanation}`).join("\n");
  const node = element("mark", { class: worst.severity, title }, part);
  node.subjects = largestFirst(covering, severityRank).map(subjectOfError);
  return node;
}

function passageNode(doc, side, span, errors) {
  const text = textOf(doc, side);
  const [from, to] = text.trimmed(span);
  const placed = errors.filter((error) => spanOf(error, side));
  const edges = distinct([from, to, ...placed.flatMap((error) => spanOf(error, side))]);
  const cuts = edges.filter((edge) => edge >= from && edge <= to).sort((one, other) => one - other);
  const parts = cuts.slice(1).map((end, place) => {
    const start = cuts[place];
    const part = text.slice([start, end]);
    const covering = placed.filter((error) => spanOf(error, side)[0] <= start && spanOf(error, side)[1] >= end);
    return covering.length ? markNode(part, covering) : part;
  });
  const lang = languageOf(doc, side);
  const node = element("div", { class: "passage", lang, dir: directionOf(lang) }, parts);
  return Object.assign(node, { side, span: [from, to] });
}

function errorsToMark(row, assessment) {
  const [start, end] = row.target;
  const reaching = longErrors(assessment.score).filter((error) => error.start < end && error.end > start);
  return distinct([...standingIn(row, assessment), ...reaching]);
}

// The span that is selected in a passage, or null.
function selectedSpan(node) {
  const selection = getSelection();
  if (selection.isCollapsed || !node.contains(selection.getRangeAt(0).startContainer)) return null;
  const range = selection.getRangeAt(0);
  const before = new Range();
  before.setStart(node, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const [from, to] = node.span;
  const start = from + codePointCount(before.toString());
  const end = Math.min(start + codePointCount(range.toString()), to);
  return start < end ? [start, end] : null;
}
