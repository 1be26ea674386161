// Find and make the page's elements. Only a template's own markup is parsed, so no value can become markup.
import { remembered } from "page/lists.js";

const LAYOUT_SPACE = /(?<=>)\n\s*|\n\s*(?=<)/g;
const HOLE = /\{(\d+)\}/g;
const ONE_HOLE = /^\{(\d+)\}$/;

export const byId = (id) => document.getElementById(id);
export const onClick = (id, listener) => byId(id).addEventListener("click", () => listener());

// Children are nodes and texts, which can be nested in arrays. Those that are false or empty are skipped.
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child) node.append(child);
  }
  return node;
}

export function fillOrHide(id, children) {
  fill(byId(id), children).hidden = !children;
}

// html`<a class="x ${kind}" onclick=${listener} .row=${row}>${children}</a>` makes the element, or an array of several.
// A name with a dot sets a property. An attribute whose value is false or missing is left out.
export function html(strings, ...values) {
  const nodes = buildersOf(strings).map((build) => build(values));
  return nodes.length === 1 ? nodes[0] : nodes;
}

const buildersOf = remembered((strings) => {
  const markup = strings.reduce((before, string, place) => {
    const isInTag = before.lastIndexOf("<") > before.lastIndexOf(">");
    return before + (isInTag ? `{${place - 1}}` : `<!--${place - 1}-->`) + string;
  });
  const template = document.createElement("template");
  template.innerHTML = markup.replace(LAYOUT_SPACE, "");
  return [...template.content.childNodes].map(builderOf);
});

// A function that makes a node of a template anew, with values in its holes.
function builderOf(model) {
  if (model instanceof Comment) return (values) => values[model.data];
  if (model instanceof Text) return () => model.data;
  const setters = [...model.attributes].map(setterOf);
  const builders = [...model.childNodes].map(builderOf);
  return (values) => {
    const node = document.createElement(model.localName);
    for (const set of setters) set(node, values);
    const children = builders.map((build) => build(values));
    return fill(node, children);
  };
}

function setterOf({ name, value: written }) {
  const hole = ONE_HOLE.exec(written)?.[1];
  return (node, values) => {
    const value = hole ? values[hole] : written.replace(HOLE, (_, place) => values[place]);
    if (name.startsWith(".")) node[name.slice(1)] = value;
    else if (name.startsWith("on")) node.addEventListener(name.slice("on".length), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  };
}

// A name from the user's files, which must not reorder the words around it.
export const isolated = (text) => html`<bdi>${text}</bdi>`;
// An id or a path, which breaks after its punctuation.
export const breakable = (text) => isolated(text.split(/(?<=[._/])/).map((part) => html`${part}<wbr>`));
export const note = (...children) => html`<p class="note">${children}</p>`;
export const option = (value, label = value) => html`<option value=${value}>${label}</option>`;
export const joined = (items, separator = " · ") => items.filter(Boolean).map((item, n) => [n > 0 && separator, item]);

// `columns` has each one's title and class, and a row has a cell for each.
export function table(columns, rows) {
  const rowNode = (cells) => html`<tr>${cells.map((cell, n) => html`<td class=${columns[n][1]}>${cell}</td>`)}</tr>`;
  const heads = columns.map(([title, kind]) => html`<th scope="col" class=${kind}>${title}</th>`);
  return html`<div class="scroll"><table><thead><tr>${heads}</tr></thead><tbody>${rows.map(rowNode)}</tbody></table></div>`;
}

export const columnsOf = (kind, ...titles) => titles.map((title) => [title, kind]);

// The address holds the view, so a place in it cannot be a link's target.
export const jumpTo = (id, label) =>
  html`<button type="button" class="as-link" onclick=${() => byId(id).scrollIntoView()}>${label}</button>`;

// The elements of the view that is shown.
export const inView = (selector) => [...document.querySelectorAll(`main:not([hidden]) ${selector}`)];

// For screen readers, and for a key that did nothing.
export function announce(message) {
  for (const node of inView(".announcement")) node.textContent = message;
}

// A listener that waits until its events pause.
export function afterPause(milliseconds, listener) {
  let waiting;
  return () => {
    clearTimeout(waiting);
    waiting = setTimeout(listener, milliseconds);
  };
}
