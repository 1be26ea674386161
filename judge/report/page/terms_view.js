// Which terms fail, and for one term its places in every system's translations. All of it is before review.
import { documentsAddress, errorAddress, goTo, state, termsAddress } from "page/address.js";
import { byId, columnsOf, fill, html, isolated, joined, note, option, table } from "page/dom.js";
import { severityTag } from "page/errors.js";
import { distinct, largestFirst } from "page/lists.js";
import { assessmentOf, entriesById, index, rowsOfWindow, scoreAbout, storedAt } from "page/run.js";
import { covers } from "page/texts.js";
import { counted, directionOf, documentName, explanationNode, fixed, judgeName } from "page/wording.js";
import { modeName, shownScore, systemAndMode, systemName } from "page/wording.js";

// More would make a large run slow to show.
const MOST_ROWS = 300;
const MOST_PLACES = 100;
const SCORE_FIELDS = ["judge", "system", "mode", "occurrences", "approved", "errors", "penalty", "written"];
const MODES = index.names.mode.map(([mode]) => mode);
const SYSTEMS = distinct(index.entries.map((entry) => entry.system));

const chosenJudge = () => state.judge || index.judges.at(-1);
const chosenMode = () => state.mode || MODES[0];
const here = (changes) => termsAddress({ judge: state.judge, mode: state.mode, system: state.system, ...changes });
const addressOf = ({ term, direction }) => here({ term, direction });
const sum = (scores, name) => scores.reduce((total, score) => total + score[name], 0);
const gravity = (scores) => sum(scores, "penalty") + 1 - sum(scores, "approved") / (sum(scores, "occurrences") || 1);

function scoresOf(term) {
  const scores = term.scores.map((row) => Object.fromEntries(SCORE_FIELDS.map((name, place) => [name, row[place]])));
  return scores.filter(({ judge, mode }) => judge === chosenJudge() && mode === chosenMode());
}

function choice(name, label, values, nameOf, chosen, term) {
  const choose = (event) => goTo(here({ term: term?.term, direction: term?.direction, [name]: event.target.value }));
  const select = html`<select name=${name} onchange=${choose}>${values.map((each) => option(each, nameOf(each)))}</select>`;
  select.value = chosen;
  return values.filter(Boolean).length > 1 && html`<label>${label} ${select}</label>`;
}

function choices(term) {
  const systemOrAll = (system) => (system ? systemName(system) : "All");
  return html`<p class="term-choices">${[
    !term && choice("system", "System", ["", ...SYSTEMS], systemOrAll, state.system),
    choice("mode", "Mode", MODES, modeName, chosenMode(), term),
    choice("judge", "Judge", index.judges, judgeName, chosenJudge(), term),
  ]}</p>`;
}

function termTable(heads, rows) {
  const numbers = columnsOf("number", "Occurrences", "As approved", "Errors", "Penalty");
  return table([...columnsOf("text", ...heads), ...numbers, ["Written instead", "text"]], rows);
}

function row(cells, scores) {
  const numbers = ["occurrences", "approved", "errors", "penalty"].map((name) => shownScore(sum(scores, name)));
  const written = largestFirst(scores, (score) => score.errors).flatMap((score) => score.written);
  return [...cells, ...numbers, joined(distinct(written).slice(0, 3).map(isolated))];
}

function termLink(term) {
  const direction = Object.keys(index.directions).length > 1 && index.directions[term.direction];
  return [
    html`<a href=${addressOf(term)}>${isolated(term.term)}</a>`,
    direction && html` <span class="note">${direction}</span>`,
    term.doubt && html` <span class="tag" title=${term.doubt}>check the entry</span>`,
  ];
}

const renderingsOf = (term) => joined(term.renderings.map(isolated));

// Worst first, each with the scores of one system or of all.
function ranked(scored, system) {
  const own = scored.map(([term, scores]) => [term, scores.filter((score) => !system || score.system === system)]);
  const present = own.filter(([, scores]) => scores.length);
  return largestFirst(present, ([, scores]) => gravity(scores));
}

const termRows = (some) =>
  some.slice(0, MOST_ROWS).map(([term, scores]) => row([termLink(term), renderingsOf(term)], scores));

function mostMissed(scored) {
  const rows = SYSTEMS.flatMap((system) => {
    const [term, scores] = ranked(scored, system)[0] ?? [];
    return term && gravity(scores) > 0 ? [row([isolated(systemName(system)), termLink(term)], scores)] : [];
  });
  if (rows.length < 2) return null;
  const heading = html`<h2>Each system's most-missed term</h2>`;
  return html`<section id="most-missed" class="card">${heading}${termTable(["System", "Term"], rows)}</section>`;
}

function doubtful(scored) {
  const doubted = scored.filter(([term]) => term.doubt);
  if (!doubted.length) return null;
  return html`
    <section id="doubtful-entries" class="card"><details>
      <summary>Entries to check: ${fixed(doubted.length)}</summary>
      ${note("The reference or nearly every system departs from these, so the glossary is the likely fault.")}
      ${termTable(["Term", "Approved"], termRows(largestFirst(doubted, ([, scores]) => sum(scores, "occurrences"))))}
    </details></section>`;
}

function allTerms(terms) {
  const scored = terms.map((term) => [term, scoresOf(term)]);
  const listed = ranked(scored, state.system);
  const cut = listed.length > MOST_ROWS && `These are the worst ${MOST_ROWS}. term_scores.csv has all.`;
  return [
    choices(),
    !state.system && mostMissed(scored),
    doubtful(scored),
    html`
      <section id="all-terms" class="card">
        <h2>${counted(listed.length, "term")}, worst first</h2>
        ${termTable(["Term", "Approved"], termRows(listed))}
        ${note(joined(["Errors are the judge's terminology errors, before review.", cut], " "))}
      </section>`,
  ];
}

// `marks` are spans with a class. One that starts inside another is left out.
function marked(text, whole, marks) {
  const parts = [];
  let at = whole[0];
  for (const [span, kind] of marks.toSorted(([one], [other]) => one[0] - other[0])) {
    if (!covers([at, whole[1]], span)) continue;
    parts.push(text.slice([at, span[0]]), html`<mark class=${kind}>${text.slice(span)}</mark>`);
    at = span[1];
  }
  return html`<span lang=${text.lang} dir=${directionOf(text.lang)}>${[parts, text.slice([at, whole[1]])]}</span>`;
}

function placeNode([document, judge, number, spans, ids]) {
  const assessment = assessmentOf(scoreAbout({ document, judge }));
  const { doc } = assessment;
  const window = assessment.windows[number];
  const errors = assessment.errors.filter((error) => ids.includes(error.id));
  const address = errors.length
    ? errorAddress({ document, judge, error: errors[0].id })
    : documentsAddress({ document, row: rowsOfWindow(assessment, window)[0].number });
  const inSource = spans.map((span) => [span, "of-term"]);
  const inTarget = errors.filter((error) => error.target).map((error) => [error.target, error.severity]);
  return html`
    <li>
      <a href=${address}>${documentName(doc.entry)}</a>
      ${errors.map((error) => html`<div>${severityTag(error)} ${explanationNode(error.explanation)}</div>`)}
      ${!errors.length && note("Not as approved. The judge marked no terminology error on it.")}
      <dl class="texts">
        <div><dt>Source</dt><dd>${marked(doc.source, doc.source.trimmed(window.source), inSource)}</dd></div>
        <div><dt>Translation</dt><dd>${marked(doc.target, doc.target.trimmed(window.target), inTarget)}</dd></div>
      </dl>
    </li>`;
}

function oneTerm(term) {
  const scores = largestFirst(scoresOf(term), (score) => gravity([score]));
  const isChosen = ([document, judge]) => judge === chosenJudge() && entriesById.get(document).mode === chosenMode();
  const places = largestFirst(storedAt(term.places).filter(isChosen), (place) => place.at(-1).length > 0);
  const rows = scores.map((score) => row([isolated(systemAndMode(score))], [score]));
  const cut = places.length > MOST_PLACES && `These are the first ${MOST_PLACES}, those with errors first.`;
  return html`
    <p><a href=${here({})}>All terms</a></p>
    ${choices(term)}
    <section id="one-term" class="card">
      <h2>${isolated(term.term)}${term.renderings.length > 0 && [" → ", renderingsOf(term)]}</h2>
      ${term.doubt && note(`${term.doubt} The entry is the likely fault.`)}
      ${termTable(["System"], rows)}
      <h3>${counted(places.length, "place")} with an error, or not as approved</h3>
      ${cut && note(cut)}
      <ul class="links">${places.slice(0, MOST_PLACES).map(placeNode)}</ul>
    </section>`;
}

export function show() {
  const terms = storedAt(index.terms);
  const term = terms.find((each) => each.term === state.term && each.direction === state.direction);
  fill(byId("terms"), term ? oneTerm(term) : allTerms(terms)).scrollTo(0, 0);
}

export function redraw() {}
export const keys = {};
