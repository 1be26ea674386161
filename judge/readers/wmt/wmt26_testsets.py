"""The test sets of the WMT26 Terminology task: the public files, or the unified ones that have the references too."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from judge.documents import NO_GLOSSARY, Glossary
from judge.problems import InputError, validation_cause
from judge.readers.files import read_text
from judge.readers.json_files import parse_values, with_plain_line_ends

_TEXT_NAME = re.compile(r"text\.(?P<domain>[^.]+)\.(?P<pair>[a-z]{4})\.json", re.IGNORECASE)
_UNIFIED_NAME = re.compile(r".+\.(?P<domain>[^.]+)\.(?P<pair>[a-z]{4})\.track(?P<track>[12])\.json", re.IGNORECASE)
_SIDE_FILE_NAME = re.compile(r"(terms|sample)\.[^.]+\.[a-z]{4}\.json", re.IGNORECASE)
_TRACK_FOLDER = re.compile(r"track[-_ ]?([12])", re.IGNORECASE)

Content = TypeVar("Content")


@dataclass(frozen=True, slots=True)
class TaskPart:
    """The two tracks have other texts under the same domain and pair."""

    track: int
    domain: str
    pair: str


@dataclass(frozen=True, slots=True)
class Wmt26TestSet:
    sources: list[str]
    references: list[str | None]
    proper: Glossary = NO_GLOSSARY
    random: Glossary = NO_GLOSSARY


class _PublicTerms(BaseModel):
    proper: dict[str, str | list[str]]
    random: dict[str, str | list[str]] = {}


class _TermEntry(BaseModel):
    source: str
    targets: list[str]


class _UnifiedTerms(BaseModel):
    proper: list[_TermEntry] = []
    random: list[_TermEntry] = []


class _UnifiedParagraph(BaseModel):
    source: str
    reference: str | None = None


class _UnifiedDocument(BaseModel):
    paragraphs: list[_UnifiedParagraph]


class _UnifiedFile(BaseModel):
    paragraph_delimiter: str | None = None
    documents: list[_UnifiedDocument]
    glossary: _UnifiedTerms | None = None


def is_test_file(path: Path) -> bool:
    return any(name.fullmatch(path.name) for name in (_TEXT_NAME, _UNIFIED_NAME, _SIDE_FILE_NAME))


def track_of_folder(path: Path) -> int | None:
    named = _TRACK_FOLDER.fullmatch(path.resolve().parent.name)
    return int(named[1]) if named else None


def files_by_part(files: Sequence[Path]) -> dict[TaskPart, Path]:
    """A unified file comes before a public one. A public text with terms beside it is of Track 1."""
    public, unified = {}, {}
    for file in files:
        if name := _UNIFIED_NAME.fullmatch(file.name):
            unified[TaskPart(int(name["track"]), name["domain"].lower(), name["pair"].lower())] = file
        elif name := _TEXT_NAME.fullmatch(file.name):
            track = track_of_folder(file) or (1 if _terms_beside(file).exists() else 2)
            public[TaskPart(track, name["domain"].lower(), name["pair"].lower())] = file
    return public | unified


def read_test_set(path: Path, part: TaskPart, encoding: str | None) -> Wmt26TestSet:
    if _UNIFIED_NAME.fullmatch(path.name):
        return _from_unified(read_json(path, TypeAdapter(_UnifiedFile), encoding))
    sources = [with_plain_line_ends(text) for text in read_json(path, TypeAdapter(list[str]), encoding)]
    references: list[str | None] = [None] * len(sources)
    if part.track == 2:
        return Wmt26TestSet(sources, references)
    terms = read_json(_terms_beside(path), TypeAdapter(_PublicTerms), encoding)
    return Wmt26TestSet(sources, references, Glossary.of(terms.proper), Glossary.of(terms.random))


def read_json(path: Path, shape: TypeAdapter[Content], encoding: str | None) -> Content:
    """The file's one value. A refusal names the place in it, with positions counted from 0."""
    values: list[Any] = [value.content for value in parse_values(read_text(path, encoding), path, json.JSONDecoder())]
    if len(values) != 1:
        raise InputError(f"{path}: needs one JSON value, and has {len(values)}.")
    try:
        return shape.validate_python(values[0])
    except ValidationError as error:
        raise InputError(f"{path}: not as in the WMT26 Terminology task ({validation_cause(error)}).") from None


def _terms_beside(text_file: Path) -> Path:
    return text_file.with_name("terms." + text_file.name.partition(".")[2])


def _from_unified(file: _UnifiedFile) -> Wmt26TestSet:
    """A document has a reference only if each of its paragraphs has."""
    delimiter = file.paragraph_delimiter or "\n"
    sources = []
    references = []
    for document in file.documents:
        sources.append(with_plain_line_ends(delimiter.join(each.source for each in document.paragraphs)))
        known = [each.reference for each in document.paragraphs if each.reference is not None]
        references.append(delimiter.join(known) if len(known) == len(document.paragraphs) else None)
    if file.glossary is None:
        return Wmt26TestSet(sources, references)
    return Wmt26TestSet(sources, references, _glossary(file.glossary.proper), _glossary(file.glossary.random))


def _glossary(entries: Sequence[_TermEntry]) -> Glossary:
    """A term that is listed twice has the renderings of both entries."""
    targets: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        targets[entry.source] += [target for target in entry.targets if target not in targets[entry.source]]
    return Glossary.of(targets)
