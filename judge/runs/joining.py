"""Join run folders: other judges, other systems, or the shards of one run."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.documents import Document
from judge.problems import InputError
from judge.runs.decisions import Decision
from judge.runs.records import Assessment
from judge.runs.run import Run

log = logging.getLogger(__name__)


def open_runs(folders: Sequence[Path]) -> Run:
    """One run from several. A judge whose method differs between them is kept apart, as `NAME @ FOLDER`."""
    runs = {folder: Run.open(folder) for folder in folders}
    if not runs:
        raise InputError("Name at least one run folder.")
    first = next(iter(runs.values()))
    if len(runs) == 1:
        return first
    documents: dict[str, Document] = {}
    assessments: dict[tuple[str, str], Assessment] = {}
    judges: dict[str, dict[str, Any]] = {}
    decisions: list[Decision] = []
    shards: dict[str, set[str]] = {}
    for folder, run in runs.items():
        for document in run.documents:
            known = documents.setdefault(document.id, document)
            if (known.source, known.translation) != (document.source, document.translation):
                raise InputError(f"{folder}: {document.id} has another text in an earlier run. Rename one system.")
        names = {judge: _name(judge, run, folder, judges, assessments) for judge in run.judges}
        for judge, name in names.items():
            judges[name] = _added(judges[name], run.judges[judge]) if name in judges else run.judges[judge]
            shards.setdefault(name, set()).update(filter(None, [run.settings.get("shard")]))
        for each in run.assessments:
            key = (names[each.judge], each.document.id)
            if key not in assessments or each.judged > assessments[key].judged:
                assessments[key] = Assessment(key[0], documents[key[1]], each.judgements)
        decisions += [d.model_copy(update={"judge": names.get(d.judge, d.judge)}) for d in run.decisions]
        if run.scoring != first.scoring:
            log.warning("%s has other weights. The first run's are used, unless --weights is given.", folder)
    missing = {shard for run in runs.values() for shard in run.missing_shards} - set().union(*shards.values())
    for seen in shards.values():
        counts = {int(shard.partition("/")[2]) for shard in seen}
        missing |= {f"{index}/{count}" for count in counts for index in range(1, count + 1)} - seen
    if missing:
        log.warning("These shards are missing, so the run is incomplete: %s.", ", ".join(sorted(missing)))
    settings = {**first.settings, "shard": None, "missing_shards": sorted(missing)}
    return replace(
        first, assessments=tuple(assessments.values()), judges=judges, settings=settings, decisions=tuple(decisions)
    )


def _name(
    judge: str, run: Run, folder: Path, judges: dict[str, dict[str, Any]], known: dict[tuple[str, str], Assessment]
) -> str:
    def parts(info: dict[str, Any], overlapping: bool) -> list[str]:
        # Other documents come with other glossaries, and are still the same judge's work.
        return [part for part in info["method"].split("|") if overlapping or not part.startswith("glossary:")]

    for name, info in judges.items():
        overlapping = any((name, document.id) in known for document in run.documents)
        if name.partition(" @ ")[0] == judge and parts(info, overlapping) == parts(run.judges[judge], overlapping):
            return name
    candidates = (judge, f"{judge} @ {folder.resolve().name}", f"{judge} @ {folder}")
    return next(name for name in candidates if name not in judges)


def _added(one: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    usage = {name: value + other.get("usage", {}).get(name, 0) for name, value in one.get("usage", {}).items()}
    money = {
        name: None if one.get(name) is None or other.get(name) is None else one[name] + other[name]
        for name in ("cost", "saved")
    }
    return one | money | {"usage": usage}
