"""The WMT26 Terminology task: a JSON list of documents in each submission, and public or unified test sets."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, RootModel

from judge import languages
from judge.documents import NO_GLOSSARY, Document, Glossary
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import read_text, with_plain_line_ends
from judge.readers.json_files import Model, kind_of, parse_values, validated
from judge.readers.read_options import ReadOptions
from judge.readers.wmt.wmt25 import TaskTerms, language_of

log = logging.getLogger(__name__)

_PART = r"(?P<domain>[^.]+)\.(?P<pair>[a-z]{4})"
_SUBMISSION_NAME = re.compile(rf"(?P<system>.+)\.(?P<mode>proper|random|noterm|sample)\.{_PART}\.json", re.IGNORECASE)
_PUBLIC_NAME = re.compile(rf"(?P<kind>text|terms|sample)\.{_PART}\.json", re.IGNORECASE)
_UNIFIED_NAME = re.compile(rf".+\.{_PART}\.track(?P<track>[12])\.json", re.IGNORECASE)
_TRACK_FOLDER = re.compile(r"track[-_ ]?([12])", re.IGNORECASE)
_TRACK_BY_MODE = {"proper": 1, "random": 1, "sample": 2}


class _TaskPart(NamedTuple):
    """The two tracks have other texts under the same domain and pair."""

    track: int
    domain: str
    pair: str


@dataclass(frozen=True, slots=True)
class _Wmt26Submission:
    path: Path
    system: str
    mode: str
    part: _TaskPart
    pair: LanguagePair


class _UnifiedTerm(BaseModel):
    source: str
    targets: list[str]


class _UnifiedTerms(BaseModel):
    proper: list[_UnifiedTerm] = []
    random: list[_UnifiedTerm] = []


class _UnifiedParagraph(BaseModel):
    source: str
    reference: str | None = None


class _UnifiedDocument(BaseModel):
    paragraphs: list[_UnifiedParagraph]


class _UnifiedFile(BaseModel):
    paragraph_delimiter: str | None = None
    documents: list[_UnifiedDocument]
    glossary: _UnifiedTerms | None = None


def is_submission(path: Path) -> bool:
    return _SUBMISSION_NAME.fullmatch(path.name) is not None


def read(paths: Sequence[Path], test_files: Sequence[Path], options: ReadOptions) -> list[Document]:
    """Each document beside the test set's, as prose. Every mode is judged against the `proper` glossary."""
    files = _files_by_part(test_files)
    submitted = [
        path for path in paths if not (_PUBLIC_NAME.fullmatch(path.name) or _UNIFIED_NAME.fullmatch(path.name))
    ]
    submissions = _of_tracks({part.track for part in files}, [_parse_name(path, files) for path in submitted])
    pairs = options.chosen_pairs((each.pair for each in submissions), options.testset)
    submissions = [each for each in submissions if each.pair in pairs]
    test_set = cache(lambda part, pair: list(_test_set(files[part], part, pair, options.encoding)))
    documents = []
    # If no file is chosen, all are read, so that the refusal can say which systems and modes there are.
    for each in [each for each in submissions if options.wants(each.system, each.mode)] or submissions:
        if each.part not in files:
            lacking = f"Track {each.part.track}'s text.{each.part.domain}.{each.part.pair}.json"
            raise InputError(f"{each.path}: {lacking} is not in {options.testset}. Check --testset.")
        expected = test_set(each.part, pairs[each.pair])
        items = _read_json(each.path, RootModel[list[object]], options.encoding).root
        if len(items) != len(expected):
            cause = f"it has {len(items)} documents, and the test set {len(expected)}"
            raise InputError(f"{each.path}: {cause}. They pair by position, so submit one for each.")
        for number, (item, document) in enumerate(zip(items, expected, strict=True), 1):
            with options.checking_row():
                if not isinstance(item, str):
                    raise InputError(f'{each.path}, item {number}: is {kind_of(item)}, not text. Use "" for none.')
                translation = with_plain_line_ends(item)
                documents.append(replace(document, translation=translation, system=each.system, mode=each.mode))
    return documents


def _files_by_part(files: Sequence[Path]) -> dict[_TaskPart, Path]:
    """A unified file comes before a public one. A public text with terms beside it is of Track 1."""
    public, unified = {}, {}
    for file in files:
        if name := _UNIFIED_NAME.fullmatch(file.name.lower()):
            unified[_TaskPart(int(name["track"]), name["domain"], name["pair"])] = file
        elif (name := _PUBLIC_NAME.fullmatch(file.name.lower())) and name["kind"] == "text":
            track = _track_of_folder(file) or (1 if _terms_beside(file).exists() else 2)
            public[_TaskPart(track, name["domain"], name["pair"])] = file
    return public | unified


def _track_of_folder(path: Path) -> int | None:
    named = _TRACK_FOLDER.fullmatch(path.resolve().parent.name)
    return int(named[1]) if named else None


def _terms_beside(text_file: Path) -> Path:
    return text_file.with_name("terms." + text_file.name.partition(".")[2])


def _parse_name(path: Path, files: Mapping[_TaskPart, Path]) -> _Wmt26Submission:
    name = _SUBMISSION_NAME.fullmatch(path.name)
    if name is None:
        raise InputError(f"{path}: a submission is named SYSTEM.MODE.DOMAIN.PAIR.json.")
    mode, domain, codes = name["mode"].lower(), name["domain"].lower(), name["pair"].lower()
    track = _TRACK_BY_MODE.get(mode) or _track_of_folder(path)
    if track is None:
        # Both tracks have `noterm`. The system's other modes in the same folder tell, or else the test set.
        start, end = path.name[: name.start("mode")], path.name[name.end("mode") :]
        beside = {track for other, track in _TRACK_BY_MODE.items() if path.with_name(start + other + end).exists()}
        offered = {part.track for part in files if (part.domain, part.pair) == (domain, codes)}
        if len(beside) != 1 and len(offered) > 1:
            raise InputError(f"{path}: it could be of either track. Put it in a folder named track1 or track2.")
        track = min(beside if len(beside) == 1 else offered, default=1)
    pair = LanguagePair(*(languages.tag(language_of(code), str(path)) for code in (codes[:2], codes[2:])))
    return _Wmt26Submission(path, name["system"], mode, _TaskPart(track, domain, codes), pair)


def _of_tracks(tracks: set[int], submissions: list[_Wmt26Submission]) -> list[_Wmt26Submission]:
    """A test set of one track chooses that track, if there are submissions to it."""
    kept = [each for each in submissions if each.part.track in tracks] or submissions
    if len(kept) < len(submissions):
        log.warning("Leaving out the submissions to the track that --testset lacks (%d).", len(submissions) - len(kept))
    if len({each.part.track for each in kept}) < 2:
        return kept
    # Systems are compared within a mode, and the two tracks' `noterm` have other documents and other systems.
    return [
        replace(each, mode="noterm-track2") if (each.mode, each.part.track) == ("noterm", 2) else each for each in kept
    ]


def _test_set(path: Path, part: _TaskPart, pair: LanguagePair, encoding: str | None) -> Iterator[Document]:
    """The documents without their translations. One has a reference only if each of its paragraphs has."""
    proper = random = NO_GLOSSARY
    if _UNIFIED_NAME.fullmatch(path.name):
        file = _read_json(path, _UnifiedFile, encoding)
        delimiter, texts = file.paragraph_delimiter or "\n", [each.paragraphs for each in file.documents]
        if file.glossary:
            proper, random = _glossary(file.glossary.proper), _glossary(file.glossary.random)
    else:
        sources = _read_json(path, RootModel[list[str]], encoding).root
        delimiter, texts = "", [[_UnifiedParagraph(source=source)] for source in sources]
        if part.track == 1:
            terms = _read_json(_terms_beside(path), TaskTerms, encoding)
            proper, random = Glossary.of(terms.proper), Glossary.of(terms.random)
    for index, paragraphs in enumerate(texts):
        references = [each.reference for each in paragraphs if each.reference is not None]
        yield Document(
            source=with_plain_line_ends(delimiter.join(each.source for each in paragraphs)),
            translation="",
            source_lang=pair.source,
            target_lang=pair.target,
            doc=f"track{part.track}/{part.domain}/{index}",
            domain=part.domain,
            glossary=proper,
            reference=delimiter.join(references) if len(references) == len(paragraphs) else None,
            random_glossary=random,
        )


def _glossary(entries: Sequence[_UnifiedTerm]) -> Glossary:
    """A term that is listed twice has the renderings of both entries."""
    targets: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        targets[entry.source] += [target for target in entry.targets if target not in targets[entry.source]]
    return Glossary.of(targets)


def _read_json(path: Path, model: type[Model], encoding: str | None) -> Model:
    values = parse_values(read_text(path, encoding), path)
    if len(values) != 1:
        raise InputError(f"{path}: needs one JSON value, and has {len(values)}.")
    return validated(model, values[0].content, path)
