// The list of documents, the filters, the address and the keys.
// Listing more at once would make a large run slow to open and to filter.
const LISTED_AT_ONCE = 200;
let matching = [];
let listed = 0;
const hasSeveralDirections = Object.keys(index.direction_names).length > 1;

function matches(entry, wanted) {
  for (const name of ["system", "mode", "direction"]) {
    if (wanted[name] && wanted[name] !== entry[name]) return false;
  }
  if (!entry.doc.toLowerCase().includes(wanted.name)) return false;
  const scores = wanted.judges.map((judge) => scoreOf(entry, judge)).filter(Boolean);
  if (!scores.length) return false;
  if (!wanted.kinds || wanted.reviewedDocuments.has(entry.id)) return true;
  return scores.some((score) => score.kinds.some((kind) => wanted.kinds[kind]));
}

function applyFilters() {
  // The index does not know the errors that a reviewer regraded or added.
  const gradings = allDecisions().filter((each) => each.severity && passesFilters(each.severity, each.type, false));
  const wanted = {
    system: filter("system"),
    mode: filter("mode"),
    direction: filter("direction"),
    name: filter("name").toLowerCase(),
    judges: index.judges.filter(isJudgeShown),
    kinds: filtersErrors() ? errorKinds.map((kind) => passesFilters(kind.severity, kind.type, kind.doubted)) : null,
    reviewedDocuments: new Set(gradings.map((each) => each.document)),
  };
  matching = entries.filter((entry) => matches(entry, wanted));
  byId("count").textContent = `${matching.length.toLocaleString("en")} of ${entries.length.toLocaleString("en")} documents`;
  byId("list").replaceChildren();
  listed = 0;
  listMore();
}

function entryNode(entry, judges) {
  const scores = judges.map((judge) => scoreOf(entry, judge)).filter(Boolean);
  const shownScores = scores.map((score) => score.mqm === null ? "–" : shownScore(score.mqm));
  const direction = hasSeveralDirections && element("span", { class: "note" }, ` ${index.direction_names[entry.direction]}`);
  return element("li", {},
    element("a", { href: `#document-${entry.number}`, id: `entry-${entry.number}` },
      element("span", {}, element("bdi", {}, entry.doc), direction, element("small", {}, systemAndMode(entry))),
      element("span", { class: "number", title: "MQM" }, shownScores.join(" / "))));
}

function listMore() {
  byId("more-documents")?.remove();
  const next = matching.slice(listed, listed + LISTED_AT_ONCE);
  listed += next.length;
  const judges = index.judges.filter(isJudgeShown);
  byId("list").append(...next.map((entry) => entryNode(entry, judges)));
  if (listed < matching.length) {
    byId("list").append(element("li", { id: "more-documents" }, element("button", { class: "more", onclick: listMore }, "Show more")));
  }
}

function route() {
  const open = location.hash.startsWith("#document");
  for (const [name, shown] of [["overview", !open], ["documents", open]]) {
    byId(name).hidden = !shown;
    byId(`to-${name}`).ariaCurrent = shown ? "page" : null;
  }
  if (!open) return;
  const asked = entries[Number(location.hash.split("-")[1])];
  const entry = matching.includes(asked) ? asked : matching[0];
  showDocument(entry);
  byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!entry) return;
  if (matching.indexOf(entry) === listed) listMore();
  byId(`entry-${entry.number}`)?.setAttribute("aria-current", "true");
  byId(`entry-${entry.number}`)?.scrollIntoView({ block: "nearest" });
}

function stepDocument(step) {
  const next = matching[matching.findIndex((entry) => entry.number === view.doc?.number) + step];
  if (!next) return false;
  history.pushState(null, "", `#document-${next.number}`);
  route();
  return true;
}

function stepError(step) {
  const position = () => errorNodes().findIndex((node) => node.key === view.current);
  while (step > 0 && position() === errorNodes().length - 1 && view.shown < view.rows.length) showMoreRows();
  const next = errorNodes()[position() + step];
  if (next) select(next.key);
  else if (stepDocument(step) && errorNodes().length) select(errorNodes().at(step > 0 ? 0 : -1).key);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("documents").hidden || event.target.closest("input, select, dialog")) return;
  const act = (...decision) => errorNodes().find((node) => node.key === view.current)?.act(...decision);
  const action = {
    j: () => stepError(1), k: () => stepError(-1), n: () => stepDocument(1), p: () => stepDocument(-1),
    a: () => act("accept"), r: () => act("reject"), u: () => act("withdraw"), m: () => markMissed(),
    1: () => act("regrade", "minor"), 2: () => act("regrade", "major"), 3: () => act("regrade", "critical"),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

// Returns how many different values there are.
function fillFilter(name, values, labelOf = (value) => value) {
  const distinct = [...new Set(values)];
  byId(`filter-${name}`).append(...distinct.map((value) => element("option", { value }, labelOf(value))));
  return distinct.length;
}

function fillChoices() {
  fillFilter("system", entries.map((entry) => entry.system));
  const modes = fillFilter("mode", entries.map((entry) => entry.mode));
  fillFilter("direction", Object.keys(index.direction_names), (direction) => index.direction_names[direction]);
  fillFilter("judge", index.judges);
  fillFilter("severity", SEVERITIES);
  fillFilter("type", errorKinds.map((kind) => kind.type).sort(), readable);
  fillFilter("doubt", ["doubted", "not doubted"]);
  byId("filter-mode").parentElement.hidden = modes < 2;
  byId("filter-direction").parentElement.hidden = !hasSeveralDirections;
  for (const [category, types] of Object.entries(index.typology)) {
    const options = types.map((type) => element("option", { value: type }, readable(type)));
    byId("missed-type").append(element("optgroup", { label: category }, options));
  }
}

fillChoices();
byId("filters").addEventListener("input", () => { applyFilters(); route(); });
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("download").addEventListener("click", downloadReview);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
readBrowserDecisions();
showDecisionCount();
applyFilters();
route();
