// The run's data, as page_data.py writes it. Offsets count code points, so texts are sliced as arrays, never as strings.
const SEVERITIES = ["minor", "major", "critical"];
const readJson = (id) => JSON.parse(document.getElementById(id).textContent);
const index = readJson("index");
const parsedChunks = new Map();

// A record is stored as an array, and the index names the values of each kind.
function record(kind, values) {
  const named = {};
  index.fields[kind].forEach((name, place) => { named[name] = values[place]; });
  return named;
}

const records = (kind, rows) => rows.map((values) => record(kind, values));
const errorKinds = records("kind", index.kinds);

const entries = records("entry", index.entries);
entries.forEach((entry, number) => {
  entry.number = number;
  entry.id = `${entry.system}/${entry.mode}/${entry.direction}/${entry.doc}`;
  entry.scores = entry.scores.map((values) => values && record("score", values));
});

const scoreOf = (entry, judge) => entry.scores[index.judges.indexOf(judge)];

function chunkOf(entry) {
  if (!parsedChunks.has(entry.chunk)) parsedChunks.set(entry.chunk, readJson(`chunk-${entry.chunk}`));
  return parsedChunks.get(entry.chunk);
}

function loadAssessment(values, chunk) {
  const assessment = record("assessment", values);
  const windows = records("window", assessment.windows).map((window, number) => ({
    ...window,
    number,
    terms: window.terms.map((place) => record("term", chunk.terms[place])),
  }));
  return { ...assessment, windows, errors: records("error", assessment.errors) };
}

// The entry with its texts and every judge's assessment.
function loadDocument(entry) {
  const chunk = chunkOf(entry);
  const stored = record("document", chunk.documents[entry.place_in_chunk]);
  return {
    ...entry,
    source: Array.from(chunk.sources[stored.source]),
    translation: Array.from(stored.translation),
    segments: records("segment", stored.segments),
    assessments: stored.assessments.map((values) => loadAssessment(values, chunk)),
  };
}

// The place of the first of the sorted items for which `isPast` holds, or the length.
function firstWhere(items, isPast) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

// The number of the window that holds an offset into the "source" or "target" side. The last holds all past the end.
function windowAt(windows, side, offset) {
  const number = firstWhere(windows, (window) => {
    const [, end] = window[side];
    return end > offset;
  });
  return Math.min(number, windows.length - 1);
}
