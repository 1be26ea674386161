// The run's data. Offsets count code points, so texts are sliced as arrays and never as strings.
const SEVERITIES = ["minor", "major", "critical"];
const byId = (id) => document.getElementById(id);
const index = JSON.parse(byId("index").textContent);
const chunks = new Map();

const entries = index.documents.map(([system, mode, direction, doc, sourceLang, targetLang, chunk, place, verdicts], number) => ({
  id: `${system}/${mode}/${direction}/${doc}`,
  number, system, mode, doc, sourceLang, targetLang, chunk, place, verdicts,
}));

function load(entry) {
  if (!chunks.has(entry.chunk)) chunks.set(entry.chunk, JSON.parse(byId(`chunk-${entry.chunk}`).textContent));
  const chunk = chunks.get(entry.chunk);
  const stored = chunk.documents[entry.place];
  return {
    ...entry,
    source: Array.from(chunk.sources[stored.source]),
    translation: Array.from(stored.translation),
    segments: stored.segments,
    judges: stored.judges.map(([name, windows, errors]) => ({
      name,
      windows: windows.map(([s, t, u, v, gap, state, terms, excerpt], number) => ({
        number, source: [s, t], target: [u, v], gap, state, excerpt, terms: terms.map((term) => chunk.terms[term]),
      })),
      errors: errors.map(([id, window, start, end, severity, type, explanation, doubt, share, segment, span, sourceStart, sourceEnd]) => ({
        id, window, start, end, severity, type, explanation, doubt, share, segment, span, sourceStart, sourceEnd,
      })),
    })),
  };
}

// Text is only ever added as text nodes.
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(3)) if (child || child === 0) node.append(child);
  return node;
}

// The first of the sorted items for which `after` holds, or the length.
function firstWhere(items, after) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (after(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
