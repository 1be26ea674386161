"""What a reader of an audit's figures must know."""

from judge.audits.assisted_totals import LEAST_FOR_AN_INTERVAL
from judge.audits.results import AuditResults
from judge.audits.sample import Stratum
from judge.display_names import DisplayNames
from judge.results.labels import direction_name, mode_name
from judge.stats import ALL

# A smaller sample has none of the worst 5% of the windows more than one time in five.
_FEW_WINDOWS = 30
_MOST_LISTED = 5


def setting_name(stratum: Stratum, results: AuditResults) -> str:
    """Its mode and direction, as far as the audit has several."""
    strata = [each.stratum for each in results.estimates]
    mode = mode_name(stratum.mode) if len({each.mode for each in strata}) > 1 else ""
    direction = direction_name(stratum.direction) if len({each.direction for each in strata}) > 1 else ""
    return " ".join(filter(None, (mode, direction)))


def estimate_notes(results: AuditResults, names: DisplayNames) -> list[str]:
    notes = ["Brackets are 95% intervals for these texts and this reviewer, not for other texts or people."]
    if results.ratings:
        notes = ["Brackets are 95% intervals for the mean of all the ratings, which the last column gives."]
    return notes + _what_is_missing(results, names) + _how_it_was_checked(results)


def _what_is_missing(results: AuditResults, names: DisplayNames) -> list[str]:
    parts = {each.stratum: each.parts[0] for each in results.estimates if each.stratum.direction != ALL}
    notes = []
    if still_open := sum(part.sampled - part.checked for part in parts.values()):
        notes.append(f"Unfinished: {_windows(still_open)} of the sample still to check.")
    for stratum, part in parts.items():
        if part.skipped:
            name = " ".join(filter(None, (names.system(stratum.system), setting_name(stratum, results))))
            places = ", ".join(map(str, part.skipped[:_MOST_LISTED])) + ", …" * (len(part.skipped) > _MOST_LISTED)
            notes.append(
                f"{name} has no estimate, as the checks pass over {_windows(len(part.skipped))} (number {places} of "
                "its sample). Leaving out windows would bias it."
            )
    partial = [len(part.verdicts) for part in parts.values() if 0 < len(part.verdicts) < len(part.items)]
    if partial and min(partial) < LEAST_FOR_AN_INTERVAL:
        notes.append(f"An interval needs at least {LEAST_FOR_AN_INTERVAL} checked windows.")
    elif partial and min(partial) < _FEW_WINDOWS:
        notes.append(f"Fewer than {_FEW_WINDOWS} windows can miss rare, very bad ones, so the intervals are rough.")
    return notes


def _how_it_was_checked(results: AuditResults) -> list[str]:
    audit, notes = results.audit, []
    if any(check.seed in (audit.seed, None) for check in results.lapsed):
        notes.append(
            "Checked text has changed since. If it was corrected from this audit's findings, the sample now flatters "
            "the rest: draw another with a new --seed."
        )
    if seeds := sorted({check.seed for check in audit.checks if check.seed not in (audit.seed, None)}):
        notes.append(f"Samples with other seeds were checked too ({', '.join(map(str, seeds))}), and are not in this.")
    if sighted := sum(not check.blind for check in results.counted):
        notes.append(
            f"The reviewer saw the judge's marks in {sighted:,} of {_windows(len(results.counted))}. That can sway "
            "her towards the judge, which no interval allows for; --blind hides them."
        )
    elif results.counted:
        notes.append("The reviewer did not see the judge's marks.")
    reviewers = {check.reviewer for check in results.counted}
    if len(reviewers) > 1:
        names = ", ".join(sorted(name or "unnamed" for name in reviewers))
        notes.append(f"Several people checked windows ({names}), so a stricter one weighs on the systems that she had.")
    return notes


def _windows(count: int) -> str:
    return "1 window" if count == 1 else f"{count:,} windows"
