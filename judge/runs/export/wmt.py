"""WMT's formats: the MQM TSV that Marot reads, and mt-metrics-eval's score files."""

import json
import re
import statistics
from pathlib import Path

from judge import escaping, languages
from judge.documents import Span
from judge.mqm import MqmError
from judge.runs.export.passages import all_passages
from judge.runs.records import Assessment
from judge.runs.run import Run
from judge.runs.scoring import segment_penalties
from judge.runs.writing import write_file

_HEADER = "system doc docSegId globalSegId rater source target category severity metadata".split()
_BREAKS = re.compile("[\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


def system_name(assessment: Assessment) -> str:
    document = assessment.document
    return document.system if document.mode == "default" else f"{document.system}.{document.mode}"


def category_name(error: MqmError) -> str:
    """`Accuracy/Mistranslation`."""
    return f"{error.category.title()}/{error.type.replace('_', ' ').replace('/', ' ').capitalize()}"


def _marked(text: str, span: Span | None) -> str:
    text = re.sub("<(?=/?v>)", "‹", text)
    return f"{text[: span[0]]}<v>{text[slice(*span)]}</v>{text[span[1] :]}" if span else text


def write_tsv(run: Run, path: Path) -> list[Path]:
    """Each judge is a rater. Unjudged passages have no row, as a row would call them rated."""
    rows, numbers = [_HEADER], dict[tuple[str, str, int], int]()
    for assessment, number, passage in all_passages(run):
        document = assessment.document
        overall = numbers.setdefault((document.direction, document.doc, number), len(numbers) + 1)
        place = [system_name(assessment), document.doc, str(number), str(overall), assessment.judge]
        for each in passage.standing:
            texts = _marked(passage.source, None if each.target else each.source), _marked(passage.target, each.target)
            metadata = json.dumps({"note": each.error.explanation, "segment_id": passage.id}, ensure_ascii=False)
            rows.append([*place, *texts, category_name(each.error), each.error.severity.title(), metadata])
        if not passage.standing and not passage.unjudged:
            rows.append(
                [*place, _marked(passage.source, None), _marked(passage.target, None), "No-error", "No-error", "{}"]
            )
    # The format has no quoting. A space keeps a cell from being a formula, and does not show in Marot.
    lines = ("\t".join(escaping.cell(_BREAKS.sub(" ", cell), " ") for cell in row) + "\n" for row in rows)
    return [write_file(path, "".join(lines))]


def write_scores(run: Run, folder: Path) -> list[Path]:
    """Scores are negated, as higher is better there, and `None` where there is none. Prose is one segment."""
    groups: dict[tuple[str, str], dict[str, dict[str, Assessment]]] = {}
    for each in run.assessments:
        pair = f"{languages.base(each.document.source_lang)}-{languages.base(each.document.target_lang)}"
        groups.setdefault((each.judge, pair), {}).setdefault(system_name(each), {})[each.document.doc] = each
    written = []
    for (judge, pair), systems in groups.items():
        sizes = {doc: len(each.document.segments) or 1 for docs in systems.values() for doc, each in docs.items()}
        lines: dict[str, list[str]] = {"seg": [], "doc": [], "sys": []}
        for system, docs in systems.items():
            by_doc = [
                segment_penalties(docs[doc], run.scoring) if doc in docs and docs[doc].complete else None
                for doc in sizes
            ]
            segments: list[float | None] = []
            for penalties, size in zip(by_doc, sizes.values(), strict=True):
                segments += [None] * size if penalties is None else penalties
            known = [score for score in segments if score is not None]
            levels: dict[str, list[float | None]] = {
                "seg": segments,
                "doc": [statistics.fmean(scores) if scores else None for scores in by_doc],
                "sys": [statistics.fmean(known) if len(known) == len(segments) else None],
            }
            name = escaping.cell("_".join(system.split()), "_")
            for level, scores in levels.items():
                lines[level] += [
                    f"{name}\t{f'{-score:z.6f}' if isinstance(score, float) else None}\n" for score in scores
                ]
        # There a hyphen parts the metric's name from its reference.
        metric = escaping.file_name(judge).replace("-", "_")
        written += [
            write_file(folder / "metric-scores" / pair / f"judge_{metric}-src.{level}.score", "".join(content))
            for level, content in lines.items()
        ]
    return written
