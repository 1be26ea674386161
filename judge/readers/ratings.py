"""WMT's human MQM ratings: tab-separated, one row for each error of each rater."""

import io
import re
import tarfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from judge import languages
from judge.documents import Document, Span
from judge.problems import InputError
from judge.readers.files import MAX_FILE_BYTES, decode, label, read_bytes, split_lines
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

_COLUMNS = ("system", "doc", "rater", "source", "target", "category", "severity")
_IDS = ("seg id", "globalsegid", "global seg id", "docsegid", "doc seg id", "doc id")
_SEVERITY = {"critical": 5.0, "major": 5.0, "minor": 1.0, "neutral": 0.0, "no-error": 0.0, "hotw-test": 0.0}
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_UNWEIGHTED = ("source issue", "accuracy/creative reinterpretation")


@dataclass(frozen=True, slots=True)
class HumanError:
    """`span` is in the segment's target, and None for a mark in the source or no mark at all."""

    category: str
    severity: str
    weight: float
    span: Span | None


@dataclass(frozen=True, slots=True)
class RatedSegment:
    """`raters` has everyone who rated the segment; an empty list is a clean rating."""

    system: str
    doc: str
    id: str
    source: str
    target: str
    raters: dict[str, list[HumanError]] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(error.weight for errors in self.raters.values() for error in errors) / len(self.raters)


def is_ratings(path: Path) -> bool:
    if path.name.lower().endswith((".tar.gz", ".tgz")):
        return True
    head = read_bytes(path)[:600].replace(b"\x00", b"").lower()
    return all(column.encode() in head for column in _COLUMNS) and b"\t" in head


def read(path: Path, options: ReadOptions) -> list[Document]:
    """Each system's rated segments, joined into documents. The languages are in the file's name: `…_ende.tsv`."""
    named = [
        (found[1], found[2])
        for found in re.finditer(r"(?<![a-z])([a-z]{2})-?([a-z]{2})(?![a-z])", path.name.lower())
        if languages.recognise(found[1]) and languages.recognise(found[2])
    ]
    pair = options.pair(path, *(named[-1] if named and not (options.source_lang and options.target_lang) else ()))
    docs: dict[tuple[str, str], list[Unit]] = {}
    for segment in read_ratings(path, options.encoding):
        docs.setdefault((segment.system, segment.doc), []).append(Unit(segment.id, segment.source, segment.target))
    return [join(units, pair, doc, system) for (system, doc), units in docs.items()]


def read_ratings(path: Path, encoding: str | None = None) -> list[RatedSegment]:
    """The segments in the order of their ids."""
    lines = [(number, line) for number, line in enumerate(split_lines(_text(path, encoding)), 1) if line.strip()]
    start = next((index for index, (_, line) in enumerate(lines[:30]) if _is_header(line)), None)
    if start is None:
        raise InputError(f"{path}, line 1: MQM ratings need the columns {', '.join(_COLUMNS)} and a segment id.")
    header = _labels(lines[start][1])
    columns = [header.index(name) for name in (*_COLUMNS, next(name for name in _IDS if name in header))]
    # In the published files a quote is text. A spreadsheet encloses every cell that has one, and doubles it.
    quoted = all(_QUOTED.fullmatch(cell) for _, line in lines[start:] for cell in line.split("\t") if '"' in cell)
    segments: dict[tuple[str, str, str], RatedSegment] = {}
    for number, line in lines[start + 1 :]:
        place, cells = f"{path}, line {number}", line.split("\t")
        if len(cells) <= max(columns) or any(cells[len(header) :]):
            raise InputError(f"{place}: has {len(cells)} tab-separated fields, and the header {len(header)}.")
        if line == lines[start][1]:
            continue
        values = [_unquote(cells[index]) if quoted else cells[index] for index in columns]
        system, doc, rater, source, target, category, severity, id = (value.strip() for value in values)
        text, span = _unmark(target)
        segment = segments.setdefault((system, doc, id), RatedSegment(system, doc, id, _unmark(source)[0], text))
        if text != segment.target:
            raise InputError(f"{place}: segment {id} of {system} has another target in an earlier row.")
        errors = segment.raters.setdefault(rater, [])
        if weight := _weight(category.lower(), severity.lower(), place):
            errors.append(HumanError(category, severity.lower(), weight, span))
    return sorted(segments.values(), key=lambda segment: (segment.system, len(segment.id), segment.id))


def _labels(line: str) -> list[str]:
    return [label(cell.strip('"')) for cell in line.split("\t")]


def _is_header(line: str) -> bool:
    header = _labels(line)
    return set(_COLUMNS) <= set(header) and any(name in header for name in _IDS)


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _weight(category: str, severity: str, place: str) -> float:
    if severity not in _SEVERITY:
        raise InputError(f"{place}: the severity {severity!r} is none of {', '.join(_SEVERITY)}.")
    if not _SEVERITY[severity] or category in _UNWEIGHTED:
        return 0.0
    if category.rstrip("!") == "non-translation":
        return 25.0
    return 0.1 if (severity, category) == ("minor", "fluency/punctuation") else _SEVERITY[severity]


def _unmark(marked: str) -> tuple[str, Span | None]:
    """The text without `<v>` and `</v>`, and what they enclosed. A mark that is never closed runs to the end."""
    before, opened, rest = marked.partition("<v>")
    inside = rest.partition("</v>")[0]
    plain = marked.replace("<v>", "").replace("</v>", "")
    text, lead = plain.strip(), len(plain) - len(plain.lstrip())
    start, end = max(0, len(before) - lead), min(len(text), len(before) + len(inside) - lead)
    return text, (start, end) if opened and start < end else None


def _text(path: Path, encoding: str | None) -> str:
    data = read_bytes(path)
    if not data.startswith(b"\x1f\x8b"):
        return decode(data, path, encoding)
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:gz") as archive:
            for member in archive:
                if member.offset_data + member.size > MAX_FILE_BYTES:
                    raise InputError(f"{path}: unpacks to more than the limit of {MAX_FILE_BYTES >> 20} MB.")
                wanted = member.isfile() and member.name.endswith(".tsv") and not Path(member.name).name.startswith(".")
                if wanted and (file := archive.extractfile(member)):
                    return decode(file.read(), path, encoding)
    except (tarfile.TarError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a readable .tar.gz archive ({error}).") from None
    raise InputError(f"{path}: the archive holds no .tsv file of ratings.")
