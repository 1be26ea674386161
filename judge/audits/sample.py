"""Which windows an audit draws, in which order, and how far its reviewer has come."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple, Protocol, TypeVar

from pydantic import ValidationError

from judge.assessments import Assessment, Judgement
from judge.documents import Link, trim
from judge.problems import InputError, validation_cause
from judge.runs.audit_records import Audit, SampledWindow, WindowCheck
from judge.runs.run import Run
from judge.segments import touched_segments

_DIGEST_BYTES = 8
_FIRST_SAMPLE = {"windows": 100, "seed": 1}


class Stratum(NamedTuple):
    """Each has a sample of its own."""

    system: str
    mode: str
    direction: str


@dataclass(frozen=True, slots=True)
class AuditWindow:
    """A window that can be drawn. `stretch` names its source, and is the same for every system that is cut there."""

    assessment: Assessment
    judgement: Judgement
    stretch: bytes
    repeat: int
    """How many windows before it in its document have the same source."""

    @property
    def extent(self) -> Link:
        """Without the white space at its ends."""
        document, window = self.assessment.document, self.judgement.window
        return Link(trim(document.source, window.source), trim(document.translation, window.target))

    @property
    def segments(self) -> list[int]:
        """The indexes of those that it reaches into."""
        document = self.assessment.document
        return touched_segments(document, "source", self.extent.source) if document.segments else []

    @property
    def key(self) -> tuple[str, str]:
        """Its document, and a digest of all that a reviewer sees of it."""
        document, extent = self.assessment.document, self.extent
        segments = (document.segments[index] for index in self.segments)
        tags = [(each.source_tags, each.target_tags) for each in segments if each.source_tags or each.target_tags]
        texts = map(str.strip, document.texts_of(extent))
        return document.id, _digest(*texts, tags, self.repeat).hex()


def planned_audit(run: Run, stored: Audit | None, given: Mapping[str, object]) -> Audit:
    """What is None in `given` stays as it is stored."""
    if given["judge"] is not None and given["judge"] not in run.judges:
        raise InputError(f"--judge {given['judge']}: the run's judges are {', '.join(run.judges)}.")
    before = dict(stored) if stored else _FIRST_SAMPLE
    judge = audited_judge(run.assessments, stored.judge if stored else None)
    changed = {name: value for name, value in given.items() if value is not None}
    try:
        return Audit.model_validate({**before, "judge": judge, **changed})
    except ValidationError as error:
        cause = validation_cause(error)
        raise InputError(f"--{cause.field} {cause.value}: {cause.reason}.") from None


def audited_judge(assessments: Sequence[Assessment], wanted: str | None) -> str:
    """The wanted one if the run has it, or else the first that is more than the rules."""
    judges = list(dict.fromkeys(each.judge for each in assessments))
    if wanted in judges:
        return wanted
    return next((judge for judge in judges if judge != "rules"), judges[0])


def populations(assessments: Sequence[Assessment], judge: str) -> dict[Stratum, list[AuditWindow]]:
    """Every window, gaps and unjudged ones too. A document that the judge was not given has another judge's."""
    by_document = {each.document.id: each for each in reversed(assessments)}
    by_document |= {each.document.id: each for each in assessments if each.judge == judge}
    found: dict[Stratum, list[AuditWindow]] = {}
    seen: Counter[tuple[Stratum, str]] = Counter()
    for _, assessment in sorted(by_document.items()):
        document = assessment.document
        stratum = Stratum(document.system, document.mode, document.direction)
        seen_here: Counter[str] = Counter()
        for judgement in assessment.judgements:
            source = document.source[slice(*judgement.window.source)].strip()
            stretch = _digest(stratum.direction, source, seen[stratum, source])
            found.setdefault(stratum, []).append(AuditWindow(assessment, judgement, stretch, seen_here[source]))
            seen[stratum, source] += 1
            seen_here[source] += 1
    return found


class _HasStretch(Protocol):
    @property
    def stretch(self) -> bytes: ...


Drawn = TypeVar("Drawn", bound=_HasStretch)


def in_random_order(windows: Iterable[Drawn], seed: int) -> list[Drawn]:
    """Any first part is a simple random sample. A window's lot depends on the seed and its source alone.

    So a larger sample extends a smaller one, systems share their sources, and a redelivery moves no other window.
    """
    salt = _digest(seed)
    return sorted(windows, key=lambda window: hashlib.blake2s(salt + window.stretch).digest())


@dataclass(frozen=True, slots=True)
class AuditProgress:
    """`windows` is the whole population in random order. `checks` has a check or None for each that is sampled."""

    windows: Sequence[AuditWindow]
    checks: Sequence[WindowCheck | None]
    seed: int

    @property
    def sample(self) -> Sequence[AuditWindow]:
        return self.windows[: len(self.checks)]

    @property
    def skipped(self) -> list[int]:
        """The places, from 1, of open windows that she has gone past. Another sample's checks are no sign of that."""
        reached = [place for place, check in enumerate(self.checks) if check and check.seed in (self.seed, None)]
        return [place + 1 for place in range(max(reached, default=0)) if self.checks[place] is None]

    @property
    def sound(self) -> list[WindowCheck]:
        """The checks that are a random sample.

        After a skip there are none: if she skips what is hard, the windows before the first skip are all easy.
        """
        return [] if self.skipped else list(filter(None, takewhile(bool, self.checks)))


def audit_progress(assessments: Sequence[Assessment], audit: Audit) -> dict[Stratum, AuditProgress]:
    standing = {key: check for key, check in audit.latest().items() if check.errors is not None}
    progress = {}
    for stratum, windows in populations(assessments, audited_judge(assessments, audit.judge)).items():
        ordered = in_random_order(windows, audit.seed)
        checks = [standing.get(window.key) for window in ordered[: audit.windows]]
        progress[stratum] = AuditProgress(ordered, checks, audit.seed)
    return progress


def is_blind_now(audit: Audit, progress: Mapping[Stratum, AuditProgress]) -> bool:
    """The judge's marks stay hidden until the folder holds a check of every sampled window."""
    return audit.blind and any(None in each.checks for each in progress.values())


BLIND_NOTICE = "The judge's results are not shown while a blind audit is unfinished. judge audit --no-blind ends that."


def hides_judge(run: Run) -> bool:
    audit = run.audit
    return audit is not None and audit.blind and is_blind_now(audit, audit_progress(run.assessments, audit))


def lapsed_checks(assessments: Sequence[Assessment], audit: Audit) -> list[WindowCheck]:
    """Those whose window is not in the run as it was."""
    standing = [check for check in audit.latest().values() if check.errors is not None]
    present = window_keys(assessments, audit, {check.document for check in standing})
    return [check for check in standing if check.key not in present]


def window_keys(assessments: Sequence[Assessment], audit: Audit, documents: set[str]) -> set[tuple[str, str]]:
    of_documents = [each for each in assessments if each.document.id in documents]
    by_stratum = populations(of_documents, audited_judge(assessments, audit.judge))
    return {window.key for windows in by_stratum.values() for window in windows}


def with_sample(assessments: Sequence[Assessment], audit: Audit) -> Audit:
    sample = [
        SampledWindow(document=window.key[0], window=window.key[1], index=window.judgement.window.index, place=place)
        for progress in audit_progress(assessments, audit).values()
        for place, window in enumerate(progress.sample, 1)
    ]
    return audit.model_copy(update={"sample": tuple(sample)})


def _digest(*parts: object) -> bytes:
    return hashlib.blake2s(ascii(parts).encode(), digest_size=_DIGEST_BYTES).digest()
