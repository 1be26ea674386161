// What this browser keeps of one run folder. A copy of the folder has the same id, so its place is part of the name.
const STORAGE_KEY = `judge-review ${index.folder_id} ${location.pathname}`;

// `made` has decisions, each with the fingerprint of the texts it was made on. `steps` are what undo takes back.
// `checks` are an audit's, and `drafts` the marks made from scratch in windows that are still open.
const browser = { made: new Map(), checks: new Map(), drafts: new Map(), steps: [], reviewer: "", keeps: true };

function readBrowser() {
  if (!browser.keeps) return;
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE_KEY));
    browser.made = new Map(saved?.made);
    browser.checks = new Map(saved?.checks);
    browser.drafts = new Map(saved?.drafts);
    browser.steps = saved?.steps ?? [];
    browser.reviewer = saved?.reviewer ?? "";
  } catch {
    browser.keeps = false;
  }
}

function writeBrowser() {
  const { made, checks, drafts, steps, reviewer } = browser;
  const saved = { made: [...made], checks: [...checks], drafts: [...drafts], steps, reviewer };
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(saved));
  } catch {
    browser.keeps = false;
  }
}
