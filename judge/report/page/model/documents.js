// A document in full, which is parsed only when it is needed.
// It is shown in rows: its segments, or in prose the first judge's windows.
const documentOf = remembered((entry) => {
  const chunk = chunkAt(entry.chunk);
  const stored = record("document", chunk.documents[entry.place_in_chunk]);
  const doc = {
    entry,
    source: new CodePoints(chunk.sources[stored.source]),
    translation: new CodePoints(stored.translation),
    isSegmented: stored.segments.length > 0,
  };
  doc.assessments = stored.assessments.map((values) => loadAssessment(values, doc, chunk));
  const parts = doc.isSegmented ? records("segment", stored.segments) : doc.assessments[0].windows;
  doc.rows = parts.map(({ id, source, target }, number) => ({ doc, number, id, source, target }));
  return doc;
});

function loadAssessment(values, doc, chunk) {
  const stored = record("assessment", values);
  const windows = records("window", stored.windows);
  windows.forEach((window, number) => {
    window.number = number;
    window.terms = window.terms.map((place) => record("term", chunk.terms[place]));
  });
  return {
    doc,
    judge: stored.judge,
    score: scoreOf(doc.entry, stored.judge),
    windows,
    errors: records("error", stored.errors),
    passages: records("passage", stored.passages),
  };
}

const assessmentOf = (entry, judge) => documentOf(entry).assessments.find((each) => each.judge === judge);
const textOf = (doc, side) => (side === "source" ? doc.source : doc.translation);
const languageOf = (doc, side) => (side === "source" ? doc.entry.source_lang : doc.entry.target_lang);
const rowAt = (doc, side, offset) => doc.rows[placeAt(doc.rows, side, offset)];

// Segments and other judges' windows need not end where a window does.
function rowsOfWindow(assessment, window) {
  const { doc } = assessment;
  if (!doc.isSegmented && assessment === doc.assessments[0]) return [doc.rows[window.number]];
  const bySource = partsWithin(doc.rows, "source", window.source);
  const byTarget = partsWithin(doc.rows, "target", window.target);
  const rows = distinct([...bySource, ...byTarget]);
  return rows.length ? rows : [rowAt(doc, "source", window.source[0])];
}

const windowsByRow = remembered((assessment) => {
  const byRow = assessment.doc.rows.map(() => []);
  for (const window of assessment.windows) {
    for (const row of rowsOfWindow(assessment, window)) byRow[row.number].push(window);
  }
  return byRow;
});

const windowsIn = (row, assessment) => windowsByRow(assessment)[row.number];
const whyUnjudged = (row, assessment) =>
  distinct(windowsIn(row, assessment).flatMap((window) => window.why_unjudged ?? []));
const rowsById = remembered((doc) => grouped(doc.rows, (row) => row.id));

// The row under which an error is listed.
function rowOfError(error, assessment) {
  const { doc, windows } = assessment;
  const named = doc.isSegmented ? rowsById(doc).get(error.segment) : undefined;
  if (named?.length === 1) return named[0];
  if (spanOf(error, "target")) return rowAt(doc, "target", error.start);
  if (spanOf(error, "source")) return rowAt(doc, "source", error.source_start);
  return rowsOfWindow(assessment, windows[error.window] ?? windows.at(-1))[0];
}
