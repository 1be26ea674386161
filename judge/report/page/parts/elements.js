// Find and make the page's elements. Text is only ever added as text nodes.
const byId = (id) => document.getElementById(id);

// Children can be nested in arrays, and those that are false or empty are skipped.
function fill(node, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child) fragment.append(child);
  }
  node.replaceChildren(fragment);
  return node;
}

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice("on".length), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return children.length ? fill(node, children) : node;
}

// A name from the user's files, which must not reorder the words around it.
const isolated = (text) => element("bdi", {}, text);
const note = (...children) => element("p", { class: "note" }, children);
const link = (href, ...children) => element("a", { href }, children);
const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", onclick, ...attributes }, label);
// The address holds the view, so a place in it cannot be a link's target.
const jumpTo = (id, label) => button(label, () => byId(id).scrollIntoView({ block: "start" }), { class: "as-link" });
const tag = (label, kind = "") => element("span", { class: `tag ${kind}` }, label);
const joined = (items, separator = " · ") =>
  items.filter(Boolean).map((item, place) => (place ? [separator, item] : [item]));

// A column has a `title`, a `cell` function of a row, and a `kind`: "text" or "number".
// A phone omits the columns whose kind also has "detail".
function table(columns, rows, rowClass = () => undefined) {
  const shown = columns.filter(Boolean);
  const head = shown.map((column) =>
    element("th", { scope: "col", class: column.kind, title: column.hint }, column.title),
  );
  const body = rows.map((row) => {
    const cells = shown.map((column) => element("td", { class: column.kind }, column.cell(row)));
    return element("tr", { class: rowClass(row) }, cells);
  });
  const grid = element("table", {}, element("thead", {}, element("tr", {}, head)), element("tbody", {}, body));
  return element("div", { class: "scroll" }, grid);
}

// For screen readers, and for a key that did nothing.
function announce(message) {
  byId(state.view === "audit" ? "audit-announcement" : "announcement").textContent = message;
}
