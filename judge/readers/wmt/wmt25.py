"""Submissions to the WMT25 Terminology task, with their test sets."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.documents import NO_GLOSSARY, Document, Glossary, Segment
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.json_files import JsonRow, read_rows, text_under, with_plain_keys
from judge.readers.json_repeats import RepeatSharingDecoder
from judge.readers.read_options import ReadOptions

_SUBMISSION_NAME = re.compile(
    r"(?P<team>.+?)(\.(?P<year>\d{4}))?\.(?P<direction>[a-z]{4})\.(?P<mode>proper|random|noterm)\.jsonl", re.IGNORECASE
)
_TEST_FILE_NAME = re.compile(r"full_data(_(?P<year>\d{4})|\.(?P<direction>[a-z]{4}))\.jsonl", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Submission:
    """A file, and what its name says. Track 2's files have a year, and Track 1's have none."""

    path: Path
    team: str
    year: str | None
    direction: str
    mode: str

    @property
    def keys(self) -> LanguagePair:
        """The keys of a row's two texts."""
        return LanguagePair(self.direction[:2], self.direction[2:])

    @property
    def test_file_name(self) -> str:
        return f"full_data_{self.year}.jsonl" if self.year else f"full_data.{self.direction}.jsonl"


@dataclass(frozen=True, slots=True)
class _TestRow:
    line: int
    source: str
    reference: str | None
    proper: Glossary
    random: Glossary


@dataclass(frozen=True, slots=True)
class _TestSet:
    """`rows` are by their index, and lack those that were skipped."""

    path: Path
    rows: dict[int, _TestRow]
    length: int


class _GlossaryColumn:
    """The glossaries under one key. Every row of a Track 2 file repeats the year's, and gets the same object."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._last_entries: object = {}
        self._last_glossary = NO_GLOSSARY

    def of(self, row: JsonRow, path: Path) -> Glossary:
        entries = row.fields.get(self._key, {})
        if entries != self._last_entries:
            if not isinstance(entries, dict) or not all(map(_is_renderings, entries.values())):
                raise InputError(
                    f'{path}, line {row.line}, "{self._key}": '
                    "a glossary maps each term to a string or a list of strings."
                )
            self._last_entries = entries
            self._last_glossary = Glossary.of(entries)
        return self._last_glossary


def is_submission(path: Path) -> bool:
    return _SUBMISSION_NAME.fullmatch(path.name) is not None


def is_test_file(path: Path) -> bool:
    return _TEST_FILE_NAME.fullmatch(path.name) is not None


def read(paths: Sequence[Path], test_files: Sequence[Path], options: ReadOptions) -> list[Document]:
    """Each submission's rows beside the test set's. Test files given alone are read as the system `reference`."""
    test_files_by_name = {file.name.lower(): file for file in test_files}
    submitted_paths = [path for path in paths if not is_test_file(path)]
    submissions = [_parse_name(path) for path in submitted_paths or paths]
    test_sets: dict[tuple[Path, str], _TestSet] = {}
    documents: list[Document] = []
    for submission in submissions:
        if not options.wants(submission.team, submission.mode):
            continue
        test_file = test_files_by_name.get(submission.test_file_name)
        if test_file is None:
            raise InputError(
                f"{submission.path}: its test set {submission.test_file_name} is not in {options.testset}. "
                "Check --testset."
            )
        key = (test_file, submission.direction)
        if key not in test_sets:
            test_sets[key] = _read_test_set(test_file, submission, options)
        documents += _documents(submission, test_sets[key], options)
    if not test_sets:
        offered = dict.fromkeys(f"{submission.team} ({submission.mode})" for submission in submissions)
        raise InputError(f"--system and --mode choose no submission (found: {', '.join(offered)}).")
    return documents


def _parse_name(path: Path) -> _Submission:
    if name := _TEST_FILE_NAME.fullmatch(path.name):
        direction = _direction_of_year(name["year"]) if name["year"] else name["direction"].lower()
        return _Submission(path, "reference", name["year"], direction, "proper")
    if name := _SUBMISSION_NAME.fullmatch(path.name):
        return _Submission(path, name["team"], name["year"], name["direction"].lower(), name["mode"].lower())
    raise InputError(f"{path}: a submission is named TEAM.YEAR.DIRECTION.MODE.jsonl or TEAM.DIRECTION.MODE.jsonl.")


def _direction_of_year(year: str) -> str:
    """Track 2 translates the reports of odd years from English, and those of even years into it."""
    return "enzh" if int(year) % 2 else "zhen"


def _language(key: str) -> str:
    """Track 2's Chinese is Traditional."""
    return "zh-Hant" if key == "zh" else key


def _documents(submission: _Submission, test_set: _TestSet, options: ReadOptions) -> Iterator[Document]:
    for index, translation in _read_translations(submission, test_set, options).items():
        row = test_set.rows[index]
        # A row of Track 1 is one sentence, and a row of Track 2 is prose.
        whole_row = Segment(str(index), (0, len(row.source)), (0, len(translation)))
        yield Document(
            source=row.source,
            translation=translation,
            source_lang=_language(submission.keys.source),
            target_lang=_language(submission.keys.target),
            system=submission.team,
            mode=submission.mode,
            doc=f"{submission.year or submission.direction}/{index}",
            glossary=row.proper,
            segments=() if submission.year else (whole_row,),
            reference=row.reference,
            random_glossary=row.random,
        )


def _rows_with_plain_keys(path: Path, submission: _Submission, options: ReadOptions) -> list[JsonRow]:
    """The rows of the submission or of its test file."""
    # Nine tenths of a Track 2 file are the year's glossaries, repeated in every row.
    decoder = RepeatSharingDecoder() if submission.year else None
    return [with_plain_keys(row) for row in read_rows(path, options, decoder)]


def _read_test_set(path: Path, submission: _Submission, options: ReadOptions) -> _TestSet:
    keys = submission.keys
    proper = _GlossaryColumn("proper")
    random = _GlossaryColumn("random")
    json_rows = _rows_with_plain_keys(path, submission, options)
    rows = {}
    for index, row in enumerate(json_rows):
        with options.bad_rows.checking_row():
            if "proper" not in row.fields and not row.fault:
                raise InputError(f'{path}, line {row.line}: no "proper" glossary, so this is not a WMT25 test set.')
            source = text_under(keys.source, row, path)
            reference = text_under(keys.target, row, path) if keys.target in row.fields else None
            rows[index] = _TestRow(row.line, source, reference, proper.of(row, path), random.of(row, path))
    return _TestSet(path, rows, len(json_rows))


def _is_renderings(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, str)


def _read_translations(submission: _Submission, test_set: _TestSet, options: ReadOptions) -> dict[int, str]:
    """By the index of the test set's row. Rows pair by position, so their numbers and their sources must agree."""
    path = submission.path
    rows = _rows_with_plain_keys(path, submission, options)
    if len(rows) != test_set.length:
        raise InputError(
            f"{path}, line {_first_unpaired_line(rows, submission, test_set)}: it has {len(rows)} rows, "
            f"and the test set {test_set.length} ({test_set.path}). Submit one row for each."
        )
    translations = {}
    for index, expected in test_set.rows.items():
        row = rows[index]
        with options.bad_rows.checking_row():
            if not _is_same_text(text_under(submission.keys.source, row, path), expected.source):
                raise InputError(
                    f"{path}, line {row.line}: the source is not that of {test_set.path}, line {expected.line}; "
                    "rows pair by position."
                )
            translations[index] = text_under(submission.keys.target, row, path)
    return translations


def _first_unpaired_line(rows: list[JsonRow], submission: _Submission, test_set: _TestSet) -> int:
    for index, row in enumerate(rows[: test_set.length]):
        source = str(row.fields.get(submission.keys.source))
        if index in test_set.rows and not _is_same_text(source, test_set.rows[index].source):
            return row.line
    if len(rows) > test_set.length:
        return rows[test_set.length].line
    return rows[-1].line + 1 if rows else 1


def _is_same_text(one: str, other: str) -> bool:
    """But for white space and the composition of accents."""
    return one == other or unicodedata.normalize("NFC", one).split() == unicodedata.normalize("NFC", other).split()
