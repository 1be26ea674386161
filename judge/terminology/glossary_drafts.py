"""`judge terms`: a model drafts a glossary of the terms (the paper's appendix A), or a control (appendix B)."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import regex
import stop_words

from judge import languages, outputs
from judge.accounts import Account, Watch
from judge.blocking import blocking
from judge.documents import Document, Glossary
from judge.judges.panel import ask_model
from judge.methods import term_pairs
from judge.options import CallOptions
from judge.problems import InputError
from judge.providers.tokens import estimate_tokens
from judge.selection import checked_documents
from judge.settings import PathName, Settings, takes_options
from judge.terminology.term_passages import TermPassage, paragraph_links, term_passages
from judge.windows.term_matching import find_terms
from judge.windows.word_breaks import dictionary_words

# Two Chinese characters or katakana make a word; in other scripts, three letters.
_WORD = regex.compile(
    r"\p{Han}{2,}|[\p{Katakana}ー]{2,}|[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]{3,}", regex.V1
)


@dataclass(slots=True)
class GlossaryDraft:
    """`dropped` counts pairs that do not occur in the text, and `unanswered` requests with no valid reply."""

    accounts: dict[str, Account]
    unanswered: int
    entries: dict[str, list[str]] = field(default_factory=dict)
    dropped: int = 0

    @property
    def complete(self) -> bool:
        return not self.unanswered

    @property
    def glossary(self) -> Glossary:
        return Glossary.of(self.entries)

    def add(self, source: str, rendering: str) -> None:
        renderings = self.entries.setdefault(source, [])
        if rendering not in renderings:
            renderings.append(rendering)


@blocking
@takes_options(*CallOptions.names())
async def terms(
    documents: Iterable[Document],
    judge: str,
    *,
    random: bool = False,
    out: PathName | None = None,
    watch: Watch | None = None,
    **options: Any,
) -> GlossaryDraft:
    """Have the model `judge` extract a glossary from good translations of one direction.

    With `random`, make the control glossary instead: as many ordinary words as the documents' glossary has terms in
    the text. With `out`, a complete glossary is written there as JSON. The other keywords are those of `evaluate`.
    """
    settings = Settings.of(**options)
    if out is not None:
        outputs.check_file(Path(out), "terms")
    make = _random_terms if random else _extracted_terms
    draft = await make(checked_documents(documents), judge, settings, watch)
    if out is not None and draft.complete and not settings.dry_run:
        text = json.dumps(draft.entries, ensure_ascii=False, indent=1, sort_keys=True)
        with outputs.adding(Path(out).parent, "terms") as stage:
            (stage / Path(out).name).write_bytes(f"{text}\n".encode())
    return draft


async def _extracted_terms(
    documents: Sequence[Document], model: str, settings: Settings, watch: Watch | None
) -> GlossaryDraft:
    blocks = [(document, *texts) for document in _good_translations(documents) for texts in _blocks(document, settings)]
    requests = [term_pairs.extraction_request(*block) for block in blocks]
    replies = await ask_model(model, requests, term_pairs.EXTRACTED_TERMS, settings, watch)
    draft = GlossaryDraft(replies.accounts, replies.unanswered)
    for (_, source, target), pairs in zip(blocks, replies.values, strict=True):
        attested = term_pairs.attested(pairs or [], source, target)
        draft.dropped += len(pairs or []) - len(attested)
        for pair in attested:
            draft.add(pair.source, pair.target)
    return draft


async def _random_terms(
    documents: Sequence[Document], model: str, settings: Settings, watch: Watch | None
) -> GlossaryDraft:
    """From each segment or paragraph, as many random words as it has terms, with their words in the translation."""
    draws = list(_draws(documents, settings))
    if not draws:
        raise InputError("--random draws as many words as there are terms, and the source has none. Give --glossary.")
    requests = [term_pairs.alignment_request(each.document, each.source, each.target, words) for each, words in draws]
    replies = await ask_model(model, requests, term_pairs.ALIGNED_TERMS, settings, watch)
    draft = GlossaryDraft(replies.accounts, replies.unanswered)
    for (passage, words), pairs in zip(draws, replies.values, strict=True):
        if pairs is None:
            continue
        for word, rendering in zip(words, term_pairs.renderings(pairs, words, passage.target), strict=True):
            if rendering:
                draft.add(word, rendering)
            else:
                draft.dropped += 1
    return draft


def _good_translations(documents: Sequence[Document]) -> list[Document]:
    """Each source once, with its reference where it has one."""
    directions = sorted({document.direction for document in documents})
    if len(directions) > 1:
        raise InputError(f"A glossary has one direction, and the input has {' and '.join(directions)}. Give one.")
    good = (
        each if each.reference is None else replace(each, translation=each.reference, segments=()) for each in documents
    )
    return list({(each.source, each.translation): each for each in good}.values())


def _blocks(document: Document, settings: Settings) -> Iterator[tuple[str, str]]:
    """The source and translation of the whole document, or past the context limit those of runs of its paragraphs."""
    if estimate_tokens(document.source + document.translation) <= settings.context:
        yield document.source, document.translation
        return
    sources, targets, tokens = "", "", 0
    for link in paragraph_links(document, settings.lemmatizer):
        source, target = map(str.strip, document.texts_of(link))
        size = estimate_tokens(source + target)
        if tokens and tokens + size > settings.context:
            yield sources, targets
            sources, targets, tokens = "", "", 0
        sources, targets, tokens = f"{sources}{source}\n", f"{targets}{target}\n", tokens + size
    yield sources, targets


def _draws(documents: Sequence[Document], settings: Settings) -> Iterator[tuple[TermPassage, list[str]]]:
    chance = Random(settings.seed)
    for document in _good_translations(documents):
        for passage in term_passages(document, settings.lemmatizer):
            pool = _ordinary_words(passage.source, document, settings.lemmatizer)
            if pool and passage.target:
                yield passage, chance.sample(pool, min(len(pool), len(passage.terms)))


def _ordinary_words(text: str, document: Document, lemmas: str) -> list[str]:
    """Those that are neither stop words nor part of a term."""
    characters = list(text)
    for occurrence in find_terms(text, document.glossary, document.source_lang, lemmas):
        start, end = occurrence.span
        characters[start:end] = " " * (end - start)
    text = "".join(characters)
    code = languages.base(document.source_lang)
    if code == "zh":
        text = " ".join(dictionary_words(text))
    return [word for word in dict.fromkeys(_WORD.findall(text)) if word.lower() not in _stop_words(code)]


@cache
def _stop_words(code: str) -> frozenset[str]:
    return frozenset(stop_words.safe_get_stop_words(code))
