"""Submissions to the WMT25 Terminology task, with their test sets."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from judge.documents import Document, Glossary, Segment
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.json_files import read_rows, validated
from judge.readers.read_options import ReadOptions

_SUBMISSION_NAME = re.compile(
    r"(?P<team>.+?)(\.(?P<year>\d{4}))?\.(?P<direction>[a-z]{4})\.(?P<mode>proper|random|noterm)\.jsonl", re.IGNORECASE
)
_TEST_FILE_NAME = re.compile(r"full_data(_(?P<year>\d{4})|\.(?P<direction>[a-z]{4}))\.jsonl", re.IGNORECASE)
_TRACK_2_LOCALES = {"enzh": LanguagePair("en", "zh-Hant-HK"), "zhen": LanguagePair("zh-Hant-HK", "en")}


class TaskTerms(BaseModel):
    proper: dict[str, str | list[str]]
    random: dict[str, str | list[str]] = {}


@dataclass(frozen=True, slots=True)
class _Submission:
    """A file, and what its name says. Track 2's files have a year, and Track 1's have none."""

    path: Path
    team: str
    year: str | None
    direction: str
    mode: str


def language_of(code: str) -> str:
    """The Chinese of the Terminology tasks is Traditional."""
    return "zh-Hant" if code == "zh" else code


def is_task_file(path: Path) -> bool:
    return bool(_SUBMISSION_NAME.fullmatch(path.name) or _TEST_FILE_NAME.fullmatch(path.name))


def read(paths: Sequence[Path], test_files: Sequence[Path], options: ReadOptions) -> list[Document]:
    """Each submission's rows beside the test set's. Test files given alone are read as the system `reference`."""
    test_files_by_name = {file.name.lower(): file for file in test_files}
    submitted = [path for path in paths if not _TEST_FILE_NAME.fullmatch(path.name)]
    submissions = [_parse_name(path) for path in submitted or paths]
    wanted = [each for each in submissions if options.wants(each.team, each.mode)]
    if not wanted:
        offered = dict.fromkeys(f"{each.team} ({each.mode})" for each in submissions)
        raise InputError(f"--system and --mode choose no submission (found: {', '.join(offered)}).")
    test_set = cache(lambda path, year, direction: _test_set(path, year, direction, options))
    documents: list[Document] = []
    for each in wanted:
        name = f"full_data_{each.year}.jsonl" if each.year else f"full_data.{each.direction}.jsonl"
        if name not in test_files_by_name:
            raise InputError(f"{each.path}: its test set {name} is not in {options.testset}. Check --testset.")
        documents += _documents(each, test_set(test_files_by_name[name], each.year, each.direction), options)
    return documents


def _parse_name(path: Path) -> _Submission:
    if name := _TEST_FILE_NAME.fullmatch(path.name):
        # Track 2 translates the reports of odd years from English, and those of even years into it.
        direction = name["direction"] or ("enzh" if int(name["year"]) % 2 else "zhen")
        return _Submission(path, "reference", name["year"], direction.lower(), "proper")
    if name := _SUBMISSION_NAME.fullmatch(path.name):
        return _Submission(path, name["team"], name["year"], name["direction"].lower(), name["mode"].lower())
    raise InputError(f"{path}: a submission is named TEAM.YEAR.DIRECTION.MODE.jsonl or TEAM.DIRECTION.MODE.jsonl.")


def _test_set(path: Path, year: str | None, direction: str, options: ReadOptions) -> list[Document | None]:
    """A document without a translation for each row, and None for one that was skipped."""
    source_key, target_key = direction[:2], direction[2:]
    rows = read_rows(path, options)
    documents: list[Document | None] = [None] * len(rows)
    last_terms = None
    for index, row in enumerate(rows):
        with options.checking_row():
            source = row.text(source_key)
            written = {mode: row.fields[mode] for mode in TaskTerms.model_fields if mode in row.fields}
            # Rows that repeat a glossary share one object, and so one matcher.
            if written != last_terms:
                terms = validated(TaskTerms, written, row.place)
                proper, random, last_terms = Glossary.of(terms.proper), Glossary.of(terms.random), written
            documents[index] = Document(
                source=source,
                translation="",
                source_lang=language_of(source_key),
                target_lang=language_of(target_key),
                locales=_TRACK_2_LOCALES.get(direction) if year else None,
                doc=f"{year or direction}/{index}",
                glossary=proper,
                reference=row.text(target_key) if target_key in row.fields else None,
                random_glossary=random,
            )
    return documents


def _documents(submission: _Submission, test_set: list[Document | None], options: ReadOptions) -> Iterator[Document]:
    """Rows pair by position, so their numbers and their sources must agree."""
    source_key, target_key = submission.direction[:2], submission.direction[2:]
    rows = read_rows(submission.path, options)
    paired = [(index, row, each) for index, (row, each) in enumerate(zip(rows, test_set, strict=False)) if each]
    if len(rows) != len(test_set):
        strays = (
            row.line for _, row, each in paired if not _is_same_text(str(row.fields.get(source_key)), each.source)
        )
        line = next(strays, rows[min(len(rows), len(test_set)) - 1].line + 1)
        cause = f"it has {len(rows)} rows, and the test set {len(test_set)}"
        raise InputError(f"{submission.path}, line {line}: {cause}. Submit one row for each.")
    for index, row, expected in paired:
        with options.checking_row():
            if not _is_same_text(row.text(source_key), expected.source):
                raise InputError(f"{row.place}: the source is not that of the test set's row {index + 1}.")
            translation = row.text(target_key)
            # A row of Track 1 is one sentence, and a row of Track 2 is prose.
            sentence = Segment(str(index), (0, len(expected.source)), (0, len(translation)))
            segments = () if submission.year else (sentence,)
            yield replace(
                expected, translation=translation, system=submission.team, mode=submission.mode, segments=segments
            )


def _is_same_text(one: str, other: str) -> bool:
    """But for white space and the composition of accents."""
    return one == other or unicodedata.normalize("NFC", one).split() == unicodedata.normalize("NFC", other).split()
