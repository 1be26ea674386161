"""Put a run into a folder, and keep the run that was there if it has something that would be lost."""

import uuid
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from judge import outputs
from judge.mqm import Judged
from judge.problems import InputError
from judge.runs import store
from judge.runs.contents import RunContents
from judge.runs.records import CONSENSUS
from judge.runs.store import Contents
from judge.signature import Signature
from judge.tables.labels import counted

_COMMAND = "run"
_RECORDS = (store.DESCRIPTION, store.DOCUMENTS, store.WINDOWS, store.REVIEW, store.AUDIT, store.CHANGES)
"""Unlike what is made from them, these are replaced even if they were edited or damaged, once a copy is kept."""


def stored_run(kind: type[Contents], folder: Path) -> Contents:
    """The folder's run. It has no assessments if there is none, or none that opens."""
    try:
        return store.read_run(kind, folder)
    except InputError:
        return store.read_remains(kind, folder)


def check_folder(folder: Path, report_files: Iterable[str]) -> None:
    """Raise now what would stop a run from being saved after it is paid for."""
    listed = outputs.listed(folder)
    unlisted = [name for name in _RECORDS if name not in listed and name != store.REVIEW]
    outputs.check(folder, _COMMAND, [*unlisted, store.SCORES, store.TERM_SCORES, store.TERM_COUNTS, *report_files])


def put_run(
    run: Contents,
    folder: Path,
    earlier: RunContents,
    write_report: Callable[[Contents, Path], object] | None,
    loss: str | None = None,
) -> Contents:
    """Replace `earlier`, which the caller has read under the folder's lock. Returns the run with the folder's id.

    Reports and exports that show another run go. `loss` is what the caller knows that `earlier` alone has.
    """
    run = replace(run, folder_id=folder_id(run, earlier), term_counts=ChainMap({}, *earlier.term_counts.maps))
    with outputs.changing(folder, _COMMAND) as change:
        # A review is read wherever it came from.
        records = [name for name in _RECORDS if name in change.outputs or name == store.REVIEW]
        edited = change.adopt(records)
        if store.DESCRIPTION in change.outputs and not earlier.assessments:
            change.keep("does not open")
        elif loss := loss or _lost_verdicts(earlier, run):
            change.keep(f"has {loss} that this run lacks")
        elif edited:
            change.keep(f"has an edited {edited[0]}")
        store.write_run(run, change.stage)
        if write_report:
            write_report(run, change.stage)
        change.remove(name for name, output in change.outputs.items() if _is_stale(output, run))
    return run


def _is_stale(output: outputs.Output, run: RunContents) -> bool:
    return output.command == _COMMAND or (output.command == "export" and output.run != run.state)


def folder_id(run: RunContents, earlier: RunContents) -> str:
    """A redelivery, which has the name or the source of the first delivery in the same language, keeps its id."""

    def inputs(of: RunContents) -> set[tuple[str, str]]:
        return {(each.target_lang, mark) for each in of.documents for mark in (each.doc, each.source)}

    return earlier.folder_id if earlier.folder_id and inputs(earlier) & inputs(run) else uuid.uuid4().hex


def _lost_verdicts(earlier: RunContents, run: RunContents) -> str | None:
    """Those of any judge but the rules and the consensus, which cost nothing. A user's own judge may cost money."""
    if earlier.assessments is run.assessments:
        return None
    has_more_documents = bool({each.id for each in run.documents} - {each.id for each in earlier.documents})
    lost = 0
    for name, record in earlier.judge_records.items():
        if record.signature.judge in ("rules", CONSENSUS):
            continue
        successors = [
            its
            for its, new in run.judge_records.items()
            if _is_same_method(record.signature, new.signature, has_more_documents)
        ]
        held = set(_verdicts(run, successors))
        lost += sum(verdict not in held for verdict in _verdicts(earlier, [name]))
    return counted(lost, "verdict") if lost else None


def _is_same_method(old: Signature, new: Signature, has_more_documents: bool) -> bool:
    """An upgrade changes no reply, and more documents come with more glossaries."""
    glossary = old.glossary if has_more_documents else new.glossary
    return old.is_same_method(replace(new, version=old.version, glossary=glossary))


def _verdicts(run: RunContents, judges: Collection[str]) -> Iterator[object]:
    """What was paid for is the reply, however a release places its errors."""
    for assessment in (each for each in run.assessments if each.judge in judges):
        text = assessment.document.id, assessment.document.source, assessment.document.translation
        for judgement in assessment.judgements:
            if isinstance(judgement.verdict, Judged):
                samples = judgement.verdict.samples or (judgement.verdict,)
                replies = tuple(sample.reply or (sample.errors, sample.quality_score) for sample in samples)
                yield text, tuple(judgement.window.source), tuple(judgement.window.target), replies
