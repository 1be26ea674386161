"""Store a person's decisions beside a judge's verdicts, and say what they change."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.problems import InputError
from judge.runs import decisions
from judge.runs.run import Run, read_decisions


def apply_review(run: Run, path: Path) -> Run:
    """The run with the file's decisions added. If one of them does not fit the run, none is taken."""
    assessments = {(each.judge, each.document.id): each for each in run.assessments}
    incoming = read_decisions(path)
    withdrawn = {(d.judge, d.document, d.error) for d in incoming if d.action == "withdraw"}
    for key, on_document in decisions.index(incoming).items():
        if key not in assessments:
            raise InputError(f"{path}: this run has no verdict of {key[0]} on {key[1]}. Is it another run's review?")
        ids = {id for id, _, _ in decisions.identified(assessments[key])}
        for id, decision in on_document.items():
            fitting = decisions.fits(decision, assessments[key]) if decision.action == "add" else id in ids
            if not fitting and decision.action != "withdraw":
                raise InputError(
                    f"{path}: the decision {id} on {key[1]} fits nothing here. Is it another run's review?"
                )
    merged = decisions.index([*run.decisions, *incoming])
    kept = (d for group in merged.values() for d in group.values() if (d.judge, d.document, d.error) not in withdrawn)
    return replace(run, decisions=tuple(kept))


def review_rows(run: Run) -> list[dict[str, Any]]:
    """For each judge, the decisions by kind and its precision: the share of decided errors that were upheld."""
    counts: dict[str, Counter[str]] = {judge: Counter() for judge in run.judges}
    for each in run.assessments:
        counts[each.judge].update(action for _, _, action in decisions.with_decisions(each, run.decisions_on(each)))
    rows = []
    for judge, count in counts.items():
        upheld = count["accept"] + count["regrade"]
        rows.append(
            {
                "judge": judge,
                "accepted": count["accept"],
                "regraded": count["regrade"],
                "rejected": count["reject"],
                "added": count["add"],
                "undecided": count[""],
                "precision": upheld / (upheld + count["reject"]) if upheld + count["reject"] else None,
            }
        )
    return rows
