// What a redelivery changed: the errors that are fixed, new and still open, and the decisions that lapsed.
// Each list is folded if it is longer, and is drawn when it is unfolded.
const MAX_OPEN_CHANGES = 10;

// Old and new text, with no marks: the offsets of an earlier delivery point at nothing here.
function textsNode(entry, texts) {
  const lines = texts
    .filter(([, text]) => typeof text === "string")
    .map(([title, text, side]) => {
      const lang = side === "source" ? entry?.source_lang : entry?.target_lang;
      const dir = lang ? directionOf(lang) : "auto";
      return element(
        "div",
        {},
        element("dt", {}, title),
        element("dd", {}, element("span", { lang, dir }, text || MISSING)),
      );
    });
  return element("dl", { class: "texts" }, lines);
}

const subjectOfChange = ({ judge, document, id }) => ({ judge, document, error: id });

// A fixed error is of the earlier run, so no decision here can change it.
function changeAfterReview(change) {
  if (change.change === "fixed") return change;
  const latest = latestOn(subjectOfChange(change));
  if (!latest) return change;
  const error = errorAbout(subjectOfChange(change));
  return { ...change, rejected: !error || isRejected(error), severity: error?.severity ?? change.severity };
}

function placeFacts(about, where) {
  const entry = entriesById.get(about.document);
  const name = entry ? entries.length > 1 && documentName(entry) : isolated(about.document);
  return [name, where && isolated(where), hasSeveralJudges && isolated(about.judge)];
}

function changeNode(change) {
  const isFixed = change.change === "fixed";
  const title = [typeName(change.type), " ", quotation(change.span)];
  const linked = isFixed ? title : link(errorAddress(subjectOfChange(change)), title);
  const facts = joined([...placeFacts(change, change.where), isFixed && change.now === null && "the passage is gone"]);
  const texts = [
    ["Source", change.source, "source"],
    [isFixed ? "Was" : "Translation", change.translation],
    ["Now", change.now],
  ];
  return element(
    "li",
    {},
    element("div", { class: "head" }, severityTag(change.severity), linked, element("small", {}, facts)),
    mixedText(change.explanation, "explanation"),
    textsNode(entriesById.get(change.document), texts),
  );
}

function foldedList(id, title, items, nodeOf, open) {
  const listNode = element("ol", { class: "links" });
  const node = element("details", { id }, element("summary", {}, `${title}: ${fixed(items.length, 0)}`), listNode);
  node.unfold = () => {
    node.open = true;
    if (!listNode.firstChild) fill(listNode, items.map(nodeOf));
  };
  node.addEventListener("toggle", () => node.open && node.unfold());
  if (open && items.length <= MAX_OPEN_CHANGES) node.unfold();
  return node;
}

// As in the terminal, the rejected are not counted, and the most severe come first.
function standingChanges() {
  const changes = records("change", index.changes.errors).map(changeAfterReview);
  return largestFirst(
    changes.filter((change) => !change.rejected),
    severityRank,
  );
}

// For the top of the page.
function historyNotices() {
  const byChange = grouped(index.changes ? standingChanges() : [], (each) => each.change);
  const counts = ["fixed", "new", "open"].map(
    (change) => `${fixed(byChange.get(change)?.length ?? 0, 0)} ${CHANGE_NAMES[change]}`,
  );
  const changes = index.changes && [
    "Since ",
    isolated(index.changes.since),
    `: ${counts.join(", ")}. `,
    jumpTo("changes", "Show the changes"),
  ];
  const lapsed = index.lapsed.length > 0 && [
    `${counted(index.lapsed.length, "decision")} lapsed, as the text has changed. `,
    jumpTo("lapsed", "Show which"),
  ];
  return [
    changes && element("p", { class: "notice on-screen" }, changes),
    lapsed && element("p", { class: "warning on-screen" }, lapsed),
  ];
}

function changesNodes() {
  const { since, unknown, errors } = index.changes;
  const standing = standingChanges();
  const byChange = grouped(standing, (each) => each.change);
  const lists = ["new", "open", "fixed"].map((change) => {
    const title = capitalised(CHANGE_NAMES[change]);
    const node = foldedList(`changes-${change}`, title, byChange.get(change) ?? [], changeNode, change !== "open");
    // On paper these are in the list of errors, with their labels.
    node.classList.toggle("listed-below", change !== "fixed");
    return node;
  });
  const rejected = errors.length - standing.length;
  return [
    element("h2", {}, "Since ", isolated(since), " ", element("small", {}, reviewStage())),
    lists,
    rejected > 0 && note(`Rejected errors are not counted: ${fixed(rejected, 0)}.`),
    unknown > 0 &&
      note(`Earlier errors whose text is unjudged or missing now, and may not be fixed: ${fixed(unknown, 0)}.`),
  ];
}

// A decision that came in a file after its text had changed says no more than its span.
function lapsedNode(lapsed) {
  const { passage, explanation } = lapsed;
  const facts = joined([...placeFacts(lapsed, lapsed.segment), lapsed.reviewer && ["by ", isolated(lapsed.reviewer)]]);
  const error = [passage && typeName(lapsed.type), quotation(lapsed.span)];
  return element(
    "li",
    {},
    element("div", { class: "head" }, tag(DECISION_NAMES[lapsed.action]), error, element("small", {}, facts)),
    explanation && mixedText(explanation, "explanation"),
    passage &&
      textsNode(entriesById.get(lapsed.document), [
        ["Source", passage.source, "source"],
        ["Was", passage.translation],
      ]),
    passage && placeOfLapsed(lapsed),
  );
}

function placeOfLapsed({ document: id, segment, passage }) {
  const entry = entriesById.get(id);
  if (!entry) return null;
  const doc = documentOf(entry);
  const found = doc.source.string.indexOf(passage.source);
  const bySource = found >= 0 && rowAt(doc, "source", codePointCount(doc.source.string.slice(0, found)));
  const row = (doc.isSegmented && rowsById(doc).get(segment)?.[0]) || bySource;
  return row && element("div", { class: "on-screen" }, link(rowAddress(row), "Review the new text"));
}

function lapsedNodes() {
  return [
    element("h2", {}, "Lapsed decisions"),
    note(
      "The text that these were made on has changed, so they no longer count. An error in the new text needs a new decision.",
    ),
    foldedList("lapsed-list", "Lapsed", index.lapsed, lapsedNode, true),
  ];
}
