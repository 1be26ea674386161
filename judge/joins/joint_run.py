"""Join runs: other judges, other systems, or the shards of one run."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from judge.accounts import added_up
from judge.assessments import Assessment
from judge.display_names import DisplayNames
from judge.documents import Document, separate_variants
from judge.problems import InputError
from judge.reviews.fates import with_review_of
from judge.runs.arguments import Runs, listed
from judge.runs.records import JudgeRecord, RunSettings, SampledPart
from judge.runs.run import Run

log = logging.getLogger(__name__)


def open_runs(runs: Runs) -> Run:
    """One run from several. A judge whose method differs between them is kept apart, as `NAME @ FOLDER`."""
    opened: dict[Path, Run] = {}
    for number, each in enumerate(listed(runs), 1):
        if isinstance(each, Run):
            opened[Path(f"run {number}")] = each
        else:
            opened[Path(each)] = Run.open(each)
    if not opened:
        raise InputError("Name at least one run folder.")
    first = next(iter(opened.values()))
    if len(opened) == 1:
        return first

    joint = _Joint()
    for folder, run in _with_variants_apart(opened).items():
        joint.add(run, folder)
        if run.scoring != first.scoring:
            log.warning("%s has other weights. The first run's are used, unless --weights is given.", folder)
    missing = joint.missing_shards()
    if missing:
        log.warning("These shards are missing, so the run is incomplete: %s.", ", ".join(missing))
    names = _joint_names(list(opened.values()), joint)
    settings = first.settings_record.changed(shard=None, missing_shards=missing, names=names)
    settings = _with_samples(settings, opened, joint.documents.values())
    joined = Run(
        assessments=tuple(joint.assessments.values()),
        judge_records=joint.judges,
        settings_record=settings,
        earlier_spending=added_up(*(run.earlier_spending for run in opened.values())),
        date=max((run.date for run in opened.values() if run.date), key=datetime.fromisoformat, default=None),
    )
    for part in joint.reviewed_parts:
        joined = with_review_of(joined, part)
    return joined


def _joint_names(runs: Sequence[Run], joint: "_Joint") -> DisplayNames:
    """The first run's hold over the others'. Where they would make two look alike, none are used."""
    names = DisplayNames()
    for run in reversed(runs):
        names = names.updated(run.names)
    try:
        return names.limited_to((each.system for each in joint.documents.values()), joint.judges)
    except InputError as error:
        log.warning("The runs' display names are not used. %s", error)
        return DisplayNames()


def _with_samples(settings: RunSettings, runs: Mapping[Path, Run], documents: Iterable[Document]) -> RunSettings:
    """The runs are one sample only if each drew the same from the same sources. Otherwise each sample is named."""
    sources = {(document.direction, document.doc) for document in documents}
    sample = settings.sampled
    if sample and len(sources) <= sample.size and all(run.settings_record.sampled == sample for run in runs.values()):
        return settings
    parts: list[SampledPart] = []
    for folder, run in runs.items():
        parts += run.settings_record.sampled_parts
        if run.settings_record.sampled:
            parts.append(SampledPart(folder.resolve().name, run.settings_record.sampled))
    return settings.changed(sampled=None, sampled_parts=tuple(dict.fromkeys(parts)))


def _with_variants_apart(runs: Mapping[Path, Run]) -> dict[Path, Run]:
    """One run's pt-BR and another's pt-PT get directions of their own, as they would in a single run."""
    separated = iter(separate_variants([document for run in runs.values() for document in run.documents]))
    renamed = {}
    for folder, run in runs.items():
        documents = {document.id: next(separated) for document in run.documents}
        assessments = [replace(each, document=documents[each.document.id]) for each in run.assessments]
        names = {old: document.id for old, document in documents.items()}
        review, audit = run.review.renamed("document", names), run.audit and run.audit.renamed(names)
        renamed[folder] = replace(run, assessments=tuple(assessments), review=review, audit=audit)
    return renamed


@dataclass(slots=True)
class _Joint:
    """The runs that have been added so far. Judges are keyed by their names in the joined run."""

    documents: dict[str, Document] = field(default_factory=dict)
    assessments: dict[tuple[str, str], Assessment] = field(default_factory=dict)
    judges: dict[str, JudgeRecord] = field(default_factory=dict)
    original_names: dict[str, str] = field(default_factory=dict)
    reviewed_parts: list[Run] = field(default_factory=list)
    shards: dict[str, set[str]] = field(default_factory=dict)
    known_missing: set[str] = field(default_factory=set)

    def add(self, run: Run, folder: Path) -> None:
        for document in run.documents:
            known = self.documents.setdefault(document.id, document)
            if (known.source, known.translation) != (document.source, document.translation):
                raise InputError(f"{folder}: {document.id} has another text in an earlier run. Rename one system.")
        names: dict[str, str] = {}
        records: dict[str, JudgeRecord] = {}
        # A consensus comes after its members, so their names are known by then.
        for judge, record in run.judge_records.items():
            records[judge] = replace(record, members=tuple(names.get(each, each) for each in record.members))
            names[judge] = self._name(judge, records[judge], run, folder)
        for judge, name in names.items():
            self._add_judge(name, records[judge], run.settings_record.shard)
            self.original_names[name] = judge
        for assessment in run.assessments:
            name, id = names[assessment.judge], assessment.document.id
            earlier = self.assessments.get((name, id))
            if earlier is None or assessment.judged > earlier.judged:
                self.assessments[name, id] = replace(assessment, judge=name, document=self.documents[id])
        if run.review or run.audit:
            renamed = tuple(replace(each, judge=names[each.judge]) for each in run.assessments)
            self.reviewed_parts.append(replace(run, assessments=renamed, review=run.review.renamed("judge", names)))
        self.known_missing.update(run.missing_shards)

    def _add_judge(self, name: str, record: JudgeRecord, shard: str | None) -> None:
        if earlier := self.judges.get(name):
            record = replace(
                earlier, signature=earlier.signature.joined(record.signature), account=earlier.account + record.account
            )
        self.judges[name] = record
        if shard:
            self.shards.setdefault(name, set()).add(shard)

    def _name(self, judge: str, own: JudgeRecord, run: Run, folder: Path) -> str:
        """The name of the same judge with the same method, or else a new one."""
        for name, record in self.judges.items():
            overlapping = any((name, document.id) in self.assessments for document in run.documents)
            same_name = judge in (name, self.original_names[name])
            same_members = record.members == own.members
            # Other documents come with other glossaries, and are still the same judge's work.
            alike = replace(own.signature, glossary=record.signature.glossary, reference=record.signature.reference)
            if same_name and same_members and record.signature.is_same_method(own.signature if overlapping else alike):
                return name
        candidates = (judge, f"{judge} @ {folder.resolve().name}", f"{judge} @ {folder}")
        return next(name for name in candidates if name not in self.judges)

    def missing_shards(self) -> tuple[str, ...]:
        missing = self.known_missing.difference(*self.shards.values())
        for seen in self.shards.values():
            counts = {int(shard.partition("/")[2]) for shard in seen}
            missing |= {f"{index}/{count}" for count in counts for index in range(1, count + 1)} - seen
        return tuple(sorted(missing))
