// The list of documents.
// Listing more at once would make a large run slow to open and to filter.
const LISTED_AT_ONCE = 200;
const list = { entries: [], matching: 0, drawn: 0, choices: null };

function entryNode(entry) {
  const scores = shownScores(entry);
  const undecided = sum(scores.map((score) => score.errors - decidedCount(score)));
  const direction =
    hasSeveralDirections && element("span", { class: "note" }, ` ${index.direction_names[entry.direction]}`);
  const progress = scores.some(decidedCount) && (undecided ? `${undecided} undecided` : "all decided");
  const facts = joined([!isOneDelivery && isolated(systemAndMode(entry)), progress]);
  const title = `MQM by ${scores.map((score) => score.judge).join(" / ")}`;
  const warning = isUnjudged(entry) && tag("not fully judged", "incomplete");
  const name = element("span", {}, isolated(entry.doc), direction, element("small", {}, facts), warning);
  const mqm = element("span", { class: "number", title }, judgesScores(scores));
  const current = entry.id === state.document ? "true" : undefined;
  return element("li", {}, element("a", { href: entryAddress(entry), "aria-current": current }, name, mqm));
}

function drawList() {
  const items = list.entries.slice(0, list.drawn).map(entryNode);
  const divider = element("li", { class: "divider" }, "Not fully judged, so listed whatever the filters");
  if (list.matching < items.length) items.splice(list.matching, 0, divider);
  const listMore = () => {
    list.drawn += LISTED_AT_ONCE;
    drawList();
  };
  const more = list.drawn < list.entries.length && element("li", {}, button("Show more", listMore, { class: "more" }));
  fill(byId("list"), items, more);
  byId("count").textContent = `${fixed(list.matching, 0)} of ${counted(entries.length, "document")}`;
  byId("list-stage").textContent = `MQM ${reviewStage()}`;
}

// The list stays as it is while the choices do, so that no document moves or vanishes under a reviewer's decisions.
function updateList() {
  const choices = JSON.stringify(CHOICES.map((name) => state[name]));
  if (choices === list.choices) return;
  const { matching, unjudged } = filteredEntries();
  Object.assign(list, {
    entries: [...matching, ...unjudged],
    matching: matching.length,
    drawn: LISTED_AT_ONCE,
    choices,
  });
}

function showInList(entry) {
  list.drawn = Math.max(list.drawn, list.entries.indexOf(entry) + 1);
  drawList();
  byId("list").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}
