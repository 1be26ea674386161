// Find and make the page's elements.
const byId = (id) => document.getElementById(id);

// Text is only ever added as text nodes. Children can be nested in arrays, and those that are false or empty are skipped.
function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice("on".length), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}
