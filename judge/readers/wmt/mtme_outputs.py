"""The systems' outputs in an mt-metrics-eval folder, as documents."""

from pathlib import Path

from judge.documents import Document
from judge.languages import LanguagePair
from judge.readers.bilingual.row_documents import NamedUnit, chosen_pairs, documents_of, pair_in
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit
from judge.readers.wmt.mtme_layout import SYSTEM_OUTPUTS, MtmeFolder

# As in `system-outputs/en-de/NAME.txt`.
_DEPTH_OF_AN_OUTPUT = 3


def is_in_folder(path: Path) -> bool:
    """Whether the path is such a folder, or some of its outputs."""
    return path.exists() and _folder_around(path, None) is not None


def read(path: Path, options: ReadOptions) -> list[Document]:
    """The outputs at or below the path. A segment's id is its line."""
    folder = _folder_around(path, options.encoding)
    if folder is None:
        return []
    outputs = {name: _outputs_below(path, folder, name) for name in folder.pairs()}
    pairs = {name: pair_in(name) or options.pair(folder.source_file(name)) for name in outputs if outputs[name]}
    chosen = chosen_pairs(list(pairs.values()), options, path)
    documents = []
    for name, pair in pairs.items():
        if pair in chosen:
            documents += documents_of(_units(folder, name, pair, outputs[name], options), options, path)
    return documents


def _absolute(path: Path) -> Path:
    """A file's link is not followed, as an output is often a link to a reference."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _folder_around(path: Path, encoding: str | None) -> MtmeFolder | None:
    whole = _absolute(path)
    roots = [above for above in whole.parents[:_DEPTH_OF_AN_OUTPUT] if whole.is_relative_to(above / SYSTEM_OUTPUTS)]
    return next(filter(None, (MtmeFolder.at(root, encoding) for root in [path, *roots])), None)


def _outputs_below(path: Path, folder: MtmeFolder, name: str) -> dict[str, Path]:
    files = folder.output_files(name)
    return {system: file for system, file in files.items() if _absolute(file).is_relative_to(_absolute(path))}


def _units(
    folder: MtmeFolder, name: str, pair: LanguagePair, outputs: dict[str, Path], options: ReadOptions
) -> list[NamedUnit]:
    """The reference is the first by name, unless the user gives one. It is none for its own copy among the outputs."""
    segments = folder.segments(name)
    reference_files = {"": options.reference} if options.reference else folder.reference_files(name)
    reference_name = min(reference_files, default=None)
    references = None if reference_name is None else folder.lines(reference_files[reference_name], name, len(segments))

    units = []
    for system, file in outputs.items():
        targets = folder.lines(file, name, len(segments))
        for index, segment in enumerate(segments):
            reference = references[index] if references and system != reference_name else None
            unit = Unit(segment.id, segment.source, targets[index], reference=reference)
            units.append(NamedUnit(unit=unit, system=system, doc=segment.doc, pair=pair, domain=segment.domain))
    return units
