"""`report.html`: one file, with its data in chunks that the page parses only when it needs them."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment
from markupsafe import Markup
from pydantic_core import to_json

from judge import languages
from judge.documents import Term
from judge.judges.rules import NOTICE
from judge.mqm import SEVERITIES, TYPES, Failed, Judged
from judge.report.table import Table
from judge.runs.decisions import identified
from judge.runs.records import Assessment, Judgement
from judge.runs.run import Run
from judge.runs.writing import write_files

_CHUNK_CHARACTERS = 400_000
_RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}


def _script_text(value: object) -> Markup:
    """JSON with no `<`, so that no text can end the script element or open a comment."""
    return Markup(to_json(value).replace(b"<", b"\\u003c").decode())


def _asset(name: str) -> str:
    return (files("judge.report") / "page" / name).read_text(encoding="utf-8")


class _Chunk:
    """Some documents in full, with each source and term once."""

    def __init__(self) -> None:
        self.sources: dict[str, int] = {}
        self.terms: dict[int, tuple[int, Term]] = {}
        self.documents: list[dict[str, Any]] = []
        self.size = 0

    def add(self, assessments: Sequence[Assessment]) -> None:
        document = assessments[0].document
        self.size += len(document.translation) + 200
        self.documents.append(
            {
                "source": self.sources.setdefault(document.source, len(self.sources)),
                "translation": document.translation,
                "segments": [(segment.id, segment.source[0]) for segment in document.segments],
                "judges": [
                    (each.judge, list(map(self._window, each.judgements)), _errors(each)) for each in assessments
                ],
            }
        )

    def _window(self, judgement: Judgement) -> tuple[object, ...]:
        window, verdict = judgement.window, judgement.verdict
        state = None
        if not isinstance(verdict, Judged):
            state = f"{'Failed' if isinstance(verdict, Failed) else 'Pending'}: {verdict.reason}"
        terms = [self.terms.setdefault(id(term), (len(self.terms), term))[0] for term in window.terms]
        return (*window.source, *window.target, window.gap, state, terms, judgement.context is not None)

    def text(self) -> Markup:
        terms = [(t.source, t.approved, t.forbidden + t.deprecated, t.note) for _, t in self.terms.values()]
        return _script_text({"sources": list(self.sources), "terms": terms, "documents": self.documents})


def _errors(assessment: Assessment) -> list[tuple[object, ...]]:
    return [
        (
            *(id, window, e.start, e.end, e.severity, e.type, e.explanation, e.doubt, round(e.share, 2), e.segment),
            *(None if e.place else e.span, e.source_start, e.source_end),
        )
        for id, window, e in identified(assessment)
    ]


def _data(run: Run) -> tuple[dict[str, Any], list[Markup]]:
    judges, types = list(run.judges), dict[str, int]()
    by_document: dict[str, list[tuple[Assessment, dict[str, Any]]]] = {}
    for assessment, scores in zip(run.assessments, run.score_rows, strict=True):
        by_document.setdefault(assessment.document.id, []).append((assessment, scores))
    order = {key: place for place, key in enumerate(dict.fromkeys((d.direction, d.doc) for d in run.documents))}
    chunks, listing = [_Chunk()], []
    for document in sorted(run.documents, key=lambda each: order[each.direction, each.doc]):
        if chunks[-1].size > _CHUNK_CHARACTERS:
            chunks.append(_Chunk())
        verdicts: list[object] = [None] * len(judges)
        for assessment, scores in by_document[document.id]:
            # The kinds of error that a document has, so that filters need not open it.
            kinds = Counter(
                types.setdefault(error.type, len(types)) * 6 + SEVERITIES.index(error.severity) * 2 + bool(error.doubt)
                for judgement in assessment.judgements
                for error in judgement.errors
            )
            verdicts[judges.index(assessment.judge)] = (scores["mqm"], list(kinds))
        names = (
            document.system,
            document.mode,
            document.direction,
            document.doc,
            document.source_lang,
            document.target_lang,
        )
        listing.append((*names, len(chunks) - 1, len(chunks[-1].documents), verdicts))
        chunks[-1].add([assessment for assessment, _ in by_document[document.id]])
    tags = {tag for document in run.documents for tag in (document.source_lang, document.target_lang)}
    # Not the weights or the verdicts: decisions should outlive a new report and a resumed run.
    identity = to_json([judges, list(by_document), run.documents[0].source])
    index = {
        "key": hashlib.sha256(identity).hexdigest()[:16],
        "judges": judges,
        "types": list(types),
        "typology": TYPES,
        "rightToLeft": sorted(tag for tag in tags if languages.script(tag) in _RIGHT_TO_LEFT),
        "documents": listing,
        "decisions": [decision.model_dump() for decision in run.decisions],
    }
    return index, [chunk.text() for chunk in chunks]


def write_page(run: Run, tables: Sequence[Table], images: Mapping[str, bytes], path: Path) -> None:
    index, chunks = _data(run)
    parts: Iterator[str] = (
        Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        .from_string(_asset("report.html"))
        .generate(
            run=run,
            rules_notice=NOTICE
            if any(info["method"].startswith("judge:rules") for info in run.judges.values())
            else "",
            tables=tables,
            images={caption: base64.b64encode(image).decode() for caption, image in images.items()},
            style=Markup(_asset("report.css")),
            script=Markup("\n".join(_asset(f"{name}.js") for name in ("data", "decisions", "document", "page"))),
            index=_script_text(index),
            chunks=chunks,
        )
    )
    write_files({path: (part.encode() for part in parts)})
