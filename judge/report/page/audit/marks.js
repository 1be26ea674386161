// The errors of a sampled window. Where she sees the judge's, she decides on them as anywhere else.
// From scratch her marks belong to the audit alone, so that an error which the judge found too is not counted twice.
const assessmentAt = (sampled) => assessmentOf(entriesById.get(sampled.document), sampled.judge);
const shiftedSpan = (span, by) => span && span.map((offset) => offset + by);

// An added error belongs where its span begins, as in runs/decisions.py.
function windowNumberOf(error) {
  const side = isAdded(error) && ["target", "source"].find((each) => spanOf(error, each));
  return side ? placeAt(error.assessment.windows, side, spanOf(error, side)[0]) : error.window;
}

const decidableErrors = (sampled) =>
  reviewedErrors(assessmentAt(sampled).score).filter((error) => windowNumberOf(error) === sampled.number);

function markOf(sampled, { id, severity, type, explanation }, spans) {
  const [source, target] = SIDES.map((side) => shiftedSpan(spans[side] ?? null, -sampled[side][0]));
  return { id, severity, type, explanation, source, target };
}

function standingMarks(sampled) {
  const standing = decidableErrors(sampled).filter((error) => !isRejected(error));
  const spansOf = (error) => ({ source: spanOf(error, "source"), target: spanOf(error, "target") });
  return standing.map((error) => markOf(sampled, error, spansOf(error)));
}

const marksSummary = (marks) => JSON.stringify(marks.map((mark) => [mark.id, mark.severity]).sort());

// So is a check that the decisions in force do not add up to, such as one on another judge's errors.
function isFromScratch(sampled) {
  if (hidesJudge) return true;
  if (!isChecked(sampled)) return browser.drafts.has(checkKey(sampled));
  const check = latestCheck(sampled);
  return check.blind || marksSummary(check.errors) !== marksSummary(standingMarks(sampled));
}

const ownMarks = (sampled) => latestCheck(sampled)?.errors ?? browser.drafts.get(checkKey(sampled)) ?? [];

// A mark in the shape of an error, so that it is drawn like one.
function markAsError(sampled, mark, place) {
  const assessment = assessmentAt(sampled);
  const [start, end] = shiftedSpan(mark.target, sampled.target[0]) ?? [];
  const [source_start, source_end] = shiftedSpan(mark.source, sampled.source[0]) ?? [];
  const places = { start, end, source_start, source_end, window: sampled.number };
  const error = { ...mark, ...places, assessment, place, id: `mark.${place}`, action: "add", category: mark.type };
  return { ...error, row: rowOfError(error, assessment) };
}

function errorsOfSampled(sampled) {
  if (!isFromScratch(sampled)) return decidableErrors(sampled);
  return ownMarks(sampled).map((mark, place) => markAsError(sampled, mark, place));
}

function changeOwnMarks(sampled, change) {
  changeAudit(() => {
    const marks = change(ownMarks(sampled));
    if (isChecked(sampled)) putCheck(sampled, marks);
    else browser.drafts.set(checkKey(sampled), marks);
  });
}

// A missed error that is marked twice, with one type and place, counts once.
function addOwnMark(sampled, spans, description) {
  const mark = markOf(sampled, description, spans);
  const placeOf = (each) => JSON.stringify([each.type, each.source, each.target]);
  changeOwnMarks(sampled, (marks) => [...marks.filter((each) => placeOf(each) !== placeOf(mark)), mark]);
}

const removeOwnMark = (sampled, { place }) => changeOwnMarks(sampled, (marks) => marks.toSpliced(place, 1));
const regradeOwnMark = (sampled, { place }, severity) =>
  changeOwnMarks(sampled, (marks) => marks.with(place, { ...marks[place], severity }));

const undecidedErrors = (sampled) => errorsOfSampled(sampled).filter((error) => !error.action);

function checkWindow(sampled) {
  changeAudit(() => {
    putCheck(sampled, isFromScratch(sampled) ? ownMarks(sampled) : standingMarks(sampled));
    browser.drafts.delete(checkKey(sampled));
  });
}

function reopenWindow(sampled) {
  changeAudit(() => {
    if (isFromScratch(sampled)) browser.drafts.set(checkKey(sampled), ownMarks(sampled));
    putCheck(sampled, null);
  });
}

// Make a decision, in whichever view. A check that agreed with the decisions before it follows it.
function keepingChecksInStep(subject, makeDecision) {
  const inDocument = sample.filter((each) => each.document === subject.document && each.judge === subject.judge);
  const following = inDocument.filter((each) => isChecked(each) && !isFromScratch(each));
  const wasDecided = new Set(following.filter((each) => !undecidedErrors(each).length));
  makeDecision();
  if (!following.length) return;
  mergeDecisions();
  forgetStanding(scoreAbout(subject));
  for (const sampled of following) {
    const marks = standingMarks(sampled);
    if (wasDecided.has(sampled) && decidableErrors(sampled).some((error) => !error.action)) putCheck(sampled, null);
    else if (marksSummary(marks) !== marksSummary(latestCheck(sampled).errors)) putCheck(sampled, marks);
  }
}
