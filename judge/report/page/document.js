// One document: a row for each window, with the source and a column for each judge.
// Drawing more at once would make a long document slow to open.
const ROWS_AT_ONCE = 150;
const MAX_QUOTED_CHARACTERS = 40;
const view = { doc: null, rows: [], shown: 0, current: null };
const filter = (name) => byId(`filter-${name}`).value;
const filtersErrors = () => Boolean(filter("severity") || filter("type") || filter("doubt"));
const readable = (type) => type.replaceAll("_", " ");
const isJudgeShown = (judge) => !filter("judge") || filter("judge") === judge;
const shownScore = (mqm) => Number(mqm.toFixed(1));
const systemAndMode = (entry) => entry.mode === "default" ? entry.system : `${entry.system} · ${entry.mode}`;

function passesFilters(severity, type, doubted) {
  return (!filter("severity") || filter("severity") === severity)
    && (!filter("type") || filter("type") === type)
    && (!filter("doubt") || (filter("doubt") === "doubted") === doubted);
}

// Judges can have other windows, so every judge's errors are sorted into the first one's.
function buildRows(doc, assessments) {
  const windows = assessments[0].windows;
  const rows = windows.map((window) => ({
    window,
    cells: assessments.map((assessment) => ({ assessment, errors: [], whyUnjudged: new Set() })),
  }));
  const additions = allDecisions().filter((each) => each.action === "add" && each.document === doc.id && stillFits(each, doc));
  assessments.forEach((assessment, column) => {
    const rowOf = (window) => {
      if (column === 0) return window.number;
      const side = window.gap ? "source" : "target";
      const [start] = window[side];
      return windowAt(windows, side, start);
    };
    for (const window of assessment.windows) {
      if (window.why_unjudged) rows[rowOf(window)].cells[column].whyUnjudged.add(window.why_unjudged);
    }
    const added = additions.filter((each) => each.judge === assessment.judge)
      .map((each) => ({ ...each, id: each.error, added: true }));
    for (const error of [...assessment.errors, ...added]) {
      const row = error.start === null
        ? rowOf(assessment.windows[error.window] ?? windows[0])
        : windowAt(windows, "target", error.start);
      const regraded = decisionOn(assessment.judge, doc.id, error.id)?.severity ?? error.severity;
      const isWanted = [regraded, error.severity].some((severity) => passesFilters(severity, error.type, Boolean(error.doubt)));
      if (isWanted) rows[row].cells[column].errors.push(error);
    }
  });
  if (!filtersErrors()) return rows;
  return rows.filter((row) => row.cells.some((cell) => cell.errors.length || cell.whyUnjudged.size));
}

function showDocument(entry) {
  const article = byId("document");
  view.current = null;
  if (!entry) {
    view.doc = null;
    article.replaceChildren(element("p", { class: "note" }, "No document matches these filters."));
    return;
  }
  if (view.doc?.id !== entry.id) view.doc = loadDocument(entry);
  const { doc } = view;
  const assessments = doc.assessments.filter((each) => isJudgeShown(each.judge));
  view.rows = buildRows(doc, assessments);
  view.shown = 0;
  const sawExcerpts = assessments.some((each) => each.windows.some((window) => window.excerpt));
  const subtitle = `${systemAndMode(doc)} · ${doc.source_lang} → ${doc.target_lang}`;
  article.replaceChildren(
    element("h2", {}, element("bdi", {}, doc.doc), " ", element("small", {}, subtitle)),
    sawExcerpts ? element("p", { class: "note" }, "The judge saw this long document a part at a time.") : "",
    element("div", { class: "row heads" }, element("div", {}, "Source"), assessments.map((each) => judgeHead(doc, each.judge))),
  );
  showMoreRows();
  article.scrollTop = 0;
}

function judgeHead(doc, judge) {
  const { mqm } = scoreOf(doc, judge);
  const score = mqm === null ? "incomplete, no score" : `MQM ${shownScore(mqm)}`;
  return element("div", {}, element("bdi", {}, judge), " ", element("small", {}, score));
}

function showMoreRows() {
  byId("more-rows")?.remove();
  const next = view.rows.slice(view.shown, view.shown + ROWS_AT_ONCE);
  view.shown += next.length;
  byId("document").append(...next.map((row) => row.node = rowNode(row)));
  showWaivers();
  const left = view.rows.length - view.shown;
  if (left) byId("document").append(element("button", { id: "more-rows", class: "more", onclick: showMoreRows }, `Show more (${left} windows left)`));
}

function rowNode(row) {
  const { doc } = view;
  const { window } = row;
  const standing = (cell) => cell.errors.flatMap((error) => {
    const decision = decisionOn(cell.assessment.judge, doc.id, error.id);
    return decision?.action === "reject" ? [] : [{ ...error, severity: decision?.severity ?? error.severity, key: errorKey(cell, error) }];
  });
  const omitted = row.cells.flatMap(standing).filter((error) => error.start === null && Number.isInteger(error.source_start))
    .map((error) => ({ ...error, start: error.source_start, end: error.source_end }));
  const [firstSegment, endSegment] = window.source.map((edge) => firstWhere(doc.segments, (segment) => segment.source_start >= edge));
  const segments = doc.segments.slice(firstSegment, endSegment);
  return element("div", { class: "row" },
    element("div", { class: "source" },
      element("div", { class: "label" }, "Source"),
      passageNode(doc.source, window.source, doc.source_lang, omitted, segments),
      window.terms.length > 0 && element("div", { class: "terms" }, window.terms.map(termNode))),
    row.cells.map((cell) => {
      const target = passageNode(doc.translation, window.target, doc.target_lang, standing(cell), []);
      target.place = { row, cell };
      return element("div", { class: "target" },
        element("div", { class: "label" }, `Translation, judged by ${cell.assessment.judge}`),
        window.gap && element("p", { class: "gap" }, "Gap: no translation of this source was located."),
        target,
        [...cell.whyUnjudged].map((reason) => element("p", { class: "unjudged" }, `Not judged. ${reason}`)),
        cell.errors.map((error) => errorNode(row, cell, error)),
        element("button", { class: "add", onmousedown: (event) => event.preventDefault(), onclick: () => markMissed(target) }, "+ Missed error"));
    }));
}

function termNode({ source, approved, avoided, note }) {
  return element("span", { class: "term", title: note || undefined },
    element("bdi", {}, source), " → ", element("bdi", {}, approved.join(" | ")),
    avoided.length > 0 && [" ", element("s", { title: "Do not use" }, element("bdi", {}, avoided.join(" | ")))]);
}

// Where errors overlap, the worst one gives the colour.
function passageNode(text, [from, to], lang, errors, segments) {
  while (from < to && !text[from].trim()) from++;
  while (to > from && !text[to - 1].trim()) to--;
  const placed = errors.filter((error) => error.start !== null);
  const edges = [from, to, ...placed.flatMap((error) => [error.start, error.end]), ...segments.map((segment) => segment.source_start)];
  const cuts = [...new Set(edges)].filter((edge) => edge >= from && edge <= to).sort((a, b) => a - b);
  const node = element("div", { class: "passage", lang, dir: index.right_to_left.includes(lang) ? "rtl" : "ltr" }, cuts.slice(1).map((end, i) => {
    const start = cuts[i];
    const part = text.slice(start, end).join("");
    const covering = placed.filter((error) => error.start <= start && error.end >= end)
      .sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
    const labels = segments.filter((segment) => segment.source_start === start)
      .map((segment) => element("span", { class: "segment", "data-id": segment.id }));
    if (!covering.length) return [labels, part];
    const title = covering.map((error) => `${error.severity} ${readable(error.type)}: ${error.explanation}`).join("\n");
    const mark = element("mark", { class: covering[0].severity, title, onclick: () => getSelection().isCollapsed && select(covering[0].key) }, part);
    mark.keys = covering.map((error) => error.key);
    return [labels, mark];
  }));
  node.start = from;
  return node;
}

const errorKey = (cell, error) => `${cell.assessment.judge}\n${error.id}`;

function shortened(text) {
  const characters = Array.from(text);
  return characters.length > MAX_QUOTED_CHARACTERS ? `${characters.slice(0, MAX_QUOTED_CHARACTERS - 1).join("")}…` : text;
}

function errorNode(row, cell, error) {
  const decision = decisionOn(cell.assessment.judge, view.doc.id, error.id);
  const severity = decision?.severity ?? error.severity;
  const key = errorKey(cell, error);
  const act = (action, grade) => {
    const about = { judge: cell.assessment.judge, document: view.doc.id, error: error.id };
    if (!error.added) decide({ ...about, action: grade === error.severity ? "accept" : action, severity: grade === error.severity ? undefined : grade });
    else if (grade) decide({ ...decision, severity: grade });
    else if (action !== "accept") {
      decide({ ...about, action: "withdraw" });
      cell.errors = cell.errors.filter((each) => each !== error);
    }
    redraw(row, key);
  };
  const toggle = (action, label) => element("button", {
    "aria-pressed": decision?.action === action, onclick: () => act(decision?.action === action ? "withdraw" : action),
  }, label);
  const facts = [
    !error.added && error.category,
    error.segment && `segment ${error.segment}`,
    error.share < 1 && `in ${Math.round(error.share * 100)}% of samples`,
    error.added ? "added in review" : severity !== error.severity && `was ${error.severity}`,
  ];
  const quoted = error.start === null ? error.span : view.doc.translation.slice(error.start, error.end).join("");
  const node = element("div", { class: `error ${severity} ${decision?.action === "reject" ? "reject" : ""}`, tabindex: -1, onpointerdown: () => select(key, false) },
    element("div", { class: "head" },
      element("span", { class: "severity" }, severity), element("span", { class: "type" }, readable(error.type)),
      quoted && element("q", {}, element("bdi", {}, shortened(quoted))),
      element("small", {}, facts.filter(Boolean).join(" · "))),
    element("p", { class: "explanation", dir: "auto" }, error.explanation),
    error.waived && element("p", { class: "waived" }, index.waived_notice),
    error.doubt && element("p", { class: "doubt" }, `Doubted: ${error.doubt}.`),
    element("div", { class: "actions" },
      error.added ? element("button", { onclick: () => act("withdraw") }, "Remove") : [toggle("accept", "Accept"), toggle("reject", "Reject")],
      element("select", { "aria-label": "Severity", onchange: (event) => act("regrade", event.target.value) },
        SEVERITIES.map((each) => element("option", { selected: each === severity ? "" : undefined }, each)))));
  return Object.assign(node, { key, act });
}

function redraw(row, key) {
  const fresh = rowNode(row);
  row.node.replaceWith(fresh);
  row.node = fresh;
  showWaivers();
  select(key, false)?.focus({ preventScroll: true });
}

const errorNodes = () => [...byId("document").querySelectorAll(".error")];

// A decision on one error can lift the waiver of another, in any row.
function showWaivers() {
  const { doc } = view;
  const keys = new Set(doc.assessments.flatMap((assessment) => stillWaived(assessment, doc).map((error) => errorKey({ assessment }, error))));
  for (const notice of byId("document").querySelectorAll(".waived")) notice.hidden = !keys.has(notice.parentElement.key);
}

function select(key, move = true) {
  view.current = key;
  for (const mark of byId("document").querySelectorAll("mark")) mark.classList.toggle("current", mark.keys.includes(key));
  const node = errorNodes().filter((each) => each.classList.toggle("current", each.key === key))[0];
  if (node && move) {
    node.focus({ preventScroll: true });
    node.scrollIntoView({ block: "nearest" });
  }
  return node;
}

// The selected text of a translation, or with nothing selected an omission in `fallback`.
function markMissed(fallback) {
  const range = getSelection().isCollapsed ? null : getSelection().getRangeAt(0);
  const selected = range?.startContainer.parentElement.closest(".target .passage");
  const target = fallback ?? selected;
  if (!target) return;
  let [start, end, span] = [null, null, ""];
  if (selected === target) {
    const before = new Range();
    before.setStart(target, 0);
    before.setEnd(range.startContainer, range.startOffset);
    start = target.start + Array.from(before.toString()).length;
    end = Math.min(start + Array.from(range.toString()).length, target.start + Array.from(target.textContent).length);
    span = view.doc.translation.slice(start, end).join("");
    if (!span) [start, end] = [null, null];
  }
  byId("missed-span").textContent = span ? `“${span}”` : "No text is selected, so the error has no span, like an omission.";
  byId("missed-type").value = span ? "mistranslation" : "omission";
  // A typology of the user's own may have neither.
  if (!byId("missed-type").value) byId("missed-type").selectedIndex = 0;
  byId("missed-explanation").value = "";
  byId("missed-save").onclick = () => {
    const { row, cell } = target.place;
    const [choice] = byId("missed-type").selectedOptions;
    const type = choice.value;
    const category = choice.parentElement.label;
    const id = `add.${Date.now().toString(36)}`;
    const [sourceStart] = row.window.source;
    const window = cell === row.cells[0] ? row.window.number : windowAt(cell.assessment.windows, "source", sourceStart);
    const error = { window, start, end, span, category, type, severity: byId("missed-severity").value, explanation: byId("missed-explanation").value };
    decide({ ...error, judge: cell.assessment.judge, document: view.doc.id, error: id, action: "add" });
    cell.errors.push({ ...error, id, added: true });
    redraw(row, errorKey(cell, { id }));
  };
  byId("missed").showModal();
}
