"""Read files and folders into documents, name them and give them their glossaries."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers import glossaries, pairs, wmt25
from judge.readers.folders import files_in
from judge.readers.formats import BILINGUAL, PAIRED, format_of
from judge.readers.read_options import ReadOptions

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
_PATHS = ("testset", "source", "reference", "glossary", "doc_ids")


def read(inputs: PathLike | Iterable[PathLike], **options: Any) -> list[Document]:
    """Read files, or folders searched recursively. The options are the input flags of `judge run`.

    Raises `InputError`, with the file and line, for anything that is missing, mismatched or ambiguous.
    """
    paths = [Path(inputs)] if isinstance(inputs, str | os.PathLike) else [Path(path) for path in inputs]
    chosen = _options(options)
    documents = _submissions(paths, chosen) if chosen.testset else list(_own_files(paths, chosen))
    if not documents:
        raise InputError(f"{', '.join(map(str, paths)) or 'The input'}: no translations found.")
    kept = [document for document in documents if chosen.wants(document.system, document.mode)]
    for flag, names in (("system", chosen.systems), ("mode", chosen.modes)):
        found = {getattr(document, flag).casefold() for document in kept}
        for name in names:
            if name.casefold() not in found:
                offered = ", ".join(sorted({getattr(document, flag) for document in documents}))
                raise InputError(f"--{flag} {name}: not in the input (found: {offered}).")
    return glossaries.attach(kept, chosen.glossary, chosen.encoding) if chosen.glossary else kept


def _options(given: dict[str, Any]) -> ReadOptions:
    values = {name: value for name, value in given.items() if value is not None}
    for name, value in values.items():
        if name in _PATHS:
            values[name] = Path(value)
        elif name in ("source_lang", "target_lang"):
            values[name] = languages.tag(value, "--" + name.replace("_", "-"))
        elif name in ("systems", "modes"):
            values[name] = (value,) if isinstance(value, str) else tuple(value)
    return ReadOptions(**values)


def _submissions(paths: Sequence[Path], options: ReadOptions) -> list[Document]:
    assert options.testset is not None
    files = [file for path in paths for file in files_in(path) if file == path or file.suffix.lower() == ".jsonl"]
    unique = list({file.resolve(): file for file in files}.values())
    return wmt25.read(unique, files_in(options.testset), options) if files else []


def _own_files(paths: Sequence[Path], options: ReadOptions) -> Iterator[Document]:
    named = (options.glossary, options.doc_ids, options.source, options.reference)
    aside = {file.resolve() for path in named if path for file in files_in(path)}
    for path in paths:
        formats = {}
        for file in files_in(path):
            if file != path and file.resolve() in aside:
                continue
            if (wmt25.is_submission(file) or wmt25.is_test_file(file)) and not options.format:
                raise InputError(f"{file}: this is a WMT25 file. Give its test set's folder with --testset.")
            if format := format_of(file, options):
                formats[file] = format
            elif file == path:
                raise InputError(f"{file}: not a format that can be read. Name one with --format, or give --source.")
            else:
                log.warning("%s: skipped, as it is not a format that can be read.", file)
        root = path if path.is_dir() else path.parent
        for file, format in formats.items():
            if format in BILINGUAL:
                documents = BILINGUAL[format](file, options)
                yield from _named(documents, file, root.resolve().name, file.relative_to(root).as_posix())
        if paired := {file: format for file, format in formats.items() if format in PAIRED}:
            yield from _paired(paired, path, paths, options)


def _paired(formats: dict[Path, str], path: Path, paths: Sequence[Path], options: ReadOptions) -> Iterator[Document]:
    files, source = list(formats), options.source
    if source is None:
        raise InputError(f"{files[0]}: holds only the translation. Give the original with --source.")
    root = path if path.is_dir() else path.parent

    def match(other: Path) -> dict[Path, tuple[str, Path]]:
        if other.is_dir():
            readable = [file for file in files_in(other) if format_of(file, options) in PAIRED]
            found = pairs.counterparts(files, root, readable, other)
            for system in {system for system, _ in found.values()} if path.is_dir() else ():
                if missing := set(readable) - {twin for name, twin in found.values() if name == system}:
                    raise InputError(
                        f"{min(missing)}: has no translation in {root / system}. "
                        "Add one (an empty file counts as an omission), or take the source out."
                    )
            return found
        # Several translations of one source are several systems.
        twins = sum(pairs.stem(each) == pairs.stem(path) for each in paths) > 1
        top = root.resolve().parent if twins else root.resolve()
        return {file: (_system(file, top), other) for file in files}

    sources, references = match(source), match(options.reference) if options.reference else {}
    for file, (system, original) in sources.items():
        documents = PAIRED[formats[file]](file, original, references[file][1] if references else None, options)
        folder = original.relative_to(source).parent if source.is_dir() else Path()
        yield from _named(documents, file, system or root.resolve().name, (folder / pairs.stem(original)).as_posix())


def _system(file: Path, top: Path) -> str:
    return (file.parent.resolve().relative_to(top) / pairs.stem(file)).as_posix()


def _named(documents: list[Document], file: Path, system: str, doc: str) -> Iterator[Document]:
    """Fill in the names that the file itself does not give."""
    documents = [document for document in documents if document.source.strip() or document.translation.strip()]
    if not documents:
        raise InputError(f"{file}: has no text to judge.")
    for document in documents:
        # A file that names its systems names its documents too, and other files may use the same names.
        name = document.doc if document.system and document.doc else "/".join(filter(None, (doc, document.doc)))
        yield replace(document, system=document.system or system or "translation", doc=name)
