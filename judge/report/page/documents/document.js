// The open document. Only the rows from `first` up to `past` are drawn, as a long one would be slow to open.
const ROWS_AT_ONCE = 60;
// Drawn above a row that a link points at, as its context.
const ROWS_BEFORE_PLACE = 20;
const view = { doc: null, assessments: [], rows: [], first: 0, past: 0, hiddenErrors: new Set() };
const rowNodes = () => [...byId("rows").children];
const errorKey = (error) => subjectKey(subjectOfError(error));

// What the filters left when the document was opened stays, so that no error vanishes as it is decided.
const isListed = (error) => !view.hiddenErrors.has(errorKey(error));
const listedIn = (row) => view.assessments.flatMap((assessment) => errorsIn(row, assessment)).filter(isListed);
const drawnRow = (row) => rowNode(row, view.assessments, isListed);

function unjudgedWarning({ judge, unjudged }) {
  const what = ` left ${counted(unjudged, "window")} of this document unjudged.`;
  return unjudged > 0 && element("p", { class: "warning" }, isolated(judge), what);
}

function documentNotes(doc) {
  const windows = view.assessments.flatMap((assessment) => assessment.windows);
  const allRows = counted(doc.rows.length, doc.isSegmented ? "segment" : "passage");
  return [
    doc.entry.scores.map(unjudgedWarning),
    windows.some((window) => window.excerpt) && note("The judge saw this long document a part at a time."),
    windows.some((window) => window.kept) && note(tag("kept verdict", "kept"), ` ${KEPT_MEANING}`),
    state.doubt && note(`Doubted: ${DOUBT_MEANING}`),
    view.rows.length < doc.rows.length && note(`The filters leave ${fixed(view.rows.length, 0)} of ${allRows}.`),
  ];
}

function drawHeads() {
  const heads = view.assessments.map(({ judge, score }) => {
    const facts = ["judged by ", isolated(judge), " · ", scoreSentence(score)];
    return element("div", {}, "Translation ", element("small", {}, facts));
  });
  fill(byId("heads"), element("div", { class: "source-head" }, "Source"), heads);
}

function openDocument(entry) {
  byId("no-document").hidden = Boolean(entry);
  byId("open-document").hidden = !entry;
  view.doc = entry ? documentOf(entry) : null;
  if (!entry) {
    view.rows = [];
    fill(byId("rows"));
    return;
  }
  const { doc } = view;
  // An unjudged document is listed even where the chosen judge lacks it.
  view.assessments = shownAssessments(doc).length ? shownAssessments(doc) : doc.assessments;
  view.rows = shownRows(doc);
  const errors = view.assessments.flatMap((assessment) => reviewedErrors(assessment.score));
  view.hiddenErrors = new Set(errors.filter((error) => !isErrorShown(error)).map(errorKey));
  const subtitle = element(
    "small",
    {},
    isolated(systemAndMode(entry)),
    ` · ${entry.source_lang} → ${entry.target_lang}`,
  );
  fill(byId("document-head"), element("h2", {}, isolated(entry.doc), " ", subtitle), documentNotes(doc));
  drawHeads();
  drawRowsFrom(0);
  byId("document").scrollTop = 0;
}

function drawRowsFrom(first) {
  fill(byId("rows"));
  Object.assign(view, { first, past: first });
  drawLaterRows();
}

function drawLaterRows() {
  const next = view.rows.slice(view.past, view.past + ROWS_AT_ONCE);
  view.past += next.length;
  byId("rows").append(...next.map(drawnRow));
  finishDrawing();
}

function drawEarlierRows() {
  const first = Math.max(0, view.first - ROWS_AT_ONCE);
  byId("rows").prepend(...view.rows.slice(first, view.first).map(drawnRow));
  view.first = first;
  finishDrawing();
}

function finishDrawing() {
  const later = view.rows.length - view.past;
  Object.assign(byId("earlier-rows"), {
    hidden: !view.first,
    textContent: `Show earlier (${fixed(view.first, 0)} more)`,
  });
  Object.assign(byId("more-rows"), { hidden: !later, textContent: `Show more (${fixed(later, 0)} left)` });
  highlightSearch();
}

// The row's node, which is drawn first if need be. Undefined if the filters hide the row.
function nodeOfRow(row) {
  const place = view.rows.indexOf(row);
  if (place < 0) return undefined;
  if (place < view.first || place >= view.past) drawRowsFrom(Math.max(0, place - ROWS_BEFORE_PLACE));
  return byId("rows").children[place - view.first];
}

function redrawChangedRows() {
  if (!view.doc) return;
  drawHeads();
  const restoreFocus = savedFocus();
  for (const node of rowNodes()) {
    if (node.standing !== rowStanding(node.row, view.assessments)) node.replaceWith(drawnRow(node.row));
  }
  restoreFocus();
  highlightSearch();
}

function highlightSearch() {
  const found = new Highlight();
  const query = state.search.trim().toLowerCase();
  const texts = document.createTreeWalker(byId("rows"), NodeFilter.SHOW_TEXT);
  while (query && texts.nextNode()) {
    const node = texts.currentNode;
    if (!node.parentElement.closest(".passage, .segment, .explanation")) continue;
    const text = node.data.toLowerCase();
    for (let start = text.indexOf(query); start >= 0; start = text.indexOf(query, start + query.length)) {
      found.add(
        new StaticRange({
          startContainer: node,
          startOffset: start,
          endContainer: node,
          endOffset: start + query.length,
        }),
      );
    }
  }
  CSS.highlights.set("found", found);
}

function setUpDocument() {
  byId("earlier-rows").addEventListener("click", drawEarlierRows);
  byId("more-rows").addEventListener("click", drawLaterRows);
  const nearEnd = new IntersectionObserver((sightings) => {
    if (sightings.at(-1).isIntersecting) drawLaterRows();
  });
  nearEnd.observe(byId("more-rows"));
}
