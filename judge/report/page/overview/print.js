// On paper the page is one whole report, whatever the view and the filters: the overview, and each error with its text.
// A thousand sheets or more. A browser that must lay out many more seems to hang.
const MAX_PRINTED_ERRORS = 10000;
const printing = { isPrepared: false, folded: [] };

function printedRow(row) {
  const { doc } = row;
  const errors = doc.assessments.flatMap((assessment) => standingIn(row, assessment));
  const marked = doc.assessments.flatMap((assessment) => errorsToMark(row, assessment));
  const verdicts = doc.assessments.map((assessment) => {
    const nodes = [verdictNotices(row, assessment), standingIn(row, assessment).map((error) => findingNode(error))];
    const hasAny = nodes.flat(Infinity).some(Boolean);
    const isKept = windowsIn(row, assessment).some((window) => window.kept);
    const about = joined([hasSeveralJudges && ["Judged by ", isolated(assessment.judge)], isKept && "kept verdict"]);
    return hasAny && [about.length > 0 && note(about), nodes];
  });
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, doc.isSegmented ? segmentId(row) : lineName(row)),
    element("td", { class: "source" }, passageNode(doc, "source", row.source, errors)),
    element("td", {}, passageNode(doc, "target", row.target, marked)),
    element("td", {}, verdicts),
  );
}

function printedDocument(entry) {
  const doc = documentOf(entry);
  const hasErrors = (row) => doc.assessments.some((assessment) => errorsToMark(row, assessment).length);
  const rows = doc.rows.filter((row) => hasErrors(row) || isRowUnjudged(row));
  const scores = joined(entry.scores.map((score) => [isolated(score.judge), ": ", scoreSentence(score)]));
  const titles = [doc.isSegmented ? "Segment" : "From", "Source", "Translation", "Errors"];
  const head = element(
    "thead",
    {},
    element(
      "tr",
      {},
      titles.map((title) => element("th", { scope: "col" }, title)),
    ),
  );
  return [
    element("h3", {}, documentName(entry), " ", element("small", {}, scores)),
    rows.length
      ? element("table", { class: "printed" }, head, element("tbody", {}, rows.map(printedRow)))
      : note("No error stands."),
  ];
}

// All documents. Of a run that is too large for that, those that the filters leave, as far as the limit goes.
function entriesToPrint() {
  const errorsOf = (entry) => sum(entry.scores.map((score) => score.errors));
  if (sum(entries.map(errorsOf)) <= MAX_PRINTED_ERRORS) return entries;
  updateList();
  const chosen = [];
  let errors = 0;
  for (const entry of list.entries) {
    errors += errorsOf(entry);
    if (errors > MAX_PRINTED_ERRORS && chosen.length) break;
    chosen.push(entry);
  }
  return chosen;
}

function preparePrint() {
  finishPrint();
  printing.isPrepared = true;
  drawOverview();
  printing.folded = [...byId("overview").querySelectorAll("details:not([open], .listed-below)")];
  for (const details of printing.folded) {
    details.open = true;
    details.unfold?.();
  }
  const chosen = entriesToPrint();
  const rejected = chosen
    .flatMap((entry) => entry.scores)
    .flatMap(decisionsOn)
    .filter(isRejected).length;
  const unstored = unstoredDecisions().length;
  byId("print-limit").hidden = chosen.length === entries.length;
  byId("print-limit").textContent =
    `This run has more than ${fixed(MAX_PRINTED_ERRORS, 0)} errors. The scores are of all of it, but ` +
    `errors are listed for only ${fixed(chosen.length, 0)} of its ${counted(entries.length, "document")}: the first under Documents. ` +
    "Filter that list to print others, or use judge export for all.";
  fill(
    byId("printed-errors"),
    element("h2", {}, "Errors ", element("small", {}, reviewStage())),
    rejected > 0 && note(`Rejected in review, and so not listed: ${counted(rejected, "error")}.`),
    unstored > 0 && note(`This report includes ${counted(unstored, "decision")} not yet stored in the run.`),
    chosen.map(printedDocument),
  );
}

function finishPrint() {
  printing.isPrepared = false;
  for (const details of printing.folded) details.open = false;
  printing.folded = [];
  fill(byId("printed-errors"));
}

function setUpPrint() {
  addEventListener("beforeprint", preparePrint);
  addEventListener("afterprint", finishPrint);
  // Previews of the print layout change the medium without those events. A change back must undo nothing:
  // Chromium reports one in the middle of printing, before it counts the pages.
  matchMedia("print").addEventListener("change", (event) => event.matches && !printing.isPrepared && preparePrint());
}
