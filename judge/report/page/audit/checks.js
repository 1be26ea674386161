// An audit's checks: for each sampled window the later of the one stored with the run and the one made in this browser.
// A check lists all the errors that stand in its window, as runs/audit_records.py reads them.
const sample = index.audit?.sample ?? [];
const hidesJudge = index.audit?.hides_judge ?? false;
const checkKey = ({ document, window }) => JSON.stringify([document, window]);
const sampledKeys = new Set(sample.map(checkKey));
const storedChecks = new Map((index.audit?.checks ?? []).map((check) => [checkKey(check), check]));
const storedCheckTime = (check) => timeOf(storedChecks.get(checkKey(check)));

// One that is not in today's sample is still handed in once, as the run may have a use for it.
function ownChecks() {
  return [...browser.checks.values()].filter(({ check, downloaded }) =>
    sampledKeys.has(checkKey(check)) ? timeOf(check) >= storedCheckTime(check) : !downloaded,
  );
}

const unstoredChecks = () => ownChecks().filter(({ check }) => timeOf(check) > storedCheckTime(check));

// It may be one that takes a check back.
function latestCheck(sampled) {
  const own = browser.checks.get(checkKey(sampled))?.check;
  return timeOf(own) > storedCheckTime(sampled) ? own : storedChecks.get(checkKey(sampled));
}

const isChecked = (sampled) => Boolean(latestCheck(sampled)?.errors);

function changeAudit(change) {
  readBrowser();
  change();
  writeBrowser();
  refreshDecisions([]);
}

// `marks` is null to open the window again.
function putCheck(sampled, marks) {
  const before = latestCheck(sampled);
  const check = {
    document: sampled.document,
    window: sampled.window,
    errors: marks,
    // Later than what it replaces, even if another reviewer's clock is ahead.
    at: new Date(Math.max(Date.now(), timeOf(before) + 1)).toISOString(),
    seed: index.audit.seed,
    // What was seen once stays seen.
    blind: hidesJudge && (before?.blind ?? true),
  };
  browser.checks.set(checkKey(sampled), { check, downloaded: false });
}
