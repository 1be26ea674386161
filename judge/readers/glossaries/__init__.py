"""Term bases to glossaries."""

import logging
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.documents import NO_GLOSSARY, Document, Glossary
from judge.problems import InputError
from judge.readers.glossaries import json_terms, tbx, term_tables
from judge.readers.glossaries.entries import merge

log = logging.getLogger(__name__)

_READERS = {
    **dict.fromkeys((".json", ".jsonl"), json_terms.read),
    **dict.fromkeys((".tbx", ".xml"), tbx.read),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm"), term_tables.read),
}


def read_glossary(path: Path, pair: tuple[str, str], encoding: str | None = None) -> Glossary:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(f"{path}: a glossary is CSV, TSV, XLSX, TBX or JSON.")
    return merge(reader(path, pair, encoding))


def attach(documents: list[Document], path: Path, encoding: str | None) -> list[Document]:
    """Give each document the terms of its language pair. A term base that serves no pair is an error."""
    found: dict[tuple[str, str], Glossary] = {}
    lacking = []
    for pair in dict.fromkeys((document.source_lang, document.target_lang) for document in documents):
        cause = f"{path}: no entry for {languages.name(pair[0])} to {languages.name(pair[1])}. Check its languages."
        try:
            found[pair] = read_glossary(path, pair, encoding)
        except term_tables.NoColumn as error:
            found[pair], cause = NO_GLOSSARY, str(error)
        if not found[pair].terms:
            lacking.append(cause)
        elif all(term.keep for term in found[pair].terms):
            log.warning("%s Only its do-not-translate terms apply.", cause)
    if len(lacking) == len(found):
        raise InputError(lacking[0])
    for cause in lacking:
        log.warning("%s", cause)
    return [replace(document, glossary=found[document.source_lang, document.target_lang]) for document in documents]
