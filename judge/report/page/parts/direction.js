// Explanations that mix writing directions. The first letter, which browsers go by, is often that of a quoted term.
const RTL_LETTER = "[\\p{sc=Hebrew}\\p{sc=Arabic}\\p{sc=Syriac}\\p{sc=Thaana}\\p{sc=Nko}\\p{sc=Adlam}]";
const QUOTATION = /"[^"]*"|“[^”]*”|«[^»]*»|„[^“”]*[“”]|‘[^’]*’|(?<!\p{L})'[^']*'/gu;
const HAS_RTL_LETTER = new RegExp(RTL_LETTER, "u");
// A phrase runs over spaces, digits and commas, and ends at other letters, quotes, arrows and bars.
const WITHIN_PHRASE = `[^\\p{L}"'“”‘’«»„→>|/()]`;
// Hebrew abbreviations have a quotation mark between two letters.
const RTL_PHRASE = new RegExp(`(${RTL_LETTER}(?:(?:${WITHIN_PHRASE}*|["'])${RTL_LETTER})*\\p{M}*)`, "u");
// Judges explain in English, and can quote at length without quotation marks.
const RTL_WORDS_FOR_EACH_OTHER = 3;

function isRightToLeft(text) {
  const ownWords = text.replace(QUOTATION, " ").match(/[\p{L}\p{M}]+/gu) ?? [];
  const rightToLeft = ownWords.filter((word) => HAS_RTL_LETTER.test(word)).length;
  return rightToLeft > RTL_WORDS_FOR_EACH_OTHER * (ownWords.length - rightToLeft);
}

function mixedText(text, className) {
  if (isRightToLeft(text)) return element("p", { class: className, dir: "rtl" }, text);
  // Splitting at a group puts the phrases at the odd places.
  const parts = text.split(RTL_PHRASE).map((part, place) => (place % 2 ? isolated(part) : part));
  return element("p", { class: className, dir: "ltr" }, parts);
}

const directionOf = (language) => (index.right_to_left.includes(language) ? "rtl" : "ltr");
