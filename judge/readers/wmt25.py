"""Submissions to the WMT25 Terminology task, with their test sets."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.documents import Document, Glossary, Segment
from judge.problems import InputError
from judge.readers.json_files import read_objects
from judge.readers.read_options import ReadOptions

_SUBMISSION = re.compile(
    r"(?P<team>.+?)(\.(?P<year>\d{4}))?\.(?P<direction>[a-z]{4})\.(?P<mode>proper|random|noterm)\.jsonl", re.IGNORECASE
)
_TEST_FILE = re.compile(r"full_data(_(?P<year>\d{4})|\.(?P<direction>[a-z]{4}))\.jsonl", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    source: str
    reference: str | None
    proper: Glossary
    random: Glossary


def is_submission(path: Path) -> bool:
    return _SUBMISSION.fullmatch(path.name) is not None


def is_test_file(path: Path) -> bool:
    return _TEST_FILE.fullmatch(path.name) is not None


def read(paths: Sequence[Path], test_files: Sequence[Path], options: ReadOptions) -> list[Document]:
    """Each submission's rows beside the test set's. Test files given alone are read as the system `reference`."""
    by_name = {file.name.lower(): file for file in test_files}
    submissions = [path for path in paths if not is_test_file(path)]
    loaded: dict[tuple[Path, str], list[_Row]] = {}
    documents, offered = [], []
    for path in submissions or paths:
        team, year, direction, mode = _parse_name(path)
        offered.append(f"{team} ({mode})")
        if not options.wants(team, mode):
            continue
        name = f"full_data_{year}.jsonl" if year else f"full_data.{direction}.jsonl"
        if name not in by_name:
            raise InputError(f"{path}: its test set {name} is not in {options.testset}. Check --testset.")
        test_file = by_name[name]
        if (test_file, direction) not in loaded:
            loaded[test_file, direction] = _test_rows(test_file, direction, options)
        rows = loaded[test_file, direction]
        # Track 2's Chinese is Traditional.
        source_lang, target_lang = ("zh-Hant" if code == "zh" else code for code in (direction[:2], direction[2:]))
        translations = _translations(path, direction, rows, test_file, options)
        for index, (row, translation) in enumerate(zip(rows, translations, strict=True)):
            whole = Segment(str(index), (0, len(row.source)), (0, len(translation)))
            documents.append(
                Document(
                    source=row.source,
                    translation=translation,
                    source_lang=source_lang,
                    target_lang=target_lang,
                    system=team,
                    mode=mode,
                    doc=f"{year or direction}/{index}",
                    glossary=row.proper,
                    segments=() if year else (whole,),
                    reference=row.reference,
                    random_glossary=row.random,
                )
            )
    if not documents:
        raise InputError(f"--system and --mode choose no submission (found: {', '.join(dict.fromkeys(offered))}).")
    return documents


def _parse_name(path: Path) -> tuple[str, str | None, str, str]:
    if test := _TEST_FILE.fullmatch(path.name):
        year = test["year"]
        direction = ("enzh" if int(year) % 2 else "zhen") if year else test["direction"].lower()
        return "reference", year, direction, "proper"
    name = _SUBMISSION.fullmatch(path.name)
    if name is None:
        raise InputError(f"{path}: a submission is named TEAM.YEAR.DIRECTION.MODE.jsonl or TEAM.DIRECTION.MODE.jsonl.")
    return name["team"], name["year"], name["direction"].lower(), name["mode"].lower()


def _rows(path: Path, options: ReadOptions) -> list[tuple[int, dict[str, Any]]]:
    objects = read_objects(path, options.encoding)
    return [(line, {key.strip().lower(): value for key, value in row.items()}) for line, row in objects]


def _text(row: dict[str, Any], key: str, place: str) -> str:
    value = row.get(key)
    if not isinstance(value, str):
        raise InputError(f'{place}: no text under "{key}" (keys: {", ".join(row)}). Use "" where there is none.')
    return value.replace("\r\n", "\n")


def _test_rows(path: Path, direction: str, options: ReadOptions) -> list[_Row]:
    rows = []
    # Every row of a Track 2 file repeats the year's glossaries.
    last: dict[str, tuple[object, Glossary]] = {}
    for line, row in _rows(path, options):
        place = f"{path}, line {line}"
        if "proper" not in row:
            raise InputError(f'{place}: no "proper" glossary, so this is not a WMT25 test set.')
        for mode in ("proper", "random"):
            entries = row.get(mode, {})
            if mode not in last or last[mode][0] != entries:
                last[mode] = (entries, _glossary(entries, f'{place}, "{mode}"'))
        reference = _text(row, direction[2:], place) if direction[2:] in row else None
        rows.append(_Row(line, _text(row, direction[:2], place), reference, last["proper"][1], last["random"][1]))
    return rows


def _glossary(entries: object, place: str) -> Glossary:
    if not isinstance(entries, dict) or not all(
        isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))
        for value in entries.values()
    ):
        raise InputError(f"{place}: a glossary maps each term to a string or a list of strings.")
    return Glossary.of(entries)


def _translations(path: Path, direction: str, rows: list[_Row], test_file: Path, options: ReadOptions) -> list[str]:
    submitted = _rows(path, options)
    counts = f"it has {len(submitted)} rows, and the test set {len(rows)}"
    translations = []
    for (line, row), expected in zip(submitted, rows, strict=False):
        place = f"{path}, line {line}"
        source = _text(row, direction[:2], place)
        if source != expected.source and _comparable(source) != _comparable(expected.source):
            cause = counts if len(submitted) != len(rows) else "rows pair by position"
            raise InputError(f"{place}: the source is not that of {test_file}, line {expected.line}; {cause}.")
        translations.append(_text(row, direction[2:], place))
    if len(submitted) != len(rows):
        line = submitted[len(rows)][0] if len(submitted) > len(rows) else (submitted[-1][0] if submitted else 0) + 1
        raise InputError(f"{path}, line {line}: {counts} ({test_file}). Submit one row for each.")
    return translations


def _comparable(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split()
