// Show what the address asks for, and keep every view in step with the decisions.
function route() {
  readAddress();
  showViewLinks();
  byId("overview").hidden = state.view !== "overview";
  byId("documents").hidden = state.view !== "documents";
  byId("auditing").hidden = state.view !== "audit";
  if (state.view === "audit") {
    goToWindow(auditPlace());
    return;
  }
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
  if (state.view === "audit") {
    drawAudit();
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
setUpAudit();
decisionListeners.push(showDecisions);
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("storage", takeOtherTabsDecisions);
drawReviewBar();
route();
byId("loading").remove();
