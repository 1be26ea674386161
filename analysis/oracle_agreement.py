"""Answer each window with the human raters' own errors, and see how much of them the pipeline keeps.

python analysis/oracle_agreement.py DATA      # DATA holds mqm/mqm_ted_ende.tsv

The oracle is the loopback provider, and no model. Whatever its agreement lacks of 1 is lost by this project.
"""

import os
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import judge
import loopback
from judge import RatedSegment, read_ratings


def reported(segment: RatedSegment) -> list[dict[str, object]]:
    errors = sorted((error for errors in segment.raters.values() for error in errors), key=lambda e: e.span or (0, 0))
    found: list[dict[str, object]] = []
    for error in errors:
        start, end = error.span or (0, 0)
        span = segment.target[start:end]
        earlier = [each for each in re.finditer(_as_words(span), segment.target) if each.start() < start]
        place = {"segment": segment.id, "error_span": span, "occurrence": len(earlier) + 1}
        label = {"error_category": error.category, "error_type": "", "severity": error.severity}
        source_span = segment.source[slice(*error.source_span)] if error.source_span else ""
        found.append({**place, "source_span": source_span, "explanation": error.category, **label})
    return found


def _as_words(span: str) -> str:
    return (r"\b" if span[:1].isalnum() else "") + re.escape(span) + (r"\b" if span[-1:].isalnum() else "")


def oracle_run(path: Path, provider: loopback.State, cache: Path) -> judge.Run:
    documents = judge.read(path)
    rated = {(each.system, each.doc, each.id): each for each in read_ratings(path)}
    answers: dict[int, list[dict[str, object]]] = {}
    for assessment in judge.evaluate(documents, "gpt-5.4", dry_run=True, cache=cache).assessments:
        document = assessment.document
        for start, end in (judgement.window.target for judgement in assessment.judgements):
            segments = (
                rated[document.system, document.doc, s.id] for s in document.segments if start <= s.target[0] < end
            )
            window = (document.translation, document.translation[start:end].strip())
            answers[hash(window)] = [error for segment in segments for error in reported(segment)]
    provider.keep_calls = False
    provider.answer = lambda call: {"errors": answers[hash((call.tag("translation"), call.tag("target_segment")))]}
    return judge.evaluate(documents, "openai:oracle", weights="wmt", context=50_000, cache=cache)


def losses(run: judge.Run, ratings: Sequence[RatedSegment]) -> Counter[str]:
    """What became of each human span."""
    rated = {(each.system, each.doc, each.id): each for each in ratings}
    found: Counter[str] = Counter()
    for assessment in run.assessments:
        document = assessment.document
        for judgement in assessment.judgements:
            (start, end), places = judgement.window.target, {error.place for error in judgement.errors}
            for segment in (each for each in document.segments if start <= each.target[0] < end):
                for errors in rated[document.system, document.doc, segment.id].raters.values():
                    for first, last in (error.span for error in errors if error.span):
                        place = (segment.target[0] + first, segment.target[0] + last)
                        text, span = document.translation[start:end], document.translation[slice(*place)]
                        twice = text.find(span) != text.rfind(span)
                        found[
                            "in place" if place in places else "at a duplicate in the window" if twice else "lost"
                        ] += 1
    return found


def main(data: Path) -> None:
    path = data / "mqm/mqm_ted_ende.tsv"
    with loopback.in_thread() as provider, tempfile.TemporaryDirectory() as cache:
        os.environ.update(loopback.environment(provider.url))
        run, ratings = oracle_run(path, provider, Path(cache)), read_ratings(path)
    print(judge.meta(run, human=path).tables[0].markdown())
    print(f"Human spans: {dict(losses(run, ratings))}")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
