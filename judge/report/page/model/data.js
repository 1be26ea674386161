// The run's data, as page_data.py writes it.
const SEVERITIES = ["minor", "major", "critical"];

// A large run's parts are compressed. All are unpacked at the start, since printing cannot wait for one.
async function unpacked(script) {
  if (script.type === "application/json") return script.textContent;
  const packed = atob(script.textContent);
  const bytes = new Uint8Array(packed.length);
  for (let place = 0; place < packed.length; place++) bytes[place] = packed.charCodeAt(place);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).arrayBuffer();
}

function parsed(part) {
  const json = typeof part === "string" ? part : new TextDecoder().decode(part);
  return JSON.parse(json);
}

const [indexPart, ...chunkParts] = await Promise.all([...document.querySelectorAll("script.data")].map(unpacked));
const index = parsed(indexPart);
const chunkAt = remembered((number) => parsed(chunkParts[number]));

// A record is stored as an array, and the index names the values of each kind.
function record(kind, values) {
  const named = {};
  index.fields[kind].forEach((name, place) => {
    named[name] = values[place];
  });
  return named;
}

const records = (kind, rows) => rows.map((values) => record(kind, values));
const errorKinds = records("kind", index.kinds);
const cards = records("card", index.cards);
const pointsByType = new Map(index.points);

// A tally lists kinds of error, each with how much of it counts.
const tallyOf = (pairs) => pairs.map(([kind, share]) => ({ ...errorKinds[kind], share }));

// An entry is a document without its texts. It has a score for each judge that was given it.
const entries = records("entry", index.entries);
for (const entry of entries) {
  entry.id = `${entry.system}/${entry.mode}/${entry.direction}/${entry.doc}`;
  entry.scores = records("score", entry.scores);
  for (const score of entry.scores) {
    score.entry = entry;
    score.card = cards[score.card];
    score.judge = score.card.judge;
  }
}

const entriesById = new Map(entries.map((entry) => [entry.id, entry]));
const allScores = entries.flatMap((entry) => entry.scores);
const scoreOf = (entry, judge) => entry.scores.find((score) => score.judge === judge);
const isUnjudged = (entry) => entry.scores.some((score) => score.unjudged > 0);
const isOneDelivery = cards.every((card) => card.system === cards[0].system && card.mode === cards[0].mode);
const hasSeveralDirections = Object.keys(index.direction_names).length > 1;
const hasSeveralJudges = index.judges.length > 1;
