"""Make glossaries from parallel documents: the terms (the paper's appendix A), and a random control (appendix B)."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import regex
import stop_words

from judge import languages
from judge.documents import Document
from judge.engine.asking import Watch
from judge.judges.protocol import estimate_tokens
from judge.judges.replies import ALIGN_TERMS, EXTRACT_TERMS
from judge.metrics.consistency import paragraph_links, passages
from judge.metrics.term_alignment import aligned, attested, pair_request
from judge.problems import InputError
from judge.settings import Settings
from judge.studies.asking import ask_model
from judge.windows.term_matching import find_terms

_WORD = regex.compile(
    r"\p{Han}{2,}|[\p{Katakana}ー]{2,}|[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]{3,}", regex.V1
)


@dataclass(slots=True)
class Made:
    """`dropped` counts pairs that do not occur in the text, and `unanswered` requests with no valid reply."""

    accounts: dict[str, dict[str, Any]]
    entries: dict[str, list[str]] = field(default_factory=dict)
    dropped: int = 0
    unanswered: int = 0

    def add(self, source: str, rendering: str) -> None:
        if rendering not in self.entries.setdefault(source, []):
            self.entries[source].append(rendering)


def _parallel(documents: Sequence[Document]) -> list[Document]:
    """Each source once, with its reference where it has one."""
    if len(directions := {document.direction for document in documents}) > 1:
        raise InputError(
            f"A glossary has one direction, and the input has {' and '.join(sorted(directions))}. Give one."
        )
    golden = (
        replace(each, translation=each.reference, segments=()) if each.reference is not None else each
        for each in documents
    )
    return list({(each.source, each.translation): each for each in golden}.values())


def _blocks(document: Document, settings: Settings) -> Iterator[tuple[str, str]]:
    """The whole document, or past the context limit runs of its paragraphs."""
    if estimate_tokens(document.source + document.translation) <= settings.context:
        yield document.source, document.translation
        return
    source, target, tokens = "", "", 0
    for link in paragraph_links(document, settings.lemmatizer):
        texts = document.source[slice(*link.source)].strip(), document.translation[slice(*link.target)].strip()
        size = estimate_tokens("".join(texts))
        if tokens and tokens + size > settings.context:
            yield source, target
            source, target, tokens = "", "", 0
        source, target, tokens = f"{source}{texts[0]}\n", f"{target}{texts[1]}\n", tokens + size
    yield source, target


async def extract_terms(
    documents: Sequence[Document], model: str, settings: Settings, watch: Watch | None = None
) -> Made:
    blocks = [(document, *block) for document in _parallel(documents) for block in _blocks(document, settings)]
    requests = [pair_request("extract_terms", *block) for block in blocks]
    replies, accounts = await ask_model(model, requests, EXTRACT_TERMS, settings, watch)
    made = Made(accounts, unanswered=replies.count(None))
    for (_, source, target), reply in zip(blocks, replies, strict=True):
        if reply:
            pairs = attested(reply, source, target)
            made.dropped += len(reply.pairs) - len(pairs)
            for pair in pairs:
                made.add(*pair)
    return made


@cache
def _stop_words(code: str) -> frozenset[str]:
    return frozenset(stop_words.safe_get_stop_words(code))


def _pool(text: str, document: Document, lemmas: str) -> list[str]:
    """The words that are neither stop words nor part of a term."""
    for occurrence in find_terms(text, document.glossary, document.source_lang, lemmas):
        start, end = occurrence.span
        text = text[:start] + " " * (end - start) + text[end:]
    code = languages.base(document.source_lang)
    if code == "zh":
        import rjieba

        text = " ".join(rjieba.cut(text))
    return [word for word in dict.fromkeys(_WORD.findall(text)) if word.lower() not in _stop_words(code)]


async def random_terms(
    documents: Sequence[Document], model: str, settings: Settings, watch: Watch | None = None
) -> Made:
    """From each segment or paragraph, as many random words as it has terms, with their words in the translation."""
    chance, drawn = random.Random(settings.seed), []
    for document in _parallel(documents):
        for passage in passages(document, settings.lemmatizer):
            pool = _pool(passage.source, document, settings.lemmatizer)
            if pool and passage.target:
                drawn.append((passage, chance.sample(pool, min(len(pool), len(passage.terms)))))
    if not drawn:
        raise InputError("--random draws as many words as there are terms, and the source has none. Give --glossary.")
    requests = [pair_request("align_terms", each.document, each.source, each.target, words) for each, words in drawn]
    replies, accounts = await ask_model(model, requests, ALIGN_TERMS, settings, watch)
    made = Made(accounts, unanswered=replies.count(None))
    for (passage, words), reply in zip(drawn, replies, strict=True):
        for word, rendering in zip(words, aligned(reply, words, passage.target), strict=True) if reply else ():
            if rendering:
                made.add(word, rendering)
            else:
                made.dropped += 1
    return made
