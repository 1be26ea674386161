// The view, the filters and the place are in the address, so that they survive a reload and can be linked to.
const FILTERS = ["search", "show", "severity", "type", "doubt", "system", "mode", "direction", "judge"];
const PLACE = ["document", "row", "judged-by", "error", "window"];
const VIEWS = ["overview", "documents", "audit"];
const state = {};

function readAddress() {
  const [view, query] = location.hash.slice(1).split("?");
  const given = new URLSearchParams(query);
  state.view = view === "documents" || (view === "audit" && index.audit) ? view : "overview";
  if (hidesJudge) state.view = "audit";
  for (const name of [...FILTERS, "sort", ...PLACE]) state[name] = given.get(name) ?? "";
}

function addressOf({ view, ...values }) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value !== "")).toString();
  return query ? `#${view}?${query}` : `#${view}`;
}

// These have no filters, so that none can hide what they point at.
const documentsAddress = (values) => addressOf({ view: "documents", ...values });
const rowAddress = (row) => documentsAddress({ document: row.doc.entry.id, row: row.number });
const errorAddress = (subject) =>
  documentsAddress({ document: subject.document, "judged-by": subject.judge, error: subject.error });

const NO_PLACE = Object.fromEntries(PLACE.map((name) => [name, ""]));
const entryAddress = (entry) => addressOf({ ...state, ...NO_PLACE, document: entry.id });

function showViewLinks() {
  for (const view of VIEWS) {
    byId(`to-${view}`).href = addressOf({ ...state, view });
    byId(`to-${view}`).ariaCurrent = view === state.view ? "page" : null;
  }
}

// Note a change that the page already shows.
function remember(changes) {
  Object.assign(state, changes);
  history.replaceState(null, "", addressOf(state));
  showViewLinks();
}

function goTo(address) {
  history.pushState(null, "", address);
  route();
}
