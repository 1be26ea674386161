"""Submissions to the WMT26 Terminology task: a JSON list of documents in each file."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from judge import languages
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.bilingual.row_documents import chosen_pairs
from judge.readers.json_files import kind_of, with_plain_line_ends
from judge.readers.read_options import ReadOptions
from judge.readers.wmt.wmt26_testsets import (
    TaskPart,
    Wmt26TestSet,
    files_by_part,
    is_test_file,
    read_json,
    read_test_set,
    track_of_folder,
)

log = logging.getLogger(__name__)

_SUBMISSION_NAME = re.compile(
    r"(?P<system>.+)\.(?P<mode>proper|random|noterm|sample)\.(?P<domain>[^.]+)\.(?P<pair>[a-z]{4})\.json", re.IGNORECASE
)
_TRACK_BY_MODE = {"proper": 1, "random": 1, "sample": 2}
_ITEMS = TypeAdapter(list[object])


@dataclass(frozen=True, slots=True)
class _Wmt26Submission:
    path: Path
    system: str
    mode: str
    part: TaskPart

    @property
    def pair(self) -> LanguagePair:
        """The task's Chinese is Traditional."""
        codes = (self.part.pair[:2], self.part.pair[2:])
        return LanguagePair(*("zh-Hant" if code == "zh" else languages.tag(code, str(self.path)) for code in codes))


def is_submission(path: Path) -> bool:
    return _SUBMISSION_NAME.fullmatch(path.name) is not None


def read(paths: Sequence[Path], test_files: Sequence[Path], options: ReadOptions) -> list[Document]:
    """Each document beside the test set's, as prose. Every mode is judged against the `proper` glossary."""
    files = files_by_part(test_files)
    submissions = _of_tracks_in(files, [_parse_name(path, files) for path in paths if not is_test_file(path)])
    pairs = chosen_pairs([each.pair for each in submissions], options, options.testset)
    in_languages = [each for each in _with_tracks_apart(submissions) if each.pair in pairs]
    wanted = [each for each in in_languages if options.wants(each.system, each.mode)]

    test_sets: dict[TaskPart, Wmt26TestSet] = {}
    documents: list[Document] = []
    # If no file is chosen, all are read, so that the refusal can say which systems and modes there are.
    for submission in wanted or in_languages:
        part = submission.part
        if part not in files:
            raise InputError(
                f"{submission.path}: Track {part.track}'s text.{part.domain}.{part.pair}.json "
                f"is not in {options.testset}. Check --testset."
            )
        if part not in test_sets:
            test_sets[part] = read_test_set(files[part], part, options.encoding)
        documents += _documents(submission, pairs[submission.pair], test_sets[part], options)
    return documents


def _parse_name(path: Path, files: Mapping[TaskPart, Path]) -> _Wmt26Submission:
    name = _SUBMISSION_NAME.fullmatch(path.name)
    if name is None:
        raise InputError(f"{path}: a submission is named SYSTEM.MODE.DOMAIN.PAIR.json.")
    mode, domain, pair = name["mode"].lower(), name["domain"].lower(), name["pair"].lower()
    offered = {part.track for part in files if (part.domain, part.pair) == (domain, pair)}
    track = _TRACK_BY_MODE.get(mode) or track_of_folder(path) or _track_of_noterm(path, name, offered)
    return _Wmt26Submission(path, name["system"], mode, TaskPart(track, domain, pair))


def _track_of_noterm(path: Path, name: re.Match[str], offered: set[int]) -> int:
    """Both tracks have that mode. The system's other modes in the same folder tell, or else the test set."""
    beside = {
        track
        for mode, track in _TRACK_BY_MODE.items()
        if path.with_name(f"{name['system']}.{mode}.{name['domain']}.{name['pair']}.json").exists()
    }
    for tracks in (beside, offered):
        if len(tracks) == 1:
            return min(tracks)
    if not offered:
        return 1
    raise InputError(f"{path}: it could be of either track. Put it in a folder named track1 or track2.")


def _of_tracks_in(files: Mapping[TaskPart, Path], submissions: list[_Wmt26Submission]) -> list[_Wmt26Submission]:
    """A test set of one track chooses that track, if there are submissions to it."""
    tracks = {part.track for part in files}
    kept = [each for each in submissions if each.part.track in tracks]
    if kept and len(kept) < len(submissions):
        log.warning("Leaving out the submissions to the track that --testset lacks (%d).", len(submissions) - len(kept))
    return kept or submissions


def _with_tracks_apart(submissions: list[_Wmt26Submission]) -> list[_Wmt26Submission]:
    """Systems are compared within a mode, and the two tracks' `noterm` have other documents and other systems."""
    if len({each.part.track for each in submissions}) < 2:
        return submissions
    return [
        replace(each, mode="noterm-track2") if (each.mode, each.part.track) == ("noterm", 2) else each
        for each in submissions
    ]


def _documents(
    submission: _Wmt26Submission, pair: LanguagePair, test_set: Wmt26TestSet, options: ReadOptions
) -> Iterator[Document]:
    path, part = submission.path, submission.part
    items = read_json(path, _ITEMS, options.encoding)
    if len(items) != len(test_set.sources):
        raise InputError(
            f"{path}: it has {len(items)} documents, and the test set {len(test_set.sources)}. "
            "They pair by position, so submit one for each."
        )
    for index, item in enumerate(items):
        if not isinstance(item, str):
            options.bad_rows.reject(f'{path}, item {index + 1}: is {kind_of(item)}, not text. Use "" for none.')
            continue
        yield Document(
            source=test_set.sources[index],
            translation=with_plain_line_ends(item),
            source_lang=pair.source,
            target_lang=pair.target,
            system=submission.system,
            mode=submission.mode,
            doc=f"track{part.track}/{part.domain}/{index}",
            domain=part.domain,
            glossary=test_set.proper,
            reference=test_set.references[index],
            random_glossary=test_set.random,
        )
