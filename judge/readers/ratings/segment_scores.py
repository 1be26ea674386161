"""Files that hold a score for each segment and nothing else, whether people or a metric gave it."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers import xlsx
from judge.readers.bilingual.row_documents import pair_in
from judge.readers.files import label, read_text, split_lines
from judge.readers.grids import TableRow
from judge.readers.ratings.rated_segments import BEST_SCORE, RatedSegment, SegmentRatings
from judge.readers.sheets import read_sheets

_Role = Literal["system", "id", "doc", "pair", "rater"]
_HEADERS: dict[_Role, tuple[str, ...]] = {
    "system": ("system", "system id", "system name", "sys"),
    "id": ("seg id", "segment id", "segment", "globalsegid", "line id", "id"),
    "doc": ("doc", "document", "doc name"),
    "pair": ("lp", "direction", "langs", "language pair"),
    "rater": ("rater", "annotator"),
}
_SCORE_WORDS = {"score", "penalty", "mqm", "esa", "da", "errors"}
# A column with one of these words holds penalties, unless it has them negated as WMT does.
_PENALTY_WORDS = {"penalty", "mqm", "errors", "metricx"}
_NO_SCORE = {"", "-", "–", "none", "nan", "n/a", "na", "null"}


def score_of(cell: str, place: str) -> float | None:
    if cell.strip().lower() in _NO_SCORE:
        return None
    # A score is never in the thousands, so a comma is a decimal comma.
    plain = unicodedata.normalize("NFKC", cell).replace(",", ".").replace("−", "-")
    try:
        value = float(plain)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{place}: {cell!r:.60} is not a number.")
    return value


def as_penalties(scores: Sequence[float | None]) -> list[float | None]:
    """From scores of which higher is better: negated penalties, or else points out of 100."""
    best = 0 if all(score <= 0 for score in scores if score is not None) else BEST_SCORE
    return [None if score is None else best - score for score in scores]


@dataclass(frozen=True, slots=True)
class SystemLine:
    """A line of one of mt-metrics-eval's files. `number` counts that system's lines from 1."""

    place: str
    system: str
    number: int
    value: str

    def unrated_segment(self, pair: LanguagePair | None) -> RatedSegment:
        return RatedSegment(self.system, "", str(self.number), "", "", pair=pair, line=self.number)


def system_lines(path: Path, encoding: str | None) -> list[SystemLine]:
    """Each is a system's name and a value, and every system has equally many."""
    counts: Counter[str] = Counter()
    lines = []
    for number, line in enumerate(split_lines(read_text(path, encoding)), 1):
        fields = line.strip().split("\t" if "\t" in line.strip() else None, maxsplit=1)
        if len(fields) == 1:
            raise InputError(f"{path}, line {number}: needs a system's name and a value.")
        if fields:
            system = fields[0].strip()
            counts[system] += 1
            lines.append(SystemLine(f"{path}, line {number}", system, counts[system], fields[1].strip()))
    if not lines:
        raise InputError(f"{path}: the file is empty.")
    (most, longest), *_, (fewest, shortest) = counts.most_common() * 2
    if longest != shortest:
        raise InputError(f"{path}: {most} has {longest:,} lines and {fewest} {shortest:,}. Write None for no score.")
    return lines


def read_scores_by_line(path: Path, encoding: str | None, pair: LanguagePair | None = None) -> SegmentRatings:
    """mt-metrics-eval's `.seg.score`: a block of lines for each system, in which higher is better."""
    lines = system_lines(path, encoding)
    penalties = as_penalties([score_of(line.value, line.place) for line in lines])
    segments = [
        replace(line.unrated_segment(pair), penalty=penalty, has_spans=False)
        for line, penalty in zip(lines, penalties, strict=True)
    ]
    return SegmentRatings(path.name.removesuffix(".seg.score"), segments, by_line=True)


def read_score_table(path: Path, encoding: str | None) -> SegmentRatings:
    """A table with a system, a segment id and a score in each row. Rows of several raters are averaged."""
    header, rows = _table(path, encoding)
    labels = list(map(label, header))
    columns = {role: _first_of(names, labels) for role, names in _HEADERS.items()}
    score_column = _score_column(labels, columns, path)
    scores = [score_of(row.cells[score_column], f"{path}, line {row.line}") for row in rows]
    holds_penalties = not _PENALTY_WORDS.isdisjoint(labels[score_column].split()) and any(
        score > 0 for score in scores if score is not None
    )
    segments: dict[tuple[object, ...], tuple[RatedSegment, dict[str, float | None]]] = {}
    for row, penalty in zip(rows, scores if holds_penalties else as_penalties(scores), strict=True):
        cells = {role: "" if index is None else row.cells[index].strip() for role, index in columns.items()}
        segment = _segment(cells, f"{path}, line {row.line}")
        _, by_rater = segments.setdefault((segment.pair, segment.system, segment.doc, segment.id), (segment, {}))
        if cells["rater"] in by_rater:
            raise InputError(
                f"{path}, line {row.line}: a second score for segment {segment.id} of {segment.system}. "
                "Add a doc, lp or rater column that tells them apart."
            )
        by_rater[cells["rater"]] = penalty
    direction = "lower" if holds_penalties else "higher"
    note = f'{path.name}: "{header[score_column]}" is read as {direction} is better.'
    return SegmentRatings(
        path.stem, [segment.with_mean_of(by_rater) for segment, by_rater in segments.values()], note=note
    )


def _table(path: Path, encoding: str | None) -> tuple[list[str], list[TableRow]]:
    if path.suffix.lower() not in xlsx.SUFFIXES:
        # WMT's published segment scores mix tabs and spaces.
        lines = enumerate(split_lines(read_text(path, encoding)), 1)
        spaced = [TableRow(number, line.split()) for number, line in lines if line.strip()]
        if spaced and _is_header(spaced[0].cells) and all(len(row.cells) == len(spaced[0].cells) for row in spaced):
            return spaced[0].cells, spaced[1:]
    sheet = read_sheets(path, encoding, _is_header, "a system, a seg_id and a score column")[0]
    return sheet.header, sheet.rows


def _is_header(cells: list[str]) -> bool:
    labels = list(map(label, cells))
    return len(cells) > 2 and all(_first_of(_HEADERS[role], labels) is not None for role in ("system", "id"))


def _first_of(names: Sequence[str], labels: Sequence[str]) -> int | None:
    return next((labels.index(name) for name in names if name in labels), None)


def _score_column(labels: Sequence[str], columns: dict[_Role, int | None], path: Path) -> int:
    others = [index for index, name in enumerate(labels) if name and index not in columns.values()]
    named = [index for index in others if not _SCORE_WORDS.isdisjoint(labels[index].split())]
    candidates = [index for index in others if labels[index] == "score"] or named or others
    if len(candidates) != 1:
        found = ", ".join(labels[index] for index in candidates) or "none"
        raise InputError(f"{path}: needs just one column of scores (found: {found}). Name the one to use score.")
    return candidates[0]


def _segment(cells: dict[_Role, str], place: str) -> RatedSegment:
    if not cells["system"] or not cells["id"]:
        raise InputError(f"{place}: the system or the segment id is empty. Fill it in, or delete the row.")
    pair = pair_in(cells["pair"])
    if cells["pair"] and pair is None:
        raise InputError(f"{place}: {cells['pair']!r:.60} is not a language pair, such as en-de.")
    # pandas writes whole numbers so where the column has a gap.
    id = re.sub(r"^(\d+)\.0$", r"\1", cells["id"])
    return RatedSegment(cells["system"], cells["doc"], id, "", "", pair=pair, has_spans=False)
