"""Ask a model for pairs of a source term and its words in the translation."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from judge import languages
from judge.documents import Document
from judge.engine.requests import ReplyFormat, Request
from judge.methods.json_replies import STRING, ReplyText, find_object
from judge.methods.templates import Template, bundled_text, escape_tags, unescape_tags
from judge.providers.calls import NO_PREFIX, Prompt, ReplySchema, strict_object
from judge.windows.words import squeeze

_SCHEMA = strict_object(pairs={"type": "array", "items": strict_object(source=STRING, target=STRING)})
_MOST_PAIRS = 100


@dataclass(frozen=True, slots=True)
class TermPair:
    source: ReplyText
    target: ReplyText


class _ReportedPairs(BaseModel):
    pairs: list[TermPair]


def _parse(text: str) -> list[TermPair]:
    found = find_object(text, "pairs")
    pairs = found.validated(_ReportedPairs).pairs
    if not pairs:
        found.require_nothing_else(["pairs"])
    return [TermPair(unescape_tags(pair.source).strip(), unescape_tags(pair.target).strip()) for pair in pairs]


ALIGNED_TERMS = ReplyFormat(
    ReplySchema(name="term_pairs", json=_SCHEMA, typical_tokens=100, max_items=_MOST_PAIRS), _parse
)
EXTRACTED_TERMS = ReplyFormat(
    ReplySchema(name="glossary", json=_SCHEMA, typical_tokens=1500, max_items=_MOST_PAIRS), _parse
)


def alignment_request(document: Document, source: str, target: str, terms: Sequence[str]) -> Request:
    """Which words of `target` stand for each of the terms?"""
    return _request("align_terms", document, source, target, terms)


def extraction_request(document: Document, source: str, target: str) -> Request:
    """Which terms does `source` have, and how does `target` render them?"""
    return _request("extract_terms", document, source, target, ())


def _request(template: str, document: Document, source: str, target: str, terms: Sequence[str]) -> Request:
    values = {
        "src_lang": languages.name(document.source_lang),
        "src": escape_tags(source),
        "tgt_lang": languages.name(document.target_lang),
        "output_seq": escape_tags(target),
        "terms": escape_tags(json.dumps(list(terms), ensure_ascii=False)),
    }
    return Request(Prompt(NO_PREFIX, Template(bundled_text(template), template).render(values)))


def attested(pairs: Sequence[TermPair], source: str, target: str) -> list[TermPair]:
    """The pairs whose two sides both occur in the text, whatever their case and spacing. Models invent some."""
    source, target = squeeze(source), squeeze(target)
    whole = [pair for pair in pairs if squeeze(pair.source) and squeeze(pair.target)]
    return [pair for pair in whole if squeeze(pair.source) in source and squeeze(pair.target) in target]


def renderings(pairs: Sequence[TermPair], terms: Sequence[str], target: str) -> list[str | None]:
    """Each term's words in the translation: "" if it was left out, None if the reply skips it or invents words."""
    said = {squeeze(pair.source): pair.target for pair in pairs}
    target = squeeze(target)
    wordings = [said.get(squeeze(term)) for term in terms]
    return [words if words is not None and squeeze(words) in target else None for words in wordings]
