"""An mt-metrics-eval folder, such as `wmt23/`: where it keeps each of its files, and its systems' outputs.

A `pair` is spelt as in the names: `en-de`. Line n of every text file of a pair is its segment n. A score file has a
block of lines for each system, in the same order.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import absolute, files_in
from judge.readers.language_marks import pair_in
from judge.readers.prose.plain_text import ParallelLines
from judge.readers.read_options import ReadOptions
from judge.readers.units import NamedUnit, Unit, documents_of

_OUTPUTS = "system-outputs"
# As in `system-outputs/en-de/NAME.txt`.
_DEEPEST_FILE = 3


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
    def around(cls, path: Path, encoding: str | None) -> Self | None:
        """The folder that the path is, or is a part of."""
        for root in (path, *absolute(path).parents[:_DEEPEST_FILE]):
            if (root / "sources").is_dir() and (root / _OUTPUTS).is_dir():
                return cls(root, encoding)
        return None

    def pairs(self) -> list[str]:
        """Those that have outputs."""
        return [folder.name for folder in sorted((self.root / _OUTPUTS).iterdir()) if self.output_files(folder.name)]

    def lines(self, pair: str) -> ParallelLines:
        return ParallelLines(self.root / "sources" / f"{pair}.txt", self.encoding)

    def output_files(self, pair: str) -> dict[str, Path]:
        """By system. References that were rated or scored are among them."""
        return self.files(f"{_OUTPUTS}/{pair}", "", ".txt")

    def segments(self, pair: str) -> list[MtmeSegment]:
        lines, docs_file = self.lines(pair), self.root / "documents" / f"{pair}.docs"
        segments = []
        for number, (source, doc_line) in enumerate(zip(lines.sources, lines.beside(docs_file), strict=True), 1):
            fields = doc_line.strip().split(maxsplit=1)
            if len(fields) != 2:
                raise InputError(f"{docs_file}, line {number}: needs a domain and the name of a document.")
            segments.append(MtmeSegment(str(number), domain=fields[0], doc=fields[1], source=source))
        return segments

    def files(self, folder: str, prefix: str, suffix: str) -> dict[str, Path]:
        """By what their names have between the prefix and the suffix, such as `refA`, `mqm` or `GEMBA-MQM-src`."""
        files = files_in(self.root / folder) if (self.root / folder).is_dir() else []
        fitting = [file for file in files if file.name.startswith(prefix) and file.name.endswith(suffix)]
        return {file.name.removeprefix(prefix).removesuffix(suffix): file for file in fitting}


def read(path: Path, options: ReadOptions) -> list[Document]:
    """The outputs at or below the path, if it is of such a folder. A segment's id is its line."""
    folder = MtmeFolder.around(path, options.encoding)
    if folder is None:
        return []
    outputs = {}
    for name in folder.pairs():
        files = folder.output_files(name).items()
        outputs[name] = {system: file for system, file in files if absolute(file).is_relative_to(absolute(path))}
    pairs = {name: pair_in(name) or options.pair(folder.root / _OUTPUTS / name) for name in outputs if outputs[name]}
    chosen = options.chosen_pairs(pairs.values(), path)
    rows = []
    for name in [name for name in pairs if pairs[name] in chosen]:
        lines, segments = folder.lines(name), folder.segments(name)
        reference_files = (
            {"": options.reference} if options.reference else folder.files("references", f"{name}.", ".txt")
        )
        first = min(reference_files, default=None)
        references = None if first is None else lines.beside(reference_files[first])
        for system, file in outputs[name].items():
            for index, (segment, target) in enumerate(zip(segments, lines.beside(file), strict=True)):
                # The reference is none for its own copy among the outputs.
                reference = references[index] if references and system != first else None
                unit = Unit(segment.id, segment.source, target, reference=reference)
                rows.append(NamedUnit(unit, chosen[pairs[name]], segment.doc, system, segment.domain))
    return documents_of(rows)
