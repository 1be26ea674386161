"""Read files and folders into documents, name them and give them their glossaries."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge import languages
from judge.documents import Document, separate_variants
from judge.problems import InputError
from judge.readers import glossaries
from judge.readers.bad_rows import BadRows, evened_out
from judge.readers.input_files import read_files
from judge.readers.read_options import ReadOptions
from judge.readers.selection import chosen, renamed
from judge.readers.wmt import mtme_outputs, submissions

PathLike = str | os.PathLike[str]


def read(
    inputs: PathLike | Iterable[PathLike],
    *,
    source: PathLike | None = None,
    reference: PathLike | None = None,
    testset: PathLike | None = None,
    glossary: PathLike | None = None,
    doc_ids: PathLike | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    systems: str | Iterable[str] | None = None,
    modes: str | Iterable[str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    id_column: str | None = None,
    doc_column: str | None = None,
    domains: str | Iterable[str] | None = None,
    name: str | None = None,
    skip_bad_rows: bool = False,
) -> list[Document]:
    """Read translations into documents. The keywords are the input flags of `judge run`; None means the default.

    Args:
        inputs: Files, or folders that are searched recursively.
        source: The original, or a folder of them, for translations that do not hold it.
        reference: A reference translation, or a folder of them, for the same translations.
        testset: The folder of a WMT25 or WMT26 Terminology test set. The inputs are then submissions to it.
        glossary: A term base: CSV, TSV, XLSX, TBX or JSON.
        doc_ids: For parallel lines: a file with each line's document in its last tab-separated column.
        source_lang: A tag or a name. By default it comes from the file or its name.
        target_lang: Likewise. It also chooses among the languages of a file that has several.
        systems: Keep only this system, or these. By default all are kept.
        modes: Keep only this terminology mode, or these. By default all are kept.
        format: `text`, `markdown`, `html`, `subtitles`, `lines`, `xliff`, `tmx`, `po`, `json`, `arb`, `yaml`,
            `properties`, `android`, `strings`, `xcstrings`, `table`, `jsonl`, `wmt-xml`, `ratings` or `sgml`. By
            default the suffix decides.
        encoding: For files that are not Unicode, such as `cp1252`, `big5` or `gb18030`.
        source_column: The column or JSON key of the source. By default the header decides, as for the next three.
        target_column: The column or JSON key of the translation.
        id_column: The column or JSON key of the segment's id.
        doc_column: The column or JSON key of the document.
        domains: Keep only this domain, or these. By default all are kept.
        name: The system's name, in the place of the one from its file or folder. The input must have one system.
        skip_bad_rows: Go on past a malformed row, and list it as a warning of the `judge` logger. Its segment is left
            out for every system.

    Raises:
        InputError: With the file and line, for anything that is missing, mismatched or ambiguous.
    """
    paths = [Path(inputs)] if isinstance(inputs, str | os.PathLike) else [Path(path) for path in inputs]
    options = ReadOptions(
        source=_path(source),
        reference=_path(reference),
        testset=_path(testset),
        glossary=_path(glossary),
        doc_ids=_path(doc_ids),
        source_lang=None if source_lang is None else languages.tag(source_lang, "--source-lang"),
        target_lang=None if target_lang is None else languages.tag(target_lang, "--target-lang"),
        systems=_names(systems),
        modes=_names(modes),
        format=format,
        encoding=encoding,
        source_column=source_column,
        target_column=target_column,
        id_column=id_column,
        doc_column=doc_column,
        bad_rows=BadRows(skip_bad_rows),
    )
    documents = _read_inputs(paths, options)
    if not documents:
        raise InputError(f"{', '.join(map(str, paths)) or 'The input'}: no translations found.")
    documents = chosen(documents, options, _names(domains))
    if options.bad_rows.messages:
        documents = evened_out(separate_variants(documents), len(options.bad_rows.messages))
    if name is not None:
        documents = renamed(documents, name)
    if options.glossary:
        documents = glossaries.attach(documents, options.glossary, options.encoding)
    return separate_variants(documents)


def _path(value: PathLike | None) -> Path | None:
    return None if value is None else Path(value)


def _names(value: str | Iterable[str] | None) -> tuple[str, ...]:
    if value is None:
        return ()
    return (value,) if isinstance(value, str) else tuple(value)


def _read_inputs(paths: Sequence[Path], options: ReadOptions) -> list[Document]:
    """A shared task's files are read together, as they share a test set. Any other is read by its format."""
    if options.testset:
        return submissions.read_terminology(paths, options.testset, options)
    if options.source and options.source.suffix.lower() == ".jsonl" and options.format in (None, "jsonl"):
        return submissions.read_general(paths, options.source, options)
    is_left_open = not (options.source or options.format)
    in_mtme_folders = [path for path in paths if is_left_open and mtme_outputs.is_in_folder(path)]
    documents = [document for path in in_mtme_folders for document in mtme_outputs.read(path, options)]
    return documents + list(read_files([path for path in paths if path not in in_mtme_folders], options))
