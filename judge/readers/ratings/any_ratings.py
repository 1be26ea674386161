"""Ratings of segments in whichever form they come: those of people, and those of a metric to set beside a judge."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.archives import is_gzip
from judge.readers.bilingual.row_documents import pair_in
from judge.readers.files import read_bytes
from judge.readers.json_files import read_rows
from judge.readers.ratings import mtme_ratings, wmt24_esa, wmt25_humeval
from judge.readers.ratings.mqm_tsv import mqm_ratings, names_severities
from judge.readers.ratings.rated_segments import RatedSegment, SegmentRatings
from judge.readers.ratings.segment_scores import read_score_table
from judge.readers.read_options import ReadOptions
from judge.readers.wmt.mtme_layout import MtmeFolder

PairFilter = Callable[[LanguagePair | None], bool]


def read_ratings(path: str | os.PathLike[str], encoding: str | None = None) -> list[RatedSegment]:
    """The segments that people rated, from any file or folder that `judge meta --human` takes."""
    return [each for each in read_human(Path(path), encoding).segments if each.is_rated]


def read_human(path: Path, encoding: str | None = None, wanted: PairFilter = lambda pair: True) -> SegmentRatings:
    """With the segments that the file lists as unrated."""
    if not path.is_dir():
        return _of_pairs(_read_file(path, encoding), wanted)
    folder = _folder(path, encoding)
    found = [mtme_ratings.human_ratings(folder, name) for name in folder.pairs() if wanted(pair_in(name))]
    rated = [each for each in found if each]
    if not rated:
        raise InputError(
            f"{path}: human-scores/ has no segment scores for these languages (pairs: {', '.join(folder.pairs())})."
        )
    segments = [segment for each in rated for segment in each.segments]
    return SegmentRatings(path.name, segments, note=" ".join(filter(None, (each.note for each in rated))))


def read_outside(
    path: Path, encoding: str | None = None, wanted: PairFilter = lambda pair: True
) -> list[SegmentRatings]:
    """One for a file, and for an mt-metrics-eval folder one for each metric."""
    if not path.is_dir():
        return [_of_pairs(_read_file(path, encoding), wanted)]
    folder = _folder(path, encoding)
    names = [path.name] if path.name in folder.pairs() else folder.pairs()
    by_metric: dict[str, list[RatedSegment]] = {}
    for name in names:
        for metric in mtme_ratings.metric_ratings(folder, name) if wanted(pair_in(name)) else ():
            by_metric.setdefault(metric.name, []).extend(metric.segments)
    if not by_metric:
        raise InputError(f"{path}: metric-scores/ has no .seg.score file for these languages.")
    return [SegmentRatings(metric, segments) for metric, segments in by_metric.items()]


def _folder(path: Path, encoding: str | None) -> MtmeFolder:
    folder = mtme_ratings.folder_around(path, encoding)
    if folder is None:
        raise InputError(
            f"{path}: not an mt-metrics-eval folder, as it lacks sources/ or system-outputs/. Give a file."
        )
    return folder


def _read_file(path: Path, encoding: str | None) -> SegmentRatings:
    name = path.name.lower()
    if name.endswith((mtme_ratings.SCORE_SUFFIX, mtme_ratings.RATING_SUFFIX)):
        return mtme_ratings.file_ratings(path, encoding)
    if name.endswith(".score"):
        raise InputError(f"{path}: this is not a score for each segment. Give the file that ends in .seg.score.")
    if name.endswith(".jsonl"):
        rows = read_rows(path, ReadOptions(encoding=encoding))
        is_wmt24 = any(map(wmt24_esa.is_esa, rows[:1]))
        return SegmentRatings(
            path.stem, wmt24_esa.ratings(rows, path) if is_wmt24 else wmt25_humeval.ratings(rows, path)
        )
    if is_gzip(read_bytes(path)) or names_severities(path, encoding):
        return SegmentRatings(path.stem, mqm_ratings(path, encoding))
    return read_score_table(path, encoding)


def _of_pairs(ratings: SegmentRatings, wanted: PairFilter) -> SegmentRatings:
    return replace(ratings, segments=[each for each in ratings.segments if wanted(each.pair)])
