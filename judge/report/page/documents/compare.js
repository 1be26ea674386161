// The dialog that sets several systems' translations of one passage side by side.
const sourceKey = (entry) => JSON.stringify([entry.direction, entry.doc]);
const entriesBySource = grouped(entries, sourceKey);
const translationsOf = (entry) => entriesBySource.get(sourceKey(entry));
// `chosen` has the names of the systems, and lasts from passage to passage.
const comparison = { row: null, chosen: new Set() };

// Where a row's source stands in another system's copy, which can differ in white space or lack it.
function sourceSpanIn(doc, row) {
  const span = row.doc.source.trimmed(row.source);
  const text = row.doc.source.slice(span);
  if (doc.source.slice(span) === text) return span;
  const found = doc.source.string.indexOf(text);
  if (found < 0) return null;
  const start = codePointCount(doc.source.string.slice(0, found));
  return [start, start + codePointCount(text)];
}

// The segments or sentences of an assessment that translate a row of another document.
function counterpartsOf(row, assessment) {
  const { doc } = assessment;
  if (doc === row.doc) return [row];
  const named = doc.isSegmented && row.doc.isSegmented ? rowsById(doc).get(row.id) : undefined;
  if (named?.length === 1) return named;
  const span = sourceSpanIn(doc, row);
  return span ? partsWithin(doc.isSegmented ? doc.rows : assessment.passages, "source", span) : [];
}

function errorsWithin(parts, assessment, rows) {
  const reaches = (span, [start, end]) => span[0] < end && span[1] > start;
  return reviewedErrors(assessment.score).filter((error) => {
    if (isRejected(error)) return false;
    const side = SIDES.findLast((each) => spanOf(error, each));
    return side ? reaches(spanOf(error, side), extentOf(parts, side)) : rows.includes(error.row);
  });
}

function comparedText(row, assessment) {
  const { doc } = assessment;
  const parts = counterpartsOf(row, assessment);
  if (!parts.length) return element("p", { class: "gap" }, "This passage was not found in this system's document.");
  const rows = distinct(SIDES.flatMap((side) => partsWithin(doc.rows, side, extentOf(parts, side))));
  const errors = errorsWithin(parts, assessment, rows);
  const passage = passageNode(doc, "target", extentOf(parts, "target"), errors);
  const reasons = distinct(rows.flatMap((each) => whyUnjudged(each, assessment)));
  return [
    passage.textContent ? passage : element("p", { class: "gap" }, "No translation of this source was located."),
    reasons.map((reason) => element("p", { class: "unjudged" }, `Not judged. ${reason}`)),
    errors.map((error) => findingNode(error, link(errorAddress(subjectOfError(error)), "Review this error"))),
    !errors.length && !reasons.length && note("No error here."),
  ];
}

function comparedColumn(entry) {
  const judge = byId("compare-judge").value;
  const assessment = assessmentOf(entry, judge);
  const heading = element("h3", {}, isolated(systemAndMode(entry)));
  if (!assessment)
    return element("section", {}, heading, element("p", { class: "unjudged" }, `Not judged by ${judge}.`));
  return element(
    "section",
    {},
    heading,
    note("Whole document: ", scoreSentence(assessment.score)),
    comparedText(comparison.row, assessment),
  );
}

function systemChoice(name) {
  const onchange = (event) => {
    if (event.target.checked) comparison.chosen.add(name);
    else comparison.chosen.delete(name);
    drawComparison();
  };
  const checked = comparison.chosen.has(name) ? "" : undefined;
  return element("label", {}, element("input", { type: "checkbox", checked, onchange }), " ", isolated(name));
}

function drawComparison() {
  const { row, chosen } = comparison;
  const { entry, rows } = row.doc;
  fill(byId("compare-title"), isolated(entry.doc), ", ", rowName(row));
  fill(byId("compare-source"), passageNode(row.doc, "source", row.source, []));
  fill(
    byId("compare-columns"),
    translationsOf(entry)
      .filter((each) => chosen.has(systemAndMode(each)))
      .map(comparedColumn),
  );
  byId("compare-previous").disabled = row === rows[0];
  byId("compare-next").disabled = row === rows.at(-1);
}

// At first, the systems of the open document's mode. Where it has only one, that system's modes.
function compareSystems(row) {
  const translations = row ? translationsOf(row.doc.entry) : [];
  if (translations.length < 2) {
    announce("No other system translated this document.");
    return;
  }
  const { entry } = row.doc;
  const inMode = translations.filter((each) => each.mode === entry.mode);
  if (!comparison.chosen.has(systemAndMode(entry))) {
    comparison.chosen = new Set((inMode.length > 1 ? inMode : translations).map(systemAndMode));
  }
  comparison.row = row;
  byId("compare-judge").value = view.assessments[0].judge;
  fill(byId("compare-systems"), translations.map(systemAndMode).map(systemChoice));
  drawComparison();
  byId("compare").showModal();
}

function setUpComparison() {
  const step = (by) => () => {
    comparison.row = comparison.row.doc.rows[comparison.row.number + by];
    drawComparison();
  };
  fill(
    byId("compare-judge"),
    index.judges.map((judge) => element("option", { value: judge }, judge)),
  );
  byId("compare-judge").parentElement.hidden = !hasSeveralJudges;
  byId("compare-judge").addEventListener("change", drawComparison);
  byId("compare-previous").addEventListener("click", step(-1));
  byId("compare-next").addEventListener("click", step(1));
  byId("compare-close").addEventListener("click", () => byId("compare").close());
  byId("compare-columns").addEventListener("click", (event) => event.target.closest("a") && byId("compare").close());
}
