// The form that sets the filters and the order.
// A search reads every document, so it waits for a pause in typing.
const TYPING_PAUSE_MS = 200;
const CHOICES = [...FILTERS, "sort"];
const controlOf = (name) => byId(`filter-${name}`);

// A filter that has only one value to choose is hidden.
function offerChoices(name, values, labelOf = (value) => value) {
  const choices = distinct(values);
  controlOf(name).append(...choices.map((value) => element("option", { value }, labelOf(value))));
  controlOf(name).parentElement.hidden = choices.length < 2;
}

function applyChoices() {
  const chosen = Object.fromEntries(CHOICES.map((name) => [name, controlOf(name).value]));
  // The open document stays open if it still matches, but a new order is read from its top.
  const isSameOrder = chosen.sort === state.sort;
  const entry = entriesById.get(state.document);
  Object.assign(state, chosen);
  const staysOpen = isSameOrder && entry && passesFilters(entry);
  remember({ ...NO_PLACE, document: staysOpen ? entry.id : "" });
  route();
}

function showChoices() {
  for (const name of CHOICES) {
    if (controlOf(name).value !== state[name]) controlOf(name).value = state[name];
  }
  const isFiltered = FILTERS.some((name) => state[name]);
  byId("clear-filters").hidden = !isFiltered;
  byId("filters-summary").textContent = isFiltered
    ? "Search, filters and order (some are set)"
    : "Search, filters and order";
}

function clearFilters() {
  for (const name of FILTERS) controlOf(name).value = "";
  applyChoices();
}

function setUpFilters() {
  const addedTypes = [...latestDecisions.keys()]
    .flatMap(decisionsOn)
    .filter(isAdded)
    .map((decision) => decision.type);
  offerChoices(
    "system",
    entries.map((entry) => entry.system),
  );
  offerChoices(
    "mode",
    entries.map((entry) => entry.mode),
  );
  offerChoices("direction", Object.keys(index.direction_names), (direction) => index.direction_names[direction]);
  offerChoices("judge", index.judges);
  offerChoices("severity", SEVERITIES);
  offerChoices("type", [...errorKinds.map((kind) => kind.type), ...addedTypes].sort(), readable);
  let typing;
  byId("filters").addEventListener("input", (event) => {
    clearTimeout(typing);
    if (event.target === controlOf("search")) typing = setTimeout(applyChoices, TYPING_PAUSE_MS);
    else applyChoices();
  });
  byId("filters").addEventListener("submit", (event) => event.preventDefault());
  byId("clear-filters").addEventListener("click", clearFilters);
  // On a phone the form would fill the screen.
  byId("filter-panel").open = getComputedStyle(byId("filters-summary")).display === "none";
}
