// The list of documents, the filters, the address and the keys.
const LISTED_AT_ONCE = 200;
let matching = [];
let listed = 0;
const describe = (entry) => entry.mode === "default" ? entry.system : `${entry.system} · ${entry.mode}`;

function matches(entry, wanted, kinds) {
  if ((wanted.system && wanted.system !== entry.system) || (wanted.mode && wanted.mode !== entry.mode)) return false;
  if (wanted.name && !entry.doc.toLowerCase().includes(wanted.name.toLowerCase())) return false;
  return entry.verdicts.some((verdict, judge) => verdict
    && (!wanted.judge || wanted.judge === index.judges[judge])
    && (!kinds || verdict[1].some((kind) => kinds[kind]) || wanted.reviewed.has(entry.id)));
}

function applyFilters() {
  const wanted = Object.fromEntries(["system", "mode", "judge", "name"].map((name) => [name, filter(name)]));
  wanted.reviewed = new Set(allDecisions().filter((each) => each.severity && passes(each.severity, each.type, false)).map((each) => each.document));
  const kinds = filtersErrors() && index.types.flatMap((type) => SEVERITIES.flatMap((severity) => [false, true].map((doubted) => passes(severity, type, doubted))));
  matching = entries.filter((entry) => matches(entry, wanted, kinds));
  byId("count").textContent = `${matching.length.toLocaleString("en")} of ${entries.length.toLocaleString("en")} documents`;
  byId("list").replaceChildren();
  listed = 0;
  listMore();
}

function listMore() {
  byId("more-documents")?.remove();
  const next = matching.slice(listed, listed + LISTED_AT_ONCE);
  listed += next.length;
  const scores = (entry) => entry.verdicts.filter((verdict, judge) => verdict && (!filter("judge") || filter("judge") === index.judges[judge]))
    .map(([score]) => score === null ? "–" : +score.toFixed(1)).join(" / ");
  byId("list").append(...next.map((entry) => element("li", {}, element("a", { href: `#document-${entry.number}`, id: `entry-${entry.number}` },
    element("span", {}, element("bdi", {}, entry.doc), element("small", {}, describe(entry))),
    element("span", { class: "number", title: "MQM" }, scores(entry))))));
  if (listed < matching.length) byId("list").append(element("li", { id: "more-documents" }, element("button", { class: "more", onclick: listMore }, "Show more")));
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

const choices = {
  system: entries.map((entry) => entry.system), mode: entries.map((entry) => entry.mode), judge: index.judges,
  severity: SEVERITIES, type: [...index.types].sort(), doubt: ["doubted", "not doubted"],
};
for (const [name, values] of Object.entries(choices)) {
  const distinct = [...new Set(values)];
  byId(`filter-${name}`).append(...distinct.map((value) => element("option", { value }, name === "type" ? readable(value) : value)));
  byId(`filter-${name}`).parentElement.hidden = name === "mode" && distinct.length < 2;
}
byId("missed-type").append(...Object.entries(index.typology).map(([label, types]) =>
  element("optgroup", { label }, types.map((value) => element("option", { value }, readable(value))))));
byId("filters").addEventListener("input", () => { applyFilters(); route(); });
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("download").addEventListener("click", download);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
readOwn();
showDecisionCount();
applyFilters();
route();
