// One row of a document: its source, and its translation once for each judge.
const KEPT_MEANING =
  "This text has not changed, so it was not judged again. The judge saw it in the earlier delivery's context.";

function termNode({ source, approved, avoided, note: remark }) {
  const toAvoid = avoided.length > 0 && [" ", element("s", { title: "Do not use" }, isolated(avoided.join(" | ")))];
  return element(
    "span",
    { class: "term", title: remark || undefined },
    isolated(source),
    " → ",
    isolated(approved.join(" | ")),
    toAvoid,
  );
}

// A window's term stands by the segments that hold it. One that is inflected in all of them stands by the first.
function termsIn(row, assessment) {
  const standsIn = (each, term) => holds(row.doc.source.slice(each.source), searchable(term.source));
  const terms = windowsIn(row, assessment).flatMap((window) => {
    const rows = rowsOfWindow(assessment, window);
    return window.terms.filter(
      (term) => standsIn(row, term) || (row === rows[0] && !rows.some((each) => standsIn(each, term))),
    );
  });
  return [...new Map(terms.map((term) => [term.source, term])).values()];
}

// What must be known of a verdict besides its errors.
function verdictNotices(row, assessment) {
  const windows = windowsIn(row, assessment);
  const isGap = windows.some((window) => window.gap) && !row.doc.translation.slice(row.target).trim();
  return [
    isGap &&
      element(
        "p",
        { class: "gap" },
        "Gap: no translation of this source was located, so the judge was asked if it is missing.",
      ),
    whyUnjudged(row, assessment).map((reason) => element("p", { class: "unjudged" }, `Not judged. ${reason}`)),
  ];
}

const segmentLabel = (row) => row.doc.isSegmented && element("div", { class: "segment" }, segmentId(row));

function sourceCell(row, assessments, shownIn) {
  const terms = termsIn(row, assessments[0]);
  const errors = assessments.flatMap((assessment) => shownIn(assessment).filter((error) => !isRejected(error)));
  const canCompare = translationsOf(row.doc.entry).length > 1;
  return element(
    "div",
    { class: "source" },
    segmentLabel(row),
    element("div", { class: "label" }, "Source"),
    passageNode(row.doc, "source", row.source, errors),
    terms.length > 0 && element("div", { class: "terms" }, terms.map(termNode)),
    canCompare && button("Compare systems", () => compareSystems(row), { class: "quiet compare" }),
  );
}

function targetCell(row, assessment, errors) {
  const marked = errorsToMark(row, assessment).filter((error) => error.row !== row || errors.includes(error));
  const isKept = windowsIn(row, assessment).some((window) => window.kept);
  // Pressing the button must not clear the selection that it marks.
  const keepSelection = (event) => event.preventDefault();
  const node = element(
    "div",
    { class: "target" },
    element("div", { class: "label" }, "Translation", hasSeveralJudges && [", judged by ", isolated(assessment.judge)]),
    passageNode(row.doc, "target", row.target, marked),
    verdictNotices(row, assessment),
    errors.map(errorNode),
    button("+ Missed error", () => markMissed(node), { class: "quiet add", onmousedown: keepSelection }),
    isKept && element("span", { class: "tag kept", title: KEPT_MEANING }, "kept verdict"),
  );
  return Object.assign(node, { assessment });
}

// `isShown` says which of the row's errors to list.
function rowNode(row, assessments, isShown) {
  const shownIn = (assessment) => errorsIn(row, assessment).filter(isShown);
  const targets = assessments.map((assessment) => targetCell(row, assessment, shownIn(assessment)));
  const label = row.doc.isSegmented ? `Segment ${row.id}` : capitalised(lineName(row));
  const node = element(
    "div",
    { class: "row", role: "group", "aria-label": label, tabindex: -1 },
    sourceCell(row, assessments, shownIn),
    targets,
  );
  return Object.assign(node, { row, standing: rowStanding(row, assessments) });
}

// Differs whenever a decision changes what the row shows. One on another row can, by lifting a waiver.
function rowStanding(row, assessments) {
  const errors = assessments.flatMap((assessment) => [...errorsIn(row, assessment), ...errorsToMark(row, assessment)]);
  return JSON.stringify(errors.map((error) => [error.id, error.action, error.severity, error.waived]));
}
