"""The scores and error spans in an mt-metrics-eval folder: people's, and those of metrics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from judge.languages import LanguagePair
from judge.mqm import OTHER, SEVERITIES, WMT_WEIGHTS
from judge.problems import InputError, validation_cause
from judge.readers.files import read_text, split_lines
from judge.readers.language_marks import pair_in
from judge.readers.ratings.rated_segments import HumanError, RatedSegment, SegmentRatings, span_in_stripped
from judge.readers.ratings.score_tables import as_penalties, score_of
from judge.readers.wmt.mtme import MtmeFolder

SCORE_SUFFIX = ".seg.score"
RATING_SUFFIX = ".seg.rating"
# The methods that the metrics task took for the truth, the most thorough first.
_PREFERRED_METHODS = ("mqm", "esa")


class _Error(BaseModel):
    start: int | None = None
    end: int | None = None
    category: str | None = None
    severity: str | None = None
    score: float | None = None
    is_source_error: bool = False


class _Rating(BaseModel):
    errors: list[_Error]


def human_ratings(folder: MtmeFolder, name: str) -> SegmentRatings | None:
    """Of the pair of that name, by the best method that it has. None if nobody rated it."""
    files = folder.files("human-scores", f"{name}.", SCORE_SUFFIX)
    methods = [*files, *(each.partition(".")[0] for each in folder.files("human-scores", f"{name}.", RATING_SUFFIX))]
    method = next((each for each in (*_PREFERRED_METHODS, *methods) if each in methods), None)
    if method is None:
        return None
    others = ", ".join(each for each in files if each != method)
    note = f"{name} is rated by {method}. For {others}, give that file in place of the folder." if others else ""
    return SegmentRatings(name, on_texts(folder, name, files.get(method), _span_files(folder, name, method)), note=note)


def file_ratings(path: Path, encoding: str | None) -> SegmentRatings:
    """One file, with the texts of the folder that it lies in, if any. People's scores come with their spans."""
    parent = path.absolute().parent.name
    name = next(filter(pair_in, (path.name.partition(".")[0], parent)), "")
    title = path.name.rsplit(".", 2)[0].removeprefix(f"{name}.")
    is_scores = path.name.lower().endswith(SCORE_SUFFIX)
    folder = MtmeFolder.around(path, encoding)
    if folder is None or name not in folder.pairs():
        lines = (_scores if is_scores else _spans)(path, encoding, pair_in(name))
        return SegmentRatings(title, [replace(each, by_line=True) for each in lines])
    if not is_scores:
        return SegmentRatings(title, on_texts(folder, name, None, [path]))
    span_files = _span_files(folder, name, title) if parent == "human-scores" else []
    return SegmentRatings(title, on_texts(folder, name, path, span_files))


def _span_files(folder: MtmeFolder, name: str, method: str) -> list[Path]:
    """Each rater's own, or else the one in which they are merged."""
    rated = folder.files("human-scores", f"{name}.", RATING_SUFFIX)
    files = {key: file for key, file in rated.items() if key.partition(".")[0] == method}
    return [file for key, file in files.items() if not key.endswith(".merged")] or list(files.values())


def on_texts(folder: MtmeFolder, name: str, score_file: Path | None, span_files: Sequence[Path]) -> list[RatedSegment]:
    """Scores and spans on the folder's texts. With a score file, just the segments that it scores are rated."""
    pair, lines, sources = pair_in(name), folder.lines(name), folder.segments(name)
    outputs = {system: lines.beside(file) for system, file in folder.output_files(name).items()}
    parts = {score_file: _scores(score_file, folder.encoding, pair)} if score_file else {}
    parts |= {file: _spans(file, folder.encoding, pair) for file in span_files}
    segments: dict[tuple[str, str], RatedSegment] = {}
    for file, part in parts.items():
        if (count := int(part[-1].id)) != len(sources):
            raise InputError(f"{file}: has {count:,} lines for each system, and {name} has {len(sources):,} segments.")
        for rated in (each for each in part if each.system in outputs):
            source, target = sources[int(rated.id) - 1], outputs[rated.system][int(rated.id) - 1]
            bare = replace(
                rated, doc=source.doc, source=source.source.strip(), target=target.strip(), raters={}, line=None
            )
            segment = segments.setdefault((rated.system, rated.id), bare)
            for rater, errors in rated.raters.items() if score_file is None or segment.penalty is not None else ():
                segment.raters[rater] = [_in_stripped(each, source.source, target) for each in errors]
    return [replace(each, has_spans=bool(each.raters)) for each in segments.values()]


def _in_stripped(error: HumanError, source: str, target: str) -> HumanError:
    source_span = error.source_span and span_in_stripped(error.source_span, source)
    return replace(error, span=error.span and span_in_stripped(error.span, target), source_span=source_span)


def _lines(path: Path, encoding: str | None, pair: LanguagePair | None) -> list[tuple[RatedSegment, str, str]]:
    """Each line as an unrated segment, with its value and its place. Every system has equally many."""
    counts: Counter[str] = Counter()
    lines = []
    for number, line in enumerate(map(str.strip, split_lines(read_text(path, encoding))), 1):
        fields = [field.strip() for field in line.split("\t" if "\t" in line else None, maxsplit=1)]
        if len(fields) == 1:
            raise InputError(f"{path}, line {number}: needs a system's name and a value.")
        if fields:
            system, value = fields
            counts[system] += 1
            segment = RatedSegment(system, "", str(counts[system]), "", "", pair=pair, line=counts[system])
            lines.append((segment, value, f"{path}, line {number}"))
    if not lines:
        raise InputError(f"{path}: the file is empty.")
    (most, longest), *_, (fewest, shortest) = counts.most_common() * 2
    if longest != shortest:
        raise InputError(f"{path}: {most} has {longest:,} lines and {fewest} {shortest:,}. Write None for no score.")
    return lines


def _scores(path: Path, encoding: str | None, pair: LanguagePair | None) -> list[RatedSegment]:
    """A `.seg.score` file, in which higher is better."""
    lines = _lines(path, encoding, pair)
    penalties = as_penalties([score_of(value, place) for _, value, place in lines])
    return [
        replace(segment, penalty=each, has_spans=False) for (segment, _, _), each in zip(lines, penalties, strict=True)
    ]


def _spans(path: Path, encoding: str | None, pair: LanguagePair | None) -> list[RatedSegment]:
    """A `.seg.rating` file. A line may name its rater after the JSON, and otherwise the file is the rater."""
    lines = _lines(path, encoding, pair)
    for segment, value, place in lines:
        text, _, rater = value.partition("\t")
        if text != "None":
            try:
                errors = _Rating.model_validate_json(text).errors
            except ValidationError as error:
                raise InputError(f"{place}: not a rating ({validation_cause(error)}).") from None
            segment.raters[rater or path.name] = list(filter(None, map(_human_error, errors)))
    return [segment for segment, _, _ in lines]


def _human_error(error: _Error) -> HumanError | None:
    """None for one that costs nothing, such as a fault of the source."""
    severity = (error.severity or "").lower()
    if severity not in SEVERITIES or error.score == 0:
        return None
    weight = WMT_WEIGHTS.points(severity) if error.score is None else abs(error.score)
    span = None
    if error.start is not None and error.end is not None and 0 <= error.start < error.end:
        span = (error.start, error.end)
    spans = (None, span) if error.is_source_error else (span, None)
    return HumanError(error.category or OTHER, severity, weight, *spans)
