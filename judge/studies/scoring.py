"""`judge score`: every metric of the papers for each system, mode and direction."""

import logging
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from judge.documents import Document
from judge.engine.asking import Watch
from judge.judges.replies import ALIGN_TERMS
from judge.metrics import consistency
from judge.metrics.board import Board, board_of
from judge.metrics.consistency import Candidate, Passage
from judge.metrics.corpus import Corpus, corpora
from judge.metrics.tagged import score_tagged
from judge.metrics.term_alignment import aligned, pair_request
from judge.problems import InputError
from judge.readers import wmt21
from judge.readers.folders import files_in
from judge.readers.formats import format_of
from judge.readers.outside_scores import read_scores
from judge.readers.read_options import ReadOptions
from judge.runs.joining import open_runs
from judge.settings import Settings
from judge.studies.asking import ask_model
from judge.windows.lemmas import lemmatizer

log = logging.getLogger(__name__)

GLOSSARY_ALIGNER = "glossary-only"


@dataclass(slots=True)
class Scored:
    """`missed` and `inconsistent` are rows under their headers. `unanswered` counts the aligner's lost requests."""

    corpora: list[Corpus]
    missed: list[list[object]] = field(default_factory=list)
    inconsistent: list[list[object]] = field(default_factory=list)
    accounts: dict[str, dict[str, Any]] = field(default_factory=dict)
    unanswered: int = 0

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [corpus.row for corpus in self.corpora]


PLACE = ["system", "mode", "direction", "doc", "segment", "source_offset"]
MISSED = [*PLACE, "term", "renderings", "in_source", "in_output"]
INCONSISTENT = [*PLACE, "term", "rendered_as", "usually"]


def _place(document: Document, start: int) -> list[object]:
    index = bisect_right(document.segments, start, key=lambda each: each.source[1])
    segment = document.segments[index].id if document.segments else ""
    return [document.system, document.mode, document.direction, document.doc, segment, start]


async def score(
    documents: Sequence[Document],
    settings: Settings,
    aligner: str | None = GLOSSARY_ALIGNER,
    watch: Watch | None = None,
) -> Scored:
    """`aligner` is a model's name, `GLOSSARY_ALIGNER`, or None to leave consistency out."""
    if documents and not any(each.reference is not None or each.glossary.terms for each in documents):
        raise InputError("There is nothing to score against. Give --reference, --glossary or --testset.")
    lemmas = settings.lemmatizer
    scored = Scored(corpora(documents, lemmas))
    for corpus in scored.corpora:
        scored.missed += [
            [*_place(document, use.start), use.term.source, " | ".join(use.term.approved), use.wanted, int(use.found)]
            for document, use in corpus.missed
        ]
    if aligner is None:
        return scored
    passages = [[p for document in c.documents for p in consistency.passages(document, lemmas)] for c in scored.corpora]
    candidates: list[list[Candidate] | None]
    if aligner == GLOSSARY_ALIGNER:
        candidates = [[c for each in group for c in consistency.by_glossary(each, lemmas)] for group in passages]
    else:
        candidates = await _by_model(passages, aligner, settings, scored, watch)
    for corpus, found in zip(scored.corpora, candidates, strict=True):
        shares = consistency.consistency(found or [], lemmas)
        corpus.row |= {f"consistency_{name}": share for name, share in shares.items()} | {"aligner": aligner}
        scored.inconsistent += [
            [*_place(each.passage.document, each.passage.start), each.term.source, each.text, usual]
            for each, usual in consistency.deviations(found or [])
        ]
    return scored


async def _by_model(
    groups: list[list[Passage]], model: str, settings: Settings, scored: Scored, watch: Watch | None
) -> list[list[Candidate] | None]:
    """A corpus with a lost reply gets no consistency at all: fewer candidates would look more consistent."""
    requests = [
        pair_request("align_terms", each.document, each.source, each.target, [term.source for term in each.terms])
        for group in groups
        for each in group
    ]
    values, scored.accounts = await ask_model(model, requests, ALIGN_TERMS, settings, watch)
    scored.unanswered, replies, unusable = values.count(None), iter(values), 0
    found: list[list[Candidate] | None] = []
    for group in groups:
        answered = [(passage, next(replies)) for passage in group]
        candidates = []
        for passage, reply in answered:
            texts = aligned(reply, [term.source for term in passage.terms], passage.target) if reply else []
            for term, text in zip(passage.terms, texts, strict=False):
                unusable += text is None
                key = consistency.wording(text or "", passage.document.target_lang, settings.lemmatizer)
                # Words that are not in the translation match no other candidate.
                key = f"?{unusable}" if text is None else key
                candidates.append(
                    Candidate(passage, term, "(not found)" if text is None else text or "(left out)", key)
                )
        found.append(candidates if all(reply for _, reply in answered) else None)
    if unusable:
        log.warning(
            "%s skipped %d terms or gave words that are not in the translation. They count as inconsistent.",
            model,
            unusable,
        )
    return found


def add_tagged(scored: Scored, inputs: Sequence[Path], reference: Path, settings: Settings) -> None:
    """Add WMT21's metrics for the inputs that are SGML files. Their terms are tagged in the reference."""
    for output in (file for path in inputs for file in files_in(path) if format_of(file, ReadOptions()) == "sgml"):
        outputs, references = wmt21.parallel(output, reference, settings.encoding)
        keys = list(references.segments)
        named = [corpus for corpus in scored.corpora if corpus.row["system"] == outputs.attributes.get("sysid")]
        for corpus in scored.corpora if len(scored.corpora) == 1 else named:
            found = score_tagged(
                [outputs.segments[key].tokens for key in keys],
                list(references.segments.values()),
                lemmatizer(settings.lemmatizer, corpus.documents[0].target_lang),
            )
            corpus.row |= {"exact_match": found.exact_match, "one_minus_term": found.one_minus_term}
            corpus.row |= {f"window_overlap_{size}": share for size, share in found.window_overlap.items()}
            place = [corpus.row[name] for name in PLACE[:3]]
            scored.missed += [
                [*place, *keys[i], None, term.source, " | ".join(term.renderings), 1, 0] for i, term in found.missed
            ]


def joined_board(
    scored: Scored, runs: Sequence[Path], outside: Sequence[Path], lower: Sequence[str], settings: Settings
) -> Board:
    """The scores with the runs' MQM and the outside scores. `lower` names those where lower is better."""
    board = board_of(scored.corpora)
    for path in outside:
        board.join(read_scores(path, settings.encoding), path)
    if runs:
        board.join_mqm(open_runs(runs))
    board.lower |= set(map(board.known, lower))
    return board
