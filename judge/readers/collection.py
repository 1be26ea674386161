"""Read files and folders into documents, name them and give them their glossaries."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.documents import Document, separate_variants
from judge.problems import InputError
from judge.readers import glossaries, mtme_outputs, submissions, wmt25, wmt26
from judge.readers.bad_rows import BadRows, evened_out
from judge.readers.folders import files_in, folder_of, relative_path
from judge.readers.formats import BILINGUAL, PAIRED, format_of
from judge.readers.keyed import repository
from judge.readers.keyed.detection import is_companion
from judge.readers.keyed.po_templates import PoFolder
from judge.readers.pairing import Pairing
from judge.readers.read_options import ReadOptions
from judge.readers.selection import chosen, renamed

log = logging.getLogger(__name__)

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
    return documents + list(_read_files([path for path in paths if path not in in_mtme_folders], options))


def _read_files(paths: Sequence[Path], options: ReadOptions) -> Iterator[Document]:
    side_files = _side_files(options)
    formats_by_input = [_formats_below(path, side_files, options) for path in paths]
    translations_only: list[Path] = []
    for formats in formats_by_input:
        translations_only += _paired_only(formats)
    pairing = Pairing(paths, translations_only, options)

    for path, formats in zip(paths, formats_by_input, strict=True):
        strings = repository.read(path, formats, options)
        bilingual = list(_read_bilingual(path, formats, options))
        yield from strings + bilingual
        paired_formats = _paired_only(formats)
        is_of_strings = bool(strings) or (bool(options.source) and "po" in formats.values())
        if paired_formats and is_of_strings and not _has_prose(options):
            for file in paired_formats:
                log.warning("%s: skipped, as it is not a file of strings.", file)
        elif paired_formats:
            for paired in pairing.pair(path, paired_formats):
                documents = PAIRED[paired.format](paired.translation, paired.source, paired.reference, paired.options)
                yield from _named(documents, paired.translation, paired.system, paired.doc)


def _read_bilingual(path: Path, formats: dict[Path, str], options: ReadOptions) -> Iterator[Document]:
    root = folder_of(path)
    system = root.resolve().name
    po_folder = PoFolder(path, [file for file, format in formats.items() if format == "po"], options)
    for file, format in formats.items():
        if format in BILINGUAL:
            documents = po_folder.read(file) if format == "po" else BILINGUAL[format](file, options)
            if documents or format not in ("po", "xcstrings"):
                yield from _named(documents, file, system, file.relative_to(root).as_posix())
    for file, document in po_folder.lacking():
        yield from _named([document], file, system, file.relative_to(root).as_posix())


def _has_prose(options: ReadOptions) -> bool:
    """Whether `--source` has anything but strings. If not, a README or a script among the locales is no translation."""
    files = files_in(options.source) if options.source else []
    return any(format_of(file, options) in PAIRED.keys() - {"lines"} for file in files)


def _side_files(options: ReadOptions) -> set[Path]:
    """The files that the options name. They are no translations, even inside an input folder."""
    files: set[Path] = set()
    for path in (options.glossary, options.doc_ids, options.source, options.reference):
        if path:
            files.update(file.resolve() for file in files_in(path))
    return files


def _formats_below(path: Path, side_files: set[Path], options: ReadOptions) -> dict[Path, str]:
    """The format of each translation that one input leads to."""
    formats = {}
    for file in files_in(path):
        is_named_by_user = file == path
        if not is_named_by_user and file.resolve() in side_files:
            continue
        if wmt26.is_submission(file) and not options.format:
            raise InputError(f"{file}: this is a WMT26 file. Give its test set's folder with --testset.")
        if (wmt25.is_submission(file) or wmt25.is_test_file(file)) and not options.format:
            raise InputError(f"{file}: this is a WMT25 file. Give its test set's folder with --testset.")
        if not is_named_by_user and is_companion(file):
            continue
        format = format_of(file, options)
        if format:
            formats[file] = format
        elif is_named_by_user:
            raise InputError(f"{file}: not a format that can be read. Name one with --format, or give --source.")
        else:
            log.warning("%s: skipped, as it is not a format that can be read.", file)
    return formats


def _paired_only(formats: dict[Path, str]) -> dict[Path, str]:
    return {file: format for file, format in formats.items() if format in PAIRED}


def _named(documents: list[Document], file: Path, system: str, doc: str) -> Iterator[Document]:
    """Fill in the names that the file itself does not give."""
    with_text = [document for document in documents if document.source.strip() or document.translation.strip()]
    if not with_text:
        raise InputError(f"{file}: has no text to judge.")
    path = relative_path(file)
    for document in with_text:
        if document.system and document.doc:
            # A file that names its systems names its documents too, and other files may use the same names.
            yield replace(document, file=path)
        else:
            full_doc = "/".join(part for part in (doc, document.doc) if part)
            yield replace(document, system=document.system or system or "translation", doc=full_doc, file=path)
