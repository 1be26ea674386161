// One sampled window, between the text that comes before and after it.
// About a paragraph on each side, for pronouns and terms.
const CONTEXT_CHARACTERS = 300;

// Its segments, as far as they lie in it. Prose is one row. `whole` is the document's own row.
function sampledRows(sampled) {
  const assessment = assessmentAt(sampled);
  const rows = rowsOfWindow(assessment, assessment.windows[sampled.number]);
  if (!assessment.doc.isSegmented)
    return [{ ...rows[0], source: sampled.source, target: sampled.target, whole: rows[0] }];
  return rows.map((row) => {
    const [source, target] = SIDES.map((side) => {
      const [from, to] = sampled[side];
      return row[side].map((offset) => Math.min(Math.max(offset, from), to));
    });
    return { ...row, source, target, whole: row };
  });
}

function contextRow(sampled, isBefore) {
  const { doc } = assessmentAt(sampled);
  const cells = SIDES.map((side) => {
    const [start, end] = sampled[side];
    const text = textOf(doc, side);
    const span = isBefore ? [Math.max(0, start - CONTEXT_CHARACTERS), start] : [end, end + CONTEXT_CHARACTERS];
    const words = text.slice(span).trim();
    const shown = `${isBefore && span[0] > 0 ? "… " : ""}${words}${!isBefore && span[1] < text.length ? " …" : ""}`;
    const lang = languageOf(doc, side);
    return element("div", { lang, dir: directionOf(lang) }, words && shown);
  });
  const label = isBefore ? "The text before" : "The text after";
  return (
    cells.some((cell) => cell.textContent) &&
    element("div", { class: "row context", role: "group", "aria-label": label }, cells)
  );
}

function ownMarkNode(sampled, error) {
  const options = SEVERITIES.map((each) =>
    element("option", { selected: each === error.severity ? "" : undefined }, each),
  );
  const onchange = (event) => regradeOwnMark(sampled, error, event.target.value);
  const controls = element(
    "div",
    { class: "actions" },
    button("Remove", () => removeOwnMark(sampled, error), { name: "remove" }),
    element("select", { name: "severity", "aria-label": "Severity", onchange }, options),
  );
  const attributes = {
    class: `error ${error.severity}`,
    role: "group",
    "aria-label": errorSummary(error),
    tabindex: -1,
  };
  return Object.assign(element("div", attributes, errorDescription(error), controls), { error, key: errorKey(error) });
}

function markInWindow(sampled, cell) {
  markMissed(cell, (row, assessment, marked, description) => {
    const spans = spansOrWholeRow(row, marked);
    if (isFromScratch(sampled)) addOwnMark(sampled, spans, description);
    else addMissed(row.whole, assessment, spans, description);
    [...byId("audit-rows").querySelectorAll(".error")].findLast((node) => isAdded(node.error))?.focus();
  });
}

function sampledRowNode(sampled, row, marked, listed) {
  const assessment = assessmentAt(sampled);
  const { terms } = assessment.windows[sampled.number];
  const shownTerms = row.doc.isSegmented ? termsIn(row.whole, assessment) : terms;
  const source = element(
    "div",
    { class: "source" },
    segmentLabel(row),
    element("div", { class: "label" }, "Source"),
    passageNode(row.doc, "source", row.source, marked),
    shownTerms.length > 0 && element("div", { class: "terms" }, shownTerms.map(termNode)),
  );
  const keepSelection = (event) => event.preventDefault();
  const target = element(
    "div",
    { class: "target" },
    element("div", { class: "label" }, "Translation"),
    passageNode(row.doc, "target", row.target, marked),
    !row.doc.translation.slice(row.target).trim() &&
      element(
        "p",
        { class: "gap" },
        "No translation of this source was located. If it is not nearby either, mark an omission.",
      ),
    listed.map((error) => (isFromScratch(sampled) ? ownMarkNode(sampled, error) : errorNode(error))),
    button("+ Mark an error", () => markInWindow(sampled, target), { class: "quiet add", onmousedown: keepSelection }),
  );
  Object.assign(target, { assessment });
  return Object.assign(element("div", { class: "row sampled", tabindex: -1 }, source, target), { row });
}

function windowNodes(sampled) {
  const errors = errorsOfSampled(sampled);
  const marked = errors.filter((error) => !isRejected(error));
  const rows = sampledRows(sampled);
  const homeOf = (error) => rows.find((row) => row.whole === error.row) ?? rows[0];
  const nodes = rows.map((row) =>
    sampledRowNode(
      sampled,
      row,
      marked,
      errors.filter((error) => homeOf(error) === row),
    ),
  );
  return [contextRow(sampled, true), nodes, contextRow(sampled, false)];
}
