// An error's card.
const MAX_QUOTED_CHARACTERS = 40;
const CHANGE_NAMES = { new: "new", open: "still open", fixed: "fixed" };
const DOUBT_MEANING = "The text seems to contradict this error. It counts in MQM, but not in Verified.";
const DECISION_NAMES = {
  accept: "accepted",
  reject: "rejected",
  regrade: "regraded",
  add: "added in review",
  withdraw: "withdrawn",
};

function quotedText(error) {
  const { doc } = error.assessment;
  if (spanOf(error, "target")) return doc.translation.slice(spanOf(error, "target"));
  if (error.span) return error.span;
  return spanOf(error, "source") ? doc.source.slice(spanOf(error, "source")) : "";
}

const quotation = (text) => text && element("q", {}, isolated(shortened(text, MAX_QUOTED_CHARACTERS)));
const severityTag = (severity) => element("span", { class: `severity ${severity}` }, severity);
const typeName = (type) => element("span", { class: "type" }, readable(type));

function errorFacts(error) {
  const { row, decision } = error;
  const isAboutSeveral = error.segment && error.segment !== row.id;
  return joined([
    error.category !== error.type && isolated(error.category),
    isAboutSeveral && ["segments ", isolated(error.segment)],
    error.raised_again && "its rejection lapsed when the text changed",
    error.share < 1 && `in ${Math.round(error.share * 100)}% of samples`,
    !isAdded(error) && error.severity !== error.judgedSeverity && `was ${error.judgedSeverity}`,
    decision && [DECISION_NAMES[error.action], decision.reviewer && [" by ", isolated(decision.reviewer)]],
  ]);
}

function suggestionNode(error) {
  if (typeof error.suggestion !== "string") return null;
  const lang = languageOf(error.assessment.doc, "target");
  const wording = error.suggestion
    ? element("ins", { lang, dir: directionOf(lang) }, error.suggestion)
    : "leave it out";
  return element("p", { class: "suggestion" }, "Suggested fix: ", wording);
}

// All that there is to read about an error.
function errorDescription(error) {
  const change = error.change && tag(CHANGE_NAMES[error.change], error.change);
  const quoted = quotation(quotedText(error));
  return [
    element(
      "div",
      { class: "head" },
      severityTag(error.severity),
      typeName(error.type),
      quoted,
      change,
      element("small", {}, errorFacts(error)),
    ),
    mixedText(error.explanation, "explanation"),
    suggestionNode(error),
    error.waived && !isRejected(error) && element("p", { class: "waived" }, index.waived_notice),
    error.doubt && element("p", { class: "doubt" }, `Doubted: ${error.doubt}. `, element("small", {}, DOUBT_MEANING)),
  ];
}

function decisionButton(error, action, label, act) {
  const isPressed = error.action === action;
  // Taking back an acceptance is not taking back the severity that the reviewer gave.
  const keepsRegrade = action === "accept" && error.severity !== error.judgedSeverity;
  const release = () => (keepsRegrade ? regrade(error, error.severity) : leaveUndecided(error));
  return button(label, () => (isPressed ? release() : act(error)), { name: action, "aria-pressed": isPressed });
}

function errorControls(error) {
  const options = SEVERITIES.map((each) =>
    element("option", { selected: each === error.severity ? "" : undefined }, each),
  );
  const onchange = (event) => regrade(error, event.target.value);
  const buttons = isAdded(error)
    ? button("Remove", () => reject(error), { name: "remove" })
    : [decisionButton(error, "accept", "Accept", accept), decisionButton(error, "reject", "Reject", reject)];
  return element(
    "div",
    { class: "actions" },
    buttons,
    element("select", { name: "severity", "aria-label": "Severity", onchange }, options),
  );
}

function errorNode(error) {
  const attributes = {
    class: `error ${error.severity} ${error.action ?? "undecided"}`,
    role: "group",
    "aria-label": errorSummary(error),
    tabindex: -1,
  };
  const node = element("div", attributes, errorDescription(error), errorControls(error));
  return Object.assign(node, { error, key: subjectKey(subjectOfError(error)) });
}

// An error where it cannot be decided on.
const findingNode = (error, ...more) =>
  element("div", { class: `finding ${error.severity}` }, errorDescription(error), more);
