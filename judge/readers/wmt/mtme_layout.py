"""Where an mt-metrics-eval folder, such as `wmt23/`, keeps each of its files.

A `pair` is spelt as in the names: `en-de`. Line n of every text file of a pair is its segment n. A score file has a
block of lines for each system, in the same order, and a `level` is `seg`, `doc`, `domain` or `sys`.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from judge.problems import InputError
from judge.readers.files import files_in
from judge.readers.prose.plain_text import lines_beside, source_lines

SYSTEM_OUTPUTS = "system-outputs"
_SOURCES = "sources"


@dataclass(frozen=True, slots=True)
class MtmeSegment:
    """`id` is the number of its line, from 1."""

    id: str
    domain: str
    doc: str
    source: str


@dataclass(frozen=True, slots=True)
class MtmeFolder:
    root: Path
    encoding: str | None = None

    @classmethod
    def at(cls, path: Path, encoding: str | None = None) -> Self | None:
        """None unless the path is such a folder."""
        return cls(path, encoding) if (path / _SOURCES).is_dir() and (path / SYSTEM_OUTPUTS).is_dir() else None

    def pairs(self) -> list[str]:
        """Those that have outputs."""
        folders = sorted((self.root / SYSTEM_OUTPUTS).iterdir())
        return [folder.name for folder in folders if self.output_files(folder.name)]

    def source_file(self, pair: str) -> Path:
        return self.root / _SOURCES / f"{pair}.txt"

    def output_files(self, pair: str) -> dict[str, Path]:
        """By system. References that were rated or scored are among them."""
        return _files(self.root / SYSTEM_OUTPUTS / pair, "", ".txt")

    def reference_files(self, pair: str) -> dict[str, Path]:
        """By name: `refA`."""
        return _files(self.root / "references", f"{pair}.", ".txt")

    def human_score_files(self, pair: str, level: str) -> dict[str, Path]:
        """By method: `mqm`, `da-sqm`."""
        return _files(self.root / "human-scores", f"{pair}.", f".{level}.score")

    def rating_files(self, pair: str) -> dict[str, Path]:
        """People's error spans, by method and rater: `mqm.merged`."""
        return _files(self.root / "human-scores", f"{pair}.", ".seg.rating")

    def metric_score_files(self, pair: str, level: str) -> dict[str, Path]:
        """By the metric with the references that it used: `GEMBA-MQM-src`."""
        return _files(self.root / "metric-scores" / pair, "", f".{level}.score")

    def segments(self, pair: str) -> list[MtmeSegment]:
        sources = source_lines(self.source_file(pair), self.encoding)
        docs_file = self.root / "documents" / f"{pair}.docs"
        doc_lines = self.lines(docs_file, pair, len(sources))
        segments = []
        for number, (source, doc_line) in enumerate(zip(sources, doc_lines, strict=True), 1):
            fields = doc_line.strip().split(maxsplit=1)
            if len(fields) != 2:
                raise InputError(f"{docs_file}, line {number}: needs a domain and the name of a document.")
            segments.append(MtmeSegment(str(number), domain=fields[0], doc=fields[1], source=source))
        return segments

    def lines(self, file: Path, pair: str, count: int) -> list[str]:
        """Of a file that has one for each of the pair's `count` segments."""
        return lines_beside(file, self.source_file(pair), count, self.encoding)


def _files(folder: Path, prefix: str, suffix: str) -> dict[str, Path]:
    """By what their names have between the prefix and the suffix."""
    files = files_in(folder) if folder.is_dir() else []
    fitting = [file for file in files if file.name.startswith(prefix) and file.name.endswith(suffix)]
    return {file.name.removeprefix(prefix).removesuffix(suffix): file for file in fitting}
