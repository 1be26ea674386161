// The dialog that marks a missed error. Its words are selected before it opens, or in its two boxes by keyboard.
import { byId, fill, html, joined, onClick, option } from "page/dom.js";
import { index } from "page/run.js";
import { SIDES, codePointCount } from "page/texts.js";
import { quotation, readable } from "page/wording.js";

const boxOf = (side) => byId(`missed-${side}`);
// While it is open: the `source` and the `target`, each a text with a span, and how to `save` the error.
const dialog = { isTypeChosen: false };

function spanBetween(side, start, end) {
  const { text, span } = dialog[side];
  const offsets = [start, end].map((place) => span[0] + codePointCount(boxOf(side).value.slice(0, place)));
  const trimmed = text.trimmed(offsets);
  return trimmed[0] < trimmed[1] ? trimmed : null;
}

const markedSpan = (side) => spanBetween(side, boxOf(side).selectionStart, boxOf(side).selectionEnd);

function showMarked() {
  const quoted = (side, name) =>
    markedSpan(side) && [quotation(dialog[side].text.slice(markedSpan(side))), ` in the ${name}`];
  const marked = joined([quoted("source", "source"), quoted("target", "translation")], " and ");
  const said = marked.length ? ["Marked: ", marked] : "Nothing is marked, so the error is about the whole passage.";
  fill(byId("missed-span"), said);
  // Until the reviewer picks a type, it is the usual one for the marked side, if the run's typology has that.
  if (dialog.isTypeChosen) return;
  const usual = markedSpan("target") ? "mistranslation" : "omission";
  const options = [...byId("missed-type").options];
  (options.find((each) => each.value === usual) ?? options[0]).selected = true;
}

// Where the page's selection starts and ends in a passage's text.
function selectionIn(passage) {
  const selection = getSelection();
  const range = !selection.isCollapsed && selection.getRangeAt(0);
  if (!range || !passage.contains(range.startContainer)) return [0, 0];
  const before = new Range();
  before.setStart(passage, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = before.toString().length;
  return [start, start + range.toString().length];
}

// `passages` has the node of each side.
export function markMissed(passages, save) {
  Object.assign(dialog, {
    source: passages.source.stretch,
    target: passages.target.stretch,
    isTypeChosen: false,
    save,
  });
  const selections = SIDES.map((side) => selectionIn(passages[side]));
  byId("missed-explanation").value = "";
  byId("missed").showModal();
  SIDES.forEach((side, place) => {
    const { textContent, lang, dir } = passages[side];
    // A box would drop a carriage return, and so shift every offset after it.
    Object.assign(boxOf(side), { value: textContent.replaceAll("\r", " "), lang, dir });
    boxOf(side).setSelectionRange(...selections[place]);
  });
  const firstBox = boxOf("target").value ? boxOf("target") : boxOf("source");
  (SIDES.some(markedSpan) ? byId("missed-explanation") : firstBox).focus();
  showMarked();
}

// With nothing marked, the error is about all of the source, or all of the translation if it has no source.
function markedSpans() {
  if (SIDES.some(markedSpan)) return { source: markedSpan("source"), target: markedSpan("target") };
  const source = spanBetween("source", 0, Infinity);
  return source ? { source } : { target: spanBetween("target", 0, Infinity) };
}

function saveMissed(event) {
  event.preventDefault();
  showMarked();
  const [choice] = byId("missed-type").selectedOptions;
  const missed = {
    ...markedSpans(),
    category: choice.parentElement.label,
    type: choice.value,
    severity: byId("missed-severity").value,
    explanation: byId("missed-explanation").value,
  };
  byId("missed").close();
  dialog.save(missed);
}

for (const [category, types] of index.typology) {
  const options = types.map((type) => option(type, readable(type)));
  byId("missed-type").append(html`<optgroup label=${category}>${options}</optgroup>`);
}
for (const box of SIDES.map(boxOf)) {
  // A read-only box has no caret to select with.
  box.addEventListener("beforeinput", (event) => event.preventDefault());
  box.addEventListener("keydown", (event) => event.key === "Enter" && saveMissed(event));
  for (const name of ["select", "keyup", "pointerup"]) box.addEventListener(name, showMarked);
}
byId("missed-type").addEventListener("change", () => (dialog.isTypeChosen = true));
byId("missed-form").addEventListener("submit", saveMissed);
onClick("missed-cancel", () => byId("missed").close());
