// Scorecards and the gate, by the rules of runs/scorecard.py and runs/gate.py.
const WORST_STATUS_FIRST = ["incomplete", "fail", "pass", "no gate"];
// Rounded to this, a sum of floats that equals the limit passes.
const GATE_DIGITS = 9;
const scoresByCard = grouped(allScores, (score) => score.card);
const isGateSet = index.gate.fail_above !== null || index.gate.fail_on !== null;
const countOf = (tally, severity) =>
  sum(tally.filter((error) => error.severity === severity).map((error) => error.share));

// A card with unjudged windows has no penalty.
function totalsOf(card, tally) {
  const penalty = card.unjudged ? null : penaltyOf(tally);
  return {
    counts: SEVERITIES.map((severity) => countOf(tally, severity)),
    penalty,
    perThousand: penalty === null ? null : (1000 * penalty) / Math.max(1, card.length),
  };
}

function gateOn(card, { counts, perThousand }) {
  const { fail_above: limit, fail_on: failingSeverity, shards_missing: shardsMissing } = index.gate;
  if (shardsMissing || perThousand === null) return { status: "incomplete" };
  if (!isGateSet || !index.gate.judges.includes(card.judge)) return { status: "no gate" };
  if (limit !== null && Number(perThousand.toFixed(GATE_DIGITS)) > limit) {
    return { status: "fail", reason: `above ${briefly(limit)}` };
  }
  const worst = counts.findLastIndex((count) => count > 0);
  if (failingSeverity !== null && worst >= SEVERITIES.indexOf(failingSeverity)) {
    return { status: "fail", reason: `${briefly(counts[worst])} ${SEVERITIES[worst]}` };
  }
  return { status: index.gate.rows_skipped ? "incomplete" : "pass" };
}

function resultOf(card, tallyOfScore) {
  const tally = scoresByCard.get(card).flatMap(tallyOfScore);
  const totals = totalsOf(card, tally);
  return { card, tally, ...totals, ...gateOn(card, totals) };
}

const cardBeforeReview = remembered((card) => resultOf(card, (score) => tallyOf(score.tally)));
const cardAfterReview = remembered((card) => resultOf(card, standingTally));
const worstStatus = (results) =>
  WORST_STATUS_FIRST.find((status) => results.some((result) => result.status === status));
