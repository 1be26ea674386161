// What this browser keeps of one run folder. A copy of the folder has the same id, so its place is part of the name.
const STORAGE_KEY = `judge-review ${index.folder_id} ${location.pathname}`;

// `made` has decisions, each with the fingerprint of the texts it was made on. `steps` are what undo takes back.
const browser = { made: new Map(), steps: [], reviewer: "", keeps: true };

function readBrowser() {
  if (!browser.keeps) return;
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE_KEY));
    browser.made = new Map(saved?.made);
    browser.steps = saved?.steps ?? [];
    browser.reviewer = saved?.reviewer ?? "";
  } catch {
    browser.keeps = false;
  }
}

function writeBrowser() {
  const { made, steps, reviewer } = browser;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ made: [...made], steps, reviewer }));
  } catch {
    browser.keeps = false;
  }
}
