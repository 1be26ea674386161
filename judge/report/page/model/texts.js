// Offsets count code points, as Python does. JavaScript's strings count an emoji twice.
const SIDES = ["source", "target"];
const SURROGATE = /[\uD800-\uDFFF]/;
const codePointCount = (string) => Array.from(string).length;

class CodePoints {
  constructor(string) {
    this.string = string;
    this.points = SURROGATE.test(string) ? Array.from(string) : null;
    this.length = (this.points ?? string).length;
  }

  slice([start, end]) {
    return this.points ? this.points.slice(start, end).join("") : this.string.slice(start, end);
  }

  // The span without the white space at its ends.
  trimmed([start, end]) {
    const part = this.slice([start, end]);
    if (!part.trim()) return [start, start];
    const leading = part.length - part.trimStart().length;
    const trailing = part.length - part.trimEnd().length;
    return [start + leading, end - trailing];
  }
}

const lineBreaksOf = remembered((text) => {
  const breaks = [];
  const characters = text.points ?? text.string;
  for (let at = characters.indexOf("\n"); at >= 0; at = characters.indexOf("\n", at + 1)) breaks.push(at);
  return breaks;
});

const lineAt = (text, offset) => firstWhere(lineBreaksOf(text), (at) => at >= offset) + 1;

// Parts, such as windows, rows and passages, are in order and have a span on the "source" and the "target" side.

// The place of the part that holds an offset. The last holds all past the end.
function placeAt(parts, side, offset) {
  const place = firstWhere(parts, (part) => part[side][1] > offset);
  return Math.min(place, parts.length - 1);
}

// The parts that a span reaches into.
function partsWithin(parts, side, [start, end]) {
  if (start === end) return [];
  const first = firstWhere(parts, (part) => part[side][1] > start);
  const past = firstWhere(parts, (part) => part[side][0] >= end);
  return parts.slice(first, past);
}

const extentOf = (parts, side) => [parts[0][side][0], parts.at(-1)[side][1]];

// An error's span on a side, or null.
function spanOf(error, side) {
  const span = side === "target" ? [error.start, error.end] : [error.source_start, error.source_end];
  return span.every(Number.isInteger) ? span : null;
}
