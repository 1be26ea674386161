"""What a column's header means: a language, a role, or both."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from judge import languages
from judge.readers.files import label

_WORDS = {
    "source": "source, src, source text, source term, source segment, term, terms, original, source string",
    "target": "target, tgt, trg, target text, target term, target segment, translation, translations, mt, hypothesis,"
    " hyp, output, approved, preferred, rendering, renderings, targets, target string, translated text",
    "reference": "reference, ref",
    "id": "id, segment id, seg id, segid, key, string id, unit id, no, nr, #, segment, index",
    "doc": "doc, document, doc id, docid, document id",
    "system": "system",
    "synonyms": "synonym, synonyms, admitted, variants, alternatives, alternative",
    "forbidden": "forbidden, forbidden term, forbidden terms, banned, prohibited, do not use, avoid, blacklist",
    "deprecated": "deprecated, deprecated term, deprecated terms, obsolete, superseded",
    "keep": "dnt, do not translate, donottranslate, keep, untranslatable, non translatable, no translate",
    "translatable": "translate, translatable",
    "status": "status, term status, usage, usage status",
    "note": "note, notes, comment, comments, definition, description, context, remark, remarks, usage note",
    # Words that are also the codes or names of languages.
    "other": "pos, tag, url, sku, max, min, len, row, app, age, cat, lang, date, type, name, file, case, line, male",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split(", ")}


@dataclass(frozen=True, slots=True)
class Column:
    role: str | None
    language: str | None = None


@cache
def meaning(header: str) -> Column:
    """`Forbidden (de)` has a role and a language, `nl-NL` a language alone, `Notes` a role alone."""
    header = unicodedata.normalize("NFKC", header).strip()
    if len(header) > 60:
        return Column(None)
    if role := _ROLES.get(label(header)):
        return Column(role)
    if language := _language(header):
        return Column(None, language)
    for cut in re.finditer(r"[\s_:(\[.-]+", header):
        left, right = header[: cut.start()], header[cut.end() :].rstrip(")]")
        for words, rest in ((left, right), (right, left)):
            role = _ROLES.get(label(words))
            if role and (language := _language(rest)):
                return Column(role, language)
            if role and label(rest) in ("target", "term") and role in ("synonyms", "forbidden", "deprecated"):
                return Column(role)
    return Column(None)


def _language(header: str) -> str | None:
    # "de_notes" is a well-formed tag, and "German forbidden" is found by its first word.
    words = re.findall(r"\w+", label(header))
    if any(" ".join(words[start:]) in _ROLES for start in range(1, len(words)) if len(words[start]) > 2):
        return None
    language = languages.recognise(re.sub(r"^(\w\w) (\w\w|Han[st])$", r"\1-\2", header))
    # Thousands of short words are the code or the name of some small language.
    known = language and (len(languages.base(language)) == 2 or languages.base(language) in ("fil", "yue", "ckb"))
    return language if known else None


def sides(header: list[str], source: str | None, target: str | None, place: str) -> tuple[list[int], list[int]]:
    """The columns that hold the source and those that hold the target, by role or else by language."""
    columns = [meaning(cell) for cell in header]
    # `id` and `no` are Indonesian and Norwegian only when that language is asked for.
    for index, cell in enumerate(header):
        if any(wanted and label(cell) == languages.base(wanted) for wanted in (source, target)):
            columns[index] = Column(None, label(cell))
    texts = {index: column for index, column in enumerate(columns) if column.role in (None, "source", "target")}
    found: list[list[int]] = []
    for role, wanted in (("source", source), ("target", target)):
        free = {index: column for index, column in texts.items() if not found or index not in found[0]}
        offered = [column.language for column in free.values() if column.language]
        language = languages.closest(wanted, offered, place) if wanted else None
        by_language = [index for index, column in free.items() if language and column.language == language]
        by_role = [index for index, column in free.items() if column.role == role and not (wanted and column.language)]
        found.append(by_language or by_role)
    return found[0], found[1]
