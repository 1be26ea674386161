// The dialog that marks a missed error. Its words are selected before it opens, or in its two boxes by keyboard.
const missed = { row: null, assessment: null, extents: {}, isTypeChosen: false, save: null };
const boxOf = (side) => byId(`missed-${side}`);

// The translation's cell that holds the selection or the focus, or else the first in its row.
function cellAtHand() {
  const selection = getSelection();
  const selected =
    !selection.isCollapsed && selection.getRangeAt(0).startContainer.parentElement.closest("#rows .passage");
  const node = selected || document.activeElement;
  const row = node.closest("#rows > .row") ?? nodeOfRow(topRow());
  return node.closest(".target") ?? row?.querySelector(".target");
}

function markedSpan(side) {
  const { value, selectionStart, selectionEnd } = boxOf(side);
  const [from] = missed.extents[side];
  const offsets = [selectionStart, selectionEnd].map((place) => from + codePointCount(value.slice(0, place)));
  const [start, end] = textOf(missed.row.doc, side).trimmed(offsets);
  return start < end ? [start, end] : null;
}

// Until the reviewer picks a type, it is the usual one for the marked side, if the run's typology has that.
function suggestType() {
  if (missed.isTypeChosen) return;
  const usual = markedSpan("target") ? "mistranslation" : "omission";
  const options = [...byId("missed-type").options];
  byId("missed-type").selectedIndex = Math.max(
    0,
    options.findIndex((option) => option.value === usual),
  );
}

function showMarked() {
  if (!missed.row) return;
  const quoted = (side, name) =>
    markedSpan(side) && [quotation(textOf(missed.row.doc, side).slice(markedSpan(side))), ` in the ${name}`];
  const marked = joined([quoted("source", "source"), quoted("target", "translation")], " and ");
  fill(
    byId("missed-span"),
    marked.length ? ["Marked: ", marked] : "Nothing is marked, so the error is about the whole passage.",
  );
  suggestType();
}

function fillBox(passage) {
  const { side, span, lang, dir } = passage;
  const text = textOf(missed.row.doc, side);
  const box = boxOf(side);
  missed.extents[side] = span;
  // A box would drop a carriage return, and so shift every offset after it.
  Object.assign(box, { value: text.slice(span).replaceAll("\r", " "), lang, dir });
  const selected = selectedSpan(passage) ?? [span[0], span[0]];
  const [start, end] = selected.map((offset) => text.slice([span[0], offset]).length);
  return { box, start, end };
}

// `save` takes the row, its assessment, the marked spans and the description.
function markMissed(cell, save = (...marked) => revealError(addMissed(...marked))) {
  if (!cell) return;
  const rowElement = cell.closest(".row");
  Object.assign(missed, { row: rowElement.row, assessment: cell.assessment, isTypeChosen: false, save });
  const boxes = [rowElement.querySelector(".source .passage"), cell.querySelector(".passage")].map(fillBox);
  byId("missed-explanation").value = "";
  byId("missed").showModal();
  for (const { box, start, end } of boxes) box.setSelectionRange(start, end);
  const hasSelection = boxes.some(({ start, end }) => start < end);
  const firstBox = boxOf("target").value ? boxOf("target") : boxOf("source");
  (hasSelection ? byId("missed-explanation") : firstBox).focus();
  showMarked();
}

function saveMissed(event) {
  event.preventDefault();
  suggestType();
  const [choice] = byId("missed-type").selectedOptions;
  const spans = { source: markedSpan("source"), target: markedSpan("target") };
  const description = {
    category: choice.parentElement.label,
    type: choice.value,
    severity: byId("missed-severity").value,
    explanation: byId("missed-explanation").value,
  };
  byId("missed").close();
  missed.save(missed.row, missed.assessment, spans, description);
}

function setUpMissed() {
  for (const [category, types] of index.typology) {
    const options = types.map((type) => element("option", { value: type }, readable(type)));
    byId("missed-type").append(element("optgroup", { label: category }, options));
  }
  for (const box of SIDES.map(boxOf)) {
    // A read-only box has no caret to select with.
    box.addEventListener("beforeinput", (event) => event.preventDefault());
    box.addEventListener("keydown", (event) => event.key === "Enter" && saveMissed(event));
    for (const name of ["select", "keyup", "pointerup"]) box.addEventListener(name, showMarked);
  }
  byId("missed-type").addEventListener("change", () => {
    missed.isTypeChosen = true;
  });
  byId("missed-form").addEventListener("submit", saveMissed);
  byId("missed-cancel").addEventListener("click", () => byId("missed").close());
}
