// Texts and spans. Offsets count code points, as Python does. JavaScript's strings count an emoji twice.
import { firstWhere, remembered } from "page/lists.js";

const SURROGATE = /[\uD800-\uDFFF]/;
export const SIDES = ["source", "target"];
export const codePointCount = (string) => Array.from(string).length;

export class CodePoints {
  constructor(string, lang) {
    this.string = string;
    this.lang = lang;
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

  // The first span that reads so, or null.
  find(words) {
    const found = this.string.indexOf(words);
    if (found < 0) return null;
    const start = codePointCount(this.string.slice(0, found));
    return [start, start + codePointCount(words)];
  }

  lineAt(offset) {
    return firstWhere(lineBreaksOf(this), (at) => at >= offset) + 1;
  }
}

const lineBreaksOf = remembered((text) => {
  const breaks = [];
  const characters = text.points ?? text.string;
  for (let at = characters.indexOf("\n"); at >= 0; at = characters.indexOf("\n", at + 1)) breaks.push(at);
  return breaks;
});

export const overlap = (one, other) => one[0] < other[1] && one[1] > other[0];
export const covers = (outer, inner) => outer[0] <= inner[0] && outer[1] >= inner[1];

// Parts, such as windows, rows and passages, are in order and have a span on each side. An error can lack either span.
export const sideOf = (error) => SIDES.findLast((side) => error[side]);
export const extentOf = (parts, side) => [parts[0][side][0], parts.at(-1)[side][1]];

// The part that holds an offset. The last holds all past the end.
export const partAt = (parts, side, offset) =>
  parts[firstWhere(parts, (part) => part[side][1] > offset)] ?? parts.at(-1);

// The parts that a span reaches into.
export function partsWithin(parts, side, [start, end]) {
  if (start === end) return [];
  const first = firstWhere(parts, (part) => part[side][1] > start);
  const past = firstWhere(parts, (part) => part[side][0] >= end);
  return parts.slice(first, past);
}
