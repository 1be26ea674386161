// Show what the address asks for, and keep every view in step with the decisions.
function route() {
  readAddress();
  showViewLinks();
  byId("overview").hidden = state.view !== "overview";
  byId("documents").hidden = state.view !== "documents";
  if (state.view === "overview") {
    // Decisions may have changed what the filters leave.
    list.choices = null;
    drawOverview();
    return;
  }
  showChoices();
  updateList();
  // A document stays open after a reload, even if the decisions on it have taken it out of the filters.
  const entry = entriesById.get(state.document) ?? list.entries[0];
  remember({ document: entry?.id ?? "" });
  showInList(entry);
  openDocument(entry);
  restorePlace();
}

function showDecisions() {
  isOverviewStale = true;
  drawReviewBar();
  if (state.view === "overview") {
    drawOverview();
    return;
  }
  drawList();
  redrawChangedRows();
}

function takeOtherTabsDecisions(event) {
  if (event.key !== STORAGE_KEY) return;
  readBrowser();
  refreshDecisions();
}

history.scrollRestoration = "manual";
readBrowser();
mergeDecisions();
setUpReviewBar();
setUpFilters();
setUpDocument();
setUpFocus();
setUpMissed();
setUpComparison();
setUpPrint();
decisionListeners.push(showDecisions);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("storage", takeOtherTabsDecisions);
drawReviewBar();
route();
byId("loading").remove();
