"""What a column's header means: a language, a role, or both."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from judge import languages
from judge.readers.files import label
from judge.readers.language_marks import likely_language

ColumnRole = Literal[
    "source",
    "target",
    "reference",
    "id",
    "doc",
    "system",
    "synonyms",
    "forbidden",
    "deprecated",
    "keep",
    "translatable",
    "status",
    "note",
    "other",
]

_HEADERS_BY_ROLE: dict[ColumnRole, str] = {
    "source": "source, src, source text, source term, source segment, term, terms, original, source string, src text",
    "target": "target, tgt, trg, target text, target term, target segment, translation, translations, mt, hypothesis,"
    " hyp, output, approved, preferred, rendering, renderings, targets, target string, translated text, tgt text,"
    " hypothesis segment",
    "reference": "reference, ref, reference segment",
    "id": "id, segment id, seg id, segid, key, string id, unit id, no, nr, #, segment, index",
    "doc": "doc, document, doc id, docid, document id",
    "system": "system, system id, system name",
    "synonyms": "synonym, synonyms, admitted, variants, alternatives, alternative",
    "forbidden": "forbidden, forbidden term, forbidden terms, banned, prohibited, do not use, avoid, blacklist",
    "deprecated": "deprecated, deprecated term, deprecated terms, obsolete, superseded",
    "keep": "dnt, do not translate, donottranslate, keep, untranslatable, non translatable, no translate",
    "translatable": "translate, translatable",
    "status": "status, term status, usage, usage status",
    "note": "note, notes, comment, comments, definition, description, context, remark, remarks, usage note",
    # Words that are also the codes or names of languages.
    "other": "pos, tag, url, sku, max, min, len, row, app, age, cat, lang, date, type, name, file, case, line, male,"
    " is bad source, set id",
}
_ROLE_BY_HEADER = {header: role for role, headers in _HEADERS_BY_ROLE.items() for header in headers.split(", ")}
_RENDERING_ROLES = ("synonyms", "forbidden", "deprecated")
_REMARK_ROLES = ("reference", "note", "status")

# A longer cell is a title or data.
_LONGEST_HEADER = 60
# Every row above a header is tried as one.
_CACHED_HEADERS = 4096
_PART_SEPARATOR = re.compile(r"[\s_:(\[.-]+")
# "pt BR" and "zh Hant", as a spreadsheet's automatic headers have them.
_SPACED_TAG = re.compile(r"^(\w\w) (\w\w|Han[st])$")
# Common languages that have no two-letter code.
_THREE_LETTER_CODES = ("fil", "yue", "ckb")


@dataclass(frozen=True, slots=True)
class Heading:
    """`Forbidden (de)` has a role and a language, `nl-NL` a language alone, `Notes` a role alone."""

    role: ColumnRole | None = None
    language: str | None = None

    @property
    def is_known(self) -> bool:
        return self.role is not None or self.language is not None

    @property
    def holds_text(self) -> bool:
        """Whether the column can be the source or the target."""
        return self.is_known and self.role in (None, "source", "target")


@dataclass(frozen=True, slots=True)
class TextColumns:
    """The indexes of the columns that hold the source, and of those that hold the target."""

    sources: list[int]
    targets: list[int]

    @property
    def has_both(self) -> bool:
        return bool(self.sources and self.targets)


def headings(header: list[str], source_lang: str | None, target_lang: str | None) -> list[Heading]:
    """The meaning of each cell. A rare language counts if it is asked for, or is the one that a pair lacks."""
    asked = [language for language in (source_lang, target_lang) if language]
    expected = frozenset(map(languages.base, asked))
    found = _meanings(header, expected)
    known = {heading.language for heading in found if heading.language}.union(asked)
    if len(known) != 1 or len(asked) == 2:
        return found
    candidates = set()
    for cell, heading in zip(header, found, strict=True):
        if not heading.is_known and len(cell) <= _LONGEST_HEADER:
            candidates |= _likely_codes(cell)
    if len(candidates) != 1:
        return found
    return _meanings(header, expected | candidates)


def _meanings(header: list[str], expected: frozenset[str]) -> list[Heading]:
    found = [meaning(cell, expected) for cell in header]
    if sum(heading.holds_text for heading in found) >= 2:
        return found
    # With no others, columns such as `Description (en-US)` and `Description (de-DE)` hold the texts.
    for index, heading in enumerate(found):
        if heading.role in _REMARK_ROLES and heading.language and languages.is_variant(heading.language):
            found[index] = Heading(language=heading.language)
    return found


def _likely_codes(cell: str) -> set[str]:
    words = [cell, *re.findall(r"[\w-]+", cell)]
    return {languages.base(language) for language in map(likely_language, words) if language}


@lru_cache(maxsize=_CACHED_HEADERS)
def meaning(cell: str, expected: frozenset[str] = frozenset()) -> Heading:
    """What one cell of a header says. Of the rare languages, only those with an `expected` code are recognised."""
    cell = unicodedata.normalize("NFKC", cell).strip()
    if len(cell) > _LONGEST_HEADER:
        return Heading()
    if role := _ROLE_BY_HEADER.get(label(cell)):
        return Heading(role)
    qualified = _role_with_qualifier(cell, expected)
    if qualified.role in _RENDERING_ROLES or qualified.role in _REMARK_ROLES:
        return qualified
    # "Title (de-DE)" is a language's column, whatever stands before the tag.
    if language := _language(cell, expected):
        return Heading(language=language)
    return qualified


def _role_with_qualifier(cell: str, expected: frozenset[str]) -> Heading:
    for separator in _PART_SEPARATOR.finditer(cell):
        left = cell[: separator.start()]
        right = cell[separator.end() :].rstrip(")]")
        if heading := _qualified_role(left, right, expected) or _qualified_role(right, left, expected):
            return heading
    return Heading()


def _qualified_role(role_words: str, qualifier: str, expected: frozenset[str]) -> Heading | None:
    """The heading for `Forbidden` with `de`, or with `target`."""
    role = _ROLE_BY_HEADER.get(label(role_words))
    if role is None:
        return None
    if language := _language(qualifier, expected):
        return Heading(role, language)
    if role in _RENDERING_ROLES and label(qualifier) in ("target", "term"):
        return Heading(role)
    return None


def _language(text: str, expected: frozenset[str]) -> str | None:
    if _ends_in_role(text):
        return None
    language = languages.recognise(_SPACED_TAG.sub(r"\1-\2", text))
    if language is None:
        return None
    # Thousands of short words are the code or the name of some rare language.
    code = languages.base(language)
    is_plain = code in _THREE_LETTER_CODES or (len(code) == 2 and languages.is_common(code))
    return language if is_plain or code in expected else None


def _ends_in_role(text: str) -> bool:
    """`de_notes` is a well-formed tag, and "German forbidden" would be found by its first word."""
    words = re.findall(r"\w+", label(text))
    for start in range(1, len(words)):
        # `ID` and `NO` are regions here.
        is_region = len(words[start]) <= 2
        if not is_region and " ".join(words[start:]) in _ROLE_BY_HEADER:
            return True
    return False


def text_columns(header: list[str], source_lang: str | None, target_lang: str | None, place: str) -> TextColumns:
    """The columns of the two sides, by language or else by role."""
    asked_codes = [languages.base(language) for language in (source_lang, target_lang) if language]
    candidates = {}
    for index, heading in enumerate(headings(header, source_lang, target_lang)):
        code = label(header[index])
        if code in asked_codes:
            # `id` and `no` are Indonesian and Norwegian only when that language is asked for.
            candidates[index] = Heading(language=code)
        elif heading.holds_text:
            candidates[index] = heading
    sources = _columns_of("source", source_lang, candidates, place)
    remaining = {index: heading for index, heading in candidates.items() if index not in sources}
    return TextColumns(sources, _columns_of("target", target_lang, remaining, place))


def _columns_of(role: ColumnRole, wanted: str | None, candidates: dict[int, Heading], place: str) -> list[int]:
    if wanted is None:
        return [index for index, heading in candidates.items() if heading.role == role]
    offered = [heading.language for heading in candidates.values() if heading.language]
    if language := languages.closest(wanted, offered, place):
        return [index for index, heading in candidates.items() if heading.language == language]
    return [index for index, heading in candidates.items() if heading == Heading(role)]


def rival_languages(found: list[Heading], language: str) -> set[str]:
    """The other variants of a language that have columns beside its own, as `pt-PT` may have beside `pt-BR`."""
    return languages.rivals_of(language, (heading.language for heading in found if heading.language))
