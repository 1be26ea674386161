// The review file, as `judge review` takes it.
const REVIEW_FILE = "review.json";

// `chosen` gives the decisions of this browser that go into the file. An audit's checks always do.
function downloadReview(chosen) {
  readBrowser();
  const inFile = chosen();
  for (const made of inFile) {
    made.decision.reviewer ??= browser.reviewer.trim() || undefined;
    made.downloaded = true;
    made.wasEverDownloaded = true;
  }
  const checks = ownChecks();
  for (const made of checks) {
    made.check.reviewer ??= browser.reviewer.trim() || undefined;
    made.downloaded = true;
  }
  writeBrowser();
  const review = { format: 1, decisions: inFile.map((made) => made.decision) };
  if (checks.length) review.checks = checks.map((made) => made.check);
  const file = new Blob([JSON.stringify(review, null, 1)], { type: "application/json" });
  element("a", { href: URL.createObjectURL(file), download: REVIEW_FILE }).click();
}

// A page that is served, and not opened as a file, cannot know its folder.
function runFolder() {
  if (location.protocol !== "file:") return "RUN";
  // Unlike decodeURIComponent, this does not fail on a name that is not UTF-8.
  const path = new URLSearchParams(`path=${location.pathname.replace(/[+&]/g, encodeURIComponent)}`).get("path");
  const folder = path.slice(0, path.lastIndexOf("/"));
  const isOnWindows = /^\/[A-Za-z]:/.test(folder);
  if (isOnWindows) return `"${folder.slice(1)}"`;
  return /^[\w./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
}

const reviewCommand = () => `judge review ${runFolder()} ${REVIEW_FILE}`;
