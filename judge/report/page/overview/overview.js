// The overview. It is drawn when it is shown or printed, if a decision has changed it since.
let isOverviewStale = true;

function fillSection(id, nodes) {
  byId(id).hidden = !nodes;
  fill(byId(id), nodes);
}

function drawOverview() {
  if (!isOverviewStale) return;
  isOverviewStale = false;
  fillSection("answer", isOneDelivery ? deliveryAnswer() : systemsAnswer());
  fillSection("changes", index.changes && changesNodes());
  fillSection("lapsed", index.lapsed.length > 0 && lapsedNodes());
  fillSection("scorecard", scorecardNodes());
  fillSection("review", isReviewed() && reviewNodes());
  fillSection("means", isOneDelivery && [element("h2", {}, "Score for each document"), rankingNodes(), whereToLook()]);
}
