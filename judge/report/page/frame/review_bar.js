// The bar that is always in sight: the result, the progress of the review, and what to do with it.
function drawStanding() {
  const results = cards.map(cardAfterReview);
  const status = worstStatus(results);
  const [only] = cards.length === 1 ? results : [];
  const penalty = only && only.penalty !== null && ["Penalty ", figure(only.penalty), " "];
  const gate = status !== "no gate" && [statusTag({ status, reason: only?.reason }), " "];
  fill(byId("standing"), gate, penalty, (gate || penalty) && reviewStage());
}

function drawProgress() {
  const total = sum(allScores.map((score) => score.errors));
  const decided = sum([...latestDecisions.keys()].map(decidedCount));
  Object.assign(byId("progress-bar"), { max: Math.max(1, total), value: decided, hidden: !total });
  byId("progress").textContent = `${fixed(decided, 0)} of ${counted(total, "error")} decided`;
}

function drawNextStep() {
  const unstored = [...unstoredDecisions(), ...unstoredChecks()];
  const isDownloaded = unstored.every((made) => made.downloaded);
  byId("download").textContent = unstored.length ? `Download review (${unstored.length})` : "Download review";
  byId("download").disabled = !ownDecisions().length && !ownChecks().length;
  byId("download").classList.toggle("primary", !isDownloaded);
  byId("undo").disabled = !stepToUndo();
  byId("next-step").hidden = !unstored.length;
  byId("next-step-text").textContent = isDownloaded
    ? "Downloaded. Send the file to whoever keeps the run, or give it to this command and reload:"
    : "Your decisions are only in this browser. Download them, then give that file to:";
  byId("review-command").textContent = reviewCommand();
  byId("storage-warning").hidden = browser.keeps;
}

function drawStranded() {
  const { length } = strandedDecisions();
  byId("stranded").hidden = !length;
  byId("stranded-count").textContent = counted(length, "decision");
}

function drawReviewBar() {
  drawStanding();
  drawProgress();
  drawNextStep();
  drawStranded();
}

function setUpReviewBar() {
  const download = (chosen) => () => {
    downloadReview(chosen);
    drawReviewBar();
  };
  byId("download").addEventListener("click", download(ownDecisions));
  byId("download-stranded").addEventListener("click", download(strandedDecisions));
  byId("undo").addEventListener("click", () => (state.view === "audit" ? undoAudited() : undo()));
  byId("print").addEventListener("click", () => print());
  byId("reviewer").value = browser.reviewer;
  byId("reviewer").addEventListener("input", (event) => {
    readBrowser();
    browser.reviewer = event.target.value;
    writeBrowser();
  });
}
