// The dialog that sets several systems' translations of one passage side by side.
import { errorAddress } from "page/address.js";
import { announce, byId, fill, html, isolated, note, onClick, option } from "page/dom.js";
import { findingNode, gapNotice, passageNode, unjudgedNotice } from "page/errors.js";
import { distinct } from "page/lists.js";
import * as run from "page/run.js";
import { reviewedErrors, subjectOf, unrejected } from "page/scores.js";
import { extentOf, overlap, partsWithin, sideOf } from "page/texts.js";
import { rowName, scoreSentence, systemAndMode } from "page/wording.js";

// `chosen` has the names of the systems, and lasts from passage to passage.
const comparison = { row: null, chosen: new Set() };

// The segments or sentences of an assessment that translate a row of another document.
function counterpartsOf(row, { doc, passages }) {
  const same = doc === row.doc ? row : run.segmentNamed(doc, row.id);
  if (same) return [same];
  // Another system's copy of the source can differ in white space, or lack the row.
  const own = row.doc.source.trimmed(row.source);
  const words = row.doc.source.slice(own);
  const span = doc.source.slice(own) === words ? own : doc.source.find(words);
  return span ? partsWithin(doc.isSegmented ? doc.rows : passages, "source", span) : [];
}

function comparedText(assessment) {
  const parts = counterpartsOf(comparison.row, assessment);
  if (!parts.length) return gapNotice("This passage was not found in this system's document.");
  const extent = { doc: assessment.doc, source: extentOf(parts, "source"), target: extentOf(parts, "target") };
  const rows = run.rowsAlong(assessment.doc, extent);
  const errors = unrejected(reviewedErrors(assessment.score)).filter((error) => {
    const side = sideOf(error);
    return side ? overlap(error[side], extent[side]) : rows.includes(error.row);
  });
  const passage = passageNode(extent, "target", errors);
  const reasons = distinct(rows.flatMap((row) => run.whyUnjudged(row, assessment)));
  return [
    passage.textContent ? passage : gapNotice("No translation of this source was located."),
    reasons.map(unjudgedNotice),
    errors.map((error) => findingNode(error, html`<a href=${errorAddress(subjectOf(error))}>Review this error</a>`)),
    !errors.length && !reasons.length && note("No error here."),
  ];
}

function comparedColumn(entry) {
  const judge = byId("compare-judge").value;
  const score = run.scoreAbout({ document: entry.id, judge });
  const body = score
    ? [note("Whole document: ", scoreSentence(score)), comparedText(run.assessmentOf(score))]
    : html`<p class="unjudged">Not judged by ${judge}.</p>`;
  return html`<section><h3><bdi>${systemAndMode(entry)}</bdi></h3>${body}</section>`;
}

function drawComparison(row = comparison.row) {
  comparison.row = row;
  const { entry, rows } = row.doc;
  const shown = run.translationsOf(entry).filter((each) => comparison.chosen.has(systemAndMode(each)));
  fill(byId("compare-title"), isolated(entry.doc), ", ", rowName(row));
  fill(byId("compare-source"), passageNode(row, "source", []));
  fill(byId("compare-columns"), shown.map(comparedColumn));
  byId("compare-previous").disabled = row === rows[0];
  byId("compare-next").disabled = row === rows.at(-1);
}

function systemChoice(name) {
  const toggle = ({ target }) => {
    if (target.checked) comparison.chosen.add(name);
    else comparison.chosen.delete(name);
    drawComparison();
  };
  const checked = comparison.chosen.has(name);
  return html`<label><input type="checkbox" checked=${checked} onchange=${toggle}> <bdi>${name}</bdi></label>`;
}

// At first, the systems of the open document's mode. Where it has only one, that system's modes.
export function compareSystems(row, judge) {
  const translations = row ? run.translationsOf(row.doc.entry) : [];
  if (translations.length < 2) return announce("No other system translated this document.");
  const inMode = translations.filter((each) => each.mode === row.doc.entry.mode);
  if (!comparison.chosen.has(systemAndMode(row.doc.entry))) {
    comparison.chosen = new Set((inMode.length > 1 ? inMode : translations).map(systemAndMode));
  }
  byId("compare-judge").value = judge;
  fill(byId("compare-systems"), translations.map(systemAndMode).map(systemChoice));
  drawComparison(row);
  byId("compare").showModal();
}

const step = (by) => drawComparison(comparison.row.doc.rows[comparison.row.number + by]);
byId("compare-judge").append(...run.index.judges.map((judge) => option(judge)));
byId("compare-judge").addEventListener("change", () => drawComparison());
byId("compare-columns").addEventListener("click", (event) => event.target.closest("a") && byId("compare").close());
onClick("compare-previous", () => step(-1));
onClick("compare-next", () => step(1));
onClick("compare-close", () => byId("compare").close());
