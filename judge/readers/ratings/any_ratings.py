"""Ratings of segments in whichever form they come: those of people, and those of a metric to set beside a judge."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers import frames
from judge.readers.json_files import read_rows
from judge.readers.language_marks import pair_in
from judge.readers.ratings import bio_mqm, esa, mqm_tsv, mtme_ratings
from judge.readers.ratings.rated_segments import RatedSegment, SegmentRatings
from judge.readers.ratings.score_tables import read_segment_scores, segment_scores
from judge.readers.read_options import ReadOptions
from judge.readers.sheets import WORKBOOK_SUFFIXES
from judge.readers.wmt.mtme import MtmeFolder

PairFilter = Callable[[LanguagePair | None], bool]
Ratings = str | os.PathLike[str] | frames.Records | Iterable[RatedSegment]
"""A file or folder, a table in memory, or what `read_ratings` returns."""


def read_ratings(path: Ratings, encoding: str | None = None) -> list[RatedSegment]:
    """The segments that people rated, from anything that `meta` takes as `human`."""
    return [each for each in read_human(path, encoding).segments if each.is_rated]


def read_human(given: Ratings, encoding: str | None = None, wanted: PairFilter = lambda pair: True) -> SegmentRatings:
    """With the segments that the file lists as unrated."""
    if not isinstance(given, str | os.PathLike):
        return _of_pairs(_in_memory(given, "human"), wanted)
    path = Path(given)
    if files := bio_mqm.files_below(path, encoding):
        return _of_pairs(bio_mqm.ratings(path, files, ReadOptions(encoding=encoding)), wanted)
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
    given: Ratings, encoding: str | None = None, wanted: PairFilter = lambda pair: True
) -> list[SegmentRatings]:
    """One for a file or a table, and for an mt-metrics-eval folder one for each metric."""
    if not isinstance(given, str | os.PathLike):
        return [_of_pairs(_in_memory(given, "outside"), wanted)]
    path = Path(given)
    if not path.is_dir() or bio_mqm.files_below(path, encoding):
        return [read_human(path, encoding, wanted)]
    folder = _folder(path, encoding)
    names = [path.name] if path.name in folder.pairs() else folder.pairs()
    by_metric: dict[str, list[RatedSegment]] = {}
    for name in [name for name in names if wanted(pair_in(name))]:
        for metric, file in folder.files(f"metric-scores/{name}", "", mtme_ratings.SCORE_SUFFIX).items():
            by_metric.setdefault(metric, []).extend(mtme_ratings.on_texts(folder, name, file, []))
    if not by_metric:
        raise InputError(f"{path}: metric-scores/ has no .seg.score file for these languages.")
    return [SegmentRatings(metric, segments) for metric, segments in by_metric.items()]


def listed_ratings(given: Ratings | Iterable[Ratings] | None) -> list[Ratings]:
    """One set of ratings counts as a list of one."""
    if given is None:
        return []
    items = frames.listed(given)
    is_one = any(isinstance(each, Mapping | RatedSegment) for each in items)
    return [items] if is_one else items


def _in_memory(given: object, name: str) -> SegmentRatings:
    items = frames.listed(given)
    if items and all(isinstance(each, RatedSegment) for each in items):
        return SegmentRatings(name, items)
    place = Path(name)
    grids = frames.grids_of(frames.records_of(items, place))
    if mqm_tsv.has_columns_in(grids, ("severity",)):
        return SegmentRatings(name, mqm_tsv.ratings_in(place, grids))
    return segment_scores(place, grids)


def _folder(path: Path, encoding: str | None) -> MtmeFolder:
    folder = MtmeFolder.around(path, encoding)
    if folder is None:
        cause = "not an mt-metrics-eval folder, as it lacks sources/ or system-outputs/, nor one of Bio-MQM"
        raise InputError(f"{path}: {cause}. Give a file.")
    return folder


def _read_file(path: Path, encoding: str | None) -> SegmentRatings:
    name = path.name.lower()
    if name.endswith((mtme_ratings.SCORE_SUFFIX, mtme_ratings.RATING_SUFFIX)):
        return mtme_ratings.file_ratings(path, encoding)
    if name.endswith(".score"):
        raise InputError(f"{path}: this is not a score for each segment. Give the file that ends in .seg.score.")
    if name.endswith(".jsonl"):
        return SegmentRatings(path.stem, esa.ratings(read_rows(path, ReadOptions(encoding=encoding)), path))
    # A table with severities is meant as ratings of errors, even if it lacks another of their columns.
    is_text = not name.endswith(WORKBOOK_SUFFIXES)
    if name.endswith(mqm_tsv.ARCHIVE_SUFFIXES) or (is_text and mqm_tsv.has_columns(path, encoding, ("severity",))):
        return SegmentRatings(path.stem, mqm_tsv.ratings(path, encoding))
    return read_segment_scores(path, encoding)


def _of_pairs(ratings: SegmentRatings, wanted: PairFilter) -> SegmentRatings:
    return replace(ratings, segments=[each for each in ratings.segments if wanted(each.pair)])
