"""`judge.penalties`: texts in and numbers out, for reranking and rewards."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge import languages
from judge.blocking import blocking
from judge.documents import NO_GLOSSARY, Document, Glossary
from judge.evaluation import evaluate_async
from judge.judges.choices import JudgeChoice
from judge.methods.method import Method
from judge.mqm import BEST_QUALITY, Judged
from judge.options import CallOptions, MethodOptions
from judge.problems import InputError
from judge.quiet_repeats import each_notice_once
from judge.readers.glossaries import read_glossary
from judge.runs.run import Run
from judge.settings import PathName, takes_options

log = logging.getLogger(__name__)

_CALL_OPTIONS = [name for name in CallOptions.names() if name not in ("dry_run", "batch")]
_GIVEN_NOTICES: set[str] = set()
"""Kept between calls, so that a training loop does not get them at every step."""

Texts = str | Iterable[str]


@takes_options(*MethodOptions.names(), *_CALL_OPTIONS, "aggregate", "weights")
async def penalties_async(
    sources: Texts,
    translations: Texts,
    judge: JudgeChoice = "rules",
    *,
    source_lang: str,
    target_lang: str,
    glossary: Glossary | Mapping[str, str | Iterable[str]] | PathName | None = None,
    references: Texts | None = None,
    method: Method | PathName | None = None,
    **options: Any,
) -> NDArray[np.float64]:
    """Each translation's MQM score, in their order: lower is better, and NaN is unjudged. Under `esa`, 100 - quality.

    One source, or one reference, stands for all the translations. The other keywords are those of `evaluate`, and
    nothing is written but the cache.
    """
    candidates = _texts(translations, "translations")
    count = len(candidates)
    shown = [None] * count if references is None else _one_for_each(references, count, "references")
    texts = list(zip(_one_for_each(sources, count, "sources"), candidates, shown, strict=True))
    if not texts:
        return np.empty(0)
    terms = _glossary(glossary, source_lang, target_lang)
    # Equal candidates get equal scores, whatever the judge.
    numbers = {each: number for number, each in enumerate(dict.fromkeys(texts))}
    documents = [
        Document(
            source=source,
            translation=translation,
            reference=reference,
            source_lang=source_lang,
            target_lang=target_lang,
            glossary=terms,
            doc=str(number),
        )
        for (source, translation, reference), number in numbers.items()
    ]
    with each_notice_once(_GIVEN_NOTICES):
        run = await evaluate_async(documents, [judge], method=method, **options)
    _say_why_unjudged(run)
    scores = [_penalty(row, run) for row in run.score_rows]
    return np.array([scores[numbers[each]] for each in texts], dtype=float)


penalties = blocking(penalties_async)


def _glossary(
    given: Glossary | Mapping[str, str | Iterable[str]] | PathName | None, source_lang: str, target_lang: str
) -> Glossary:
    if isinstance(given, str | PathLike):
        pair = languages.tag(source_lang, "source_lang"), languages.tag(target_lang, "target_lang")
        return read_glossary(Path(given), pair)
    return Glossary.of(given) if isinstance(given, Mapping) else given or NO_GLOSSARY


def _texts(given: Texts, name: str) -> list[str]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping | set)
    texts = list(given) if is_list else [given]
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"{name}[{position}] is {text!r:.60}. Give a string, or a list of strings.")
    return [str(text) for text in texts]


def _one_for_each(given: Texts, count: int, name: str) -> list[str]:
    if isinstance(given, str):
        return [given] * count
    texts = _texts(given, name)
    if len(texts) != count:
        raise InputError(
            f"There are {len(texts):,} {name} and {count:,} translations. Give one string, or one for each."
        )
    return texts


def _penalty(row: Mapping[str, Any], run: Run) -> float:
    measure = run.measure(row["judge"])
    if row[measure] is None:
        return math.nan
    return float(BEST_QUALITY - row[measure] if measure == "quality" else row[measure])


def _say_why_unjudged(run: Run) -> None:
    verdicts = (judgement.verdict for each in run.assessments for judgement in each.judgements)
    reasons = Counter(verdict.reason for verdict in verdicts if not isinstance(verdict, Judged))
    for reason, _ in reasons.most_common(1):
        log.warning("Some translations are not judged, and their penalty is NaN: %s", reason)
