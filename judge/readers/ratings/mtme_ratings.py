"""The scores and error spans in an mt-metrics-eval folder: people's, and those of metrics."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel, ValidationError

from judge.languages import LanguagePair
from judge.mqm import OTHER, SEVERITIES, WMT_WEIGHTS
from judge.problems import InputError, validation_cause
from judge.readers.bilingual.row_documents import pair_in
from judge.readers.ratings.rated_segments import HumanError, RatedSegment, SegmentRatings, span_in_stripped
from judge.readers.ratings.segment_scores import read_scores_by_line, system_lines
from judge.readers.wmt.mtme_layout import MtmeFolder

SCORE_SUFFIX = ".seg.score"
RATING_SUFFIX = ".seg.rating"
# The methods that the metrics task took for the truth, the most thorough first.
_PREFERRED_METHODS = ("mqm", "esa")
# As in `metric-scores/en-de/NAME.seg.score`.
_DEEPEST_FILE = 3


class _Error(BaseModel):
    start: int | None = None
    end: int | None = None
    category: str | None = None
    severity: str | None = None
    score: float | None = None
    is_source_error: bool = False


class _Rating(BaseModel):
    errors: list[_Error]


def folder_around(path: Path, encoding: str | None) -> MtmeFolder | None:
    roots = [path, *path.absolute().parents[:_DEEPEST_FILE]]
    return next(filter(None, (MtmeFolder.at(root, encoding) for root in roots)), None)


def human_ratings(folder: MtmeFolder, name: str) -> SegmentRatings | None:
    """Of the pair of that name, by the best method that it has. None if nobody rated it."""
    files = folder.human_score_files(name, "seg")
    methods = [*files, *(each.partition(".")[0] for each in folder.rating_files(name))]
    method = next((each for each in (*_PREFERRED_METHODS, *methods) if each in methods), None)
    if method is None:
        return None
    rating_files = _rating_files_of(folder, name, method)
    ratings = _combined(folder, name, files.get(method), rating_files)
    others = ", ".join(each for each in files if each != method)
    note = f"{name} is rated by {method}. For {others}, give that file in place of the folder." if others else ""
    return replace(ratings, note=note)


def metric_ratings(folder: MtmeFolder, name: str) -> list[SegmentRatings]:
    return [
        replace(_combined(folder, name, file, []), name=metric)
        for metric, file in folder.metric_score_files(name, "seg").items()
    ]


def file_ratings(path: Path, encoding: str | None) -> SegmentRatings:
    """One file, with the texts of the folder that it lies in, if any. People's scores come with their spans."""
    name = next((each for each in (path.name.partition(".")[0], path.absolute().parent.name) if pair_in(each)), "")
    folder = folder_around(path, encoding)
    is_scores = path.name.lower().endswith(SCORE_SUFFIX)
    title = path.name[: -len(SCORE_SUFFIX if is_scores else RATING_SUFFIX)].removeprefix(f"{name}.")
    if folder is None or not folder.source_file(name).is_file():
        ratings = (
            read_scores_by_line(path, encoding, pair_in(name)) if is_scores else _spans(path, encoding, pair_in(name))
        )
    elif is_scores:
        is_human = path.absolute().parent.name == "human-scores"
        ratings = _combined(folder, name, path, _rating_files_of(folder, name, title) if is_human else [])
    else:
        ratings = _combined(folder, name, None, [path])
    return replace(ratings, name=title)


def _rating_files_of(folder: MtmeFolder, name: str, method: str) -> list[Path]:
    """Each rater's own, or else the one in which they are merged."""
    files = {key: file for key, file in folder.rating_files(name).items() if key.partition(".")[0] == method}
    return [file for key, file in files.items() if not key.endswith(".merged")] or list(files.values())


def _combined(folder: MtmeFolder, name: str, score_file: Path | None, rating_files: Sequence[Path]) -> SegmentRatings:
    """Scores and spans on the folder's texts. With a score file, just the segments that it scores are rated."""
    pair, lines = pair_in(name), folder.segments(name)
    outputs = {system: folder.lines(file, name, len(lines)) for system, file in folder.output_files(name).items()}
    parts = [(file, _spans(file, folder.encoding, pair)) for file in rating_files]
    if score_file:
        parts.insert(0, (score_file, read_scores_by_line(score_file, folder.encoding, pair)))
    segments: dict[tuple[str, str], RatedSegment] = {}
    for file, part in parts:
        if (count := int(part.segments[-1].id)) != len(lines):
            raise InputError(f"{file}: has {count:,} lines for each system, and {name} has {len(lines):,} segments.")
        for rated in part.segments:
            if rated.system not in outputs:
                continue
            line, target = lines[int(rated.id) - 1], outputs[rated.system][int(rated.id) - 1]
            bare = RatedSegment(rated.system, line.doc, line.id, line.source.strip(), target.strip(), pair=pair)
            segment = segments.setdefault((rated.system, rated.id), replace(bare, penalty=rated.penalty))
            if score_file is None or segment.penalty is not None:
                segment.raters.update({rater: _in_stripped(errors, target) for rater, errors in rated.raters.items()})
    return SegmentRatings(name, [replace(each, has_spans=bool(each.raters)) for each in segments.values()])


def _in_stripped(errors: Sequence[HumanError], target: str) -> list[HumanError]:
    return [replace(error, span=error.span and span_in_stripped(error.span, target)) for error in errors]


def _spans(path: Path, encoding: str | None, pair: LanguagePair | None) -> SegmentRatings:
    """A `.seg.rating` file. A line may name its rater after the JSON, and otherwise the file is the rater."""
    segments = []
    for line in system_lines(path, encoding):
        text, _, rater = line.value.partition("\t")
        segment = line.unrated_segment(pair)
        if text != "None":
            try:
                rating = _Rating.model_validate_json(text)
            except ValidationError as error:
                raise InputError(f"{line.place}: not a rating ({validation_cause(error)}).") from None
            segment.raters[rater or path.name] = [found for each in rating.errors if (found := _human_error(each))]
        segments.append(segment)
    return SegmentRatings(path.name, segments, by_line=True)


def _human_error(error: _Error) -> HumanError | None:
    """None for one that costs nothing, such as a fault of the source."""
    severity = next((each for each in SEVERITIES if each == (error.severity or "").lower()), None)
    if severity is None or error.score == 0:
        return None
    weight = WMT_WEIGHTS.points(severity) if error.score is None else abs(error.score)
    span = None
    if not error.is_source_error and error.start is not None and error.end is not None and 0 <= error.start < error.end:
        span = (error.start, error.end)
    return HumanError(error.category or OTHER, severity, weight, span)
