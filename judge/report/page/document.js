// One document: a row for each window, with the source and a column for each judge.
const ROWS_AT_ONCE = 150;
const view = { doc: null, rows: [], shown: 0, judges: [], current: null };
const filter = (name) => byId(`filter-${name}`).value;
const filtersErrors = () => Boolean(filter("severity") || filter("type") || filter("doubt"));
const readable = (type) => type.replaceAll("_", " ");

function passes(severity, type, doubted) {
  return (!filter("severity") || filter("severity") === severity)
    && (!filter("type") || filter("type") === type)
    && (!filter("doubt") || (filter("doubt") === "doubted") === doubted);
}

// Judges can have other windows, so every judge's errors are sorted into the first one's.
function buildRows(doc, judges) {
  const windows = judges[0].windows;
  const rows = windows.map((window) => ({ window, cells: judges.map((judge) => ({ judge, errors: [], states: new Set() })) }));
  const rowAt = (side, offset) => Math.min(firstWhere(windows, (each) => each[side][1] > offset), rows.length - 1);
  const added = allDecisions().filter((each) => each.action === "add" && each.document === doc.id && stillFits(each, doc));
  judges.forEach((judge, column) => {
    const home = (window) => column === 0 ? window.number : window.gap ? rowAt("source", window.source[0]) : rowAt("target", window.target[0]);
    for (const window of judge.windows) if (window.state) rows[home(window)].cells[column].states.add(window.state);
    const missed = added.filter((each) => each.judge === judge.name)
      .map((each) => ({ ...each, id: each.error, added: true }));
    for (const error of [...judge.errors, ...missed]) {
      const row = error.start === null ? home(judge.windows[error.window] ?? windows[0]) : rowAt("target", error.start);
      const severity = decisionOn(judge.name, doc.id, error.id)?.severity ?? error.severity;
      if ([severity, error.severity].some((each) => passes(each, error.type, Boolean(error.doubt)))) rows[row].cells[column].errors.push(error);
    }
  });
  return filtersErrors() ? rows.filter((row) => row.cells.some((cell) => cell.errors.length || cell.states.size)) : rows;
}

function showDocument(entry) {
  const article = byId("document");
  view.current = null;
  if (!entry) {
    view.doc = null;
    return article.replaceChildren(element("p", { class: "note" }, "No document matches these filters."));
  }
  const doc = view.doc = view.doc?.id === entry.id ? view.doc : load(entry);
  view.judges = doc.judges.filter((judge) => !filter("judge") || filter("judge") === judge.name);
  view.rows = buildRows(doc, view.judges);
  view.shown = 0;
  const score = (judge) => doc.verdicts[index.judges.indexOf(judge.name)][0];
  const excerpt = view.judges.some((judge) => judge.windows.some((window) => window.excerpt));
  article.replaceChildren(
    element("h2", {}, element("bdi", {}, doc.doc), " ", element("small", {}, `${describe(doc)} · ${doc.sourceLang} → ${doc.targetLang}`)),
    excerpt ? element("p", { class: "note" }, "The judge saw this long document a part at a time.") : "",
    element("div", { class: "row heads" }, element("div", {}, "Source"), view.judges.map((judge) =>
      element("div", {}, element("bdi", {}, judge.name), " ", element("small", {}, score(judge) === null ? "incomplete, no score" : `MQM ${+score(judge).toFixed(1)}`)))),
  );
  showMoreRows();
  article.scrollTop = 0;
}

function showMoreRows() {
  byId("more-rows")?.remove();
  const next = view.rows.slice(view.shown, view.shown + ROWS_AT_ONCE);
  view.shown += next.length;
  byId("document").append(...next.map((row) => row.node = rowNode(row)));
  const left = view.rows.length - view.shown;
  if (left) byId("document").append(element("button", { id: "more-rows", class: "more", onclick: showMoreRows }, `Show more (${left} windows left)`));
}

function rowNode(row) {
  const { doc } = view;
  const { window } = row;
  const standing = (cell) => cell.errors.flatMap((error) => {
    const decision = decisionOn(cell.judge.name, doc.id, error.id);
    return decision?.action === "reject" ? [] : [{ ...error, severity: decision?.severity ?? error.severity, key: errorKey(cell, error) }];
  });
  const omitted = row.cells.flatMap(standing).filter((error) => error.start === null && Number.isInteger(error.sourceStart))
    .map((error) => ({ ...error, start: error.sourceStart, end: error.sourceEnd }));
  const first = firstWhere(doc.segments, ([, start]) => start >= window.source[0]);
  const segments = doc.segments.slice(first, firstWhere(doc.segments, ([, start]) => start >= window.source[1]));
  return element("div", { class: "row" },
    element("div", { class: "source" },
      element("div", { class: "label" }, "Source"),
      passage(doc.source, window.source, doc.sourceLang, omitted, segments),
      window.terms.length > 0 && element("div", { class: "terms" }, window.terms.map(termNode))),
    row.cells.map((cell) => {
      const target = passage(doc.translation, window.target, doc.targetLang, standing(cell), []);
      target.place = { row, cell };
      return element("div", { class: "target" },
        element("div", { class: "label" }, `Translation, judged by ${cell.judge.name}`),
        window.gap && element("p", { class: "gap" }, "Gap: no translation of this source was located."),
        target,
        [...cell.states].map((state) => element("p", { class: "unjudged" }, `Not judged. ${state}`)),
        cell.errors.map((error) => errorNode(row, cell, error)),
        element("button", { class: "add", onmousedown: (event) => event.preventDefault(), onclick: () => markMissed(target) }, "+ Missed error"));
    }));
}

function termNode([source, approved, avoided, note]) {
  return element("span", { class: "term", title: note || undefined },
    element("bdi", {}, source), " → ", element("bdi", {}, approved.join(" | ")),
    avoided.length > 0 && [" ", element("s", { title: "Do not use" }, element("bdi", {}, avoided.join(" | ")))]);
}

// Where errors overlap, the worst one gives the colour.
function passage(text, [from, to], lang, errors, segments) {
  while (from < to && !text[from].trim()) from++;
  while (to > from && !text[to - 1].trim()) to--;
  const placed = errors.filter((error) => error.start !== null);
  const edges = [from, to, ...placed.flatMap((error) => [error.start, error.end]), ...segments.map(([, start]) => start)];
  const cuts = [...new Set(edges)].filter((edge) => edge >= from && edge <= to).sort((a, b) => a - b);
  const node = element("div", { class: "passage", lang, dir: index.rightToLeft.includes(lang) ? "rtl" : "ltr" }, cuts.slice(1).map((end, i) => {
    const start = cuts[i];
    const part = text.slice(start, end).join("");
    const over = placed.filter((error) => error.start <= start && error.end >= end)
      .sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
    const labels = segments.filter(([, at]) => at === start).map(([id]) => element("span", { class: "segment", "data-id": id }));
    if (!over.length) return [labels, part];
    const title = over.map((error) => `${error.severity} ${readable(error.type)}: ${error.explanation}`).join("\n");
    const mark = element("mark", { class: over[0].severity, title, onclick: () => getSelection().isCollapsed && select(over[0].key) }, part);
    mark.keys = over.map((error) => error.key);
    return [labels, mark];
  }));
  node.start = from;
  return node;
}

const errorKey = (cell, error) => `${cell.judge.name}\n${error.id}`;

function errorNode(row, cell, error) {
  const decision = decisionOn(cell.judge.name, view.doc.id, error.id);
  const severity = decision?.severity ?? error.severity;
  const key = errorKey(cell, error);
  const act = (action, grade) => {
    const about = { judge: cell.judge.name, document: view.doc.id, error: error.id };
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
    error.segment && `segment ${error.segment}`,
    error.share < 1 && `in ${Math.round(error.share * 100)}% of samples`,
    error.added ? "added in review" : severity !== error.severity && `was ${error.severity}`,
  ];
  const quoted = error.start === null ? error.span : view.doc.translation.slice(error.start, error.end).join("");
  const node = element("div", { class: `error ${severity} ${decision?.action === "reject" ? "reject" : ""}`, tabindex: -1, onpointerdown: () => select(key, false) },
    element("div", { class: "head" },
      element("span", { class: "severity" }, severity), element("span", { class: "type" }, readable(error.type)),
      quoted && element("q", {}, element("bdi", {}, Array.from(quoted).length > 40 ? `${Array.from(quoted).slice(0, 38).join("")}…` : quoted)),
      element("small", {}, facts.filter(Boolean).join(" · "))),
    element("p", { class: "explanation", dir: "auto" }, error.explanation),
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
  select(key, false)?.focus({ preventScroll: true });
}

const errorNodes = () => [...byId("document").querySelectorAll(".error")];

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
  byId("missed-explanation").value = "";
  byId("missed-save").onclick = () => {
    const { row, cell } = target.place;
    const type = byId("missed-type").value;
    const category = Object.keys(index.typology).find((each) => index.typology[each].includes(type));
    const id = `add.${Date.now().toString(36)}`;
    const windows = cell.judge.windows;
    const window = cell === row.cells[0] ? row.window.number : Math.min(firstWhere(windows, (each) => each.source[1] > row.window.source[0]), windows.length - 1);
    const error = { window, start, end, span, category, type, severity: byId("missed-severity").value, explanation: byId("missed-explanation").value };
    decide({ ...error, judge: cell.judge.name, document: view.doc.id, error: id, action: "add" });
    cell.errors.push({ ...error, id, added: true });
    redraw(row, errorKey(cell, { id }));
  };
  byId("missed").showModal();
}
