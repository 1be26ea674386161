"""Read each file below the inputs by its format, and name its documents."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import files_in, folder_of, relative_path
from judge.readers.formats import BILINGUAL, PAIRED, format_of
from judge.readers.pairing import Pairing
from judge.readers.read_options import ReadOptions
from judge.readers.strings import repository
from judge.readers.strings.detection import is_companion
from judge.readers.strings.po_templates import PoFolder
from judge.readers.wmt import wmt25, wmt26

log = logging.getLogger(__name__)


def read_files(paths: Sequence[Path], options: ReadOptions) -> Iterator[Document]:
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
    po_files = [file for file, format in formats.items() if format == "po"]
    in_po = {file: [document] for file, document in PoFolder(path, po_files, options).documents()}
    # The PO files that a locale lacks wholly come last.
    for file, format in (formats | dict.fromkeys(in_po, "po")).items():
        if format in BILINGUAL:
            documents = in_po.get(file, []) if format == "po" else BILINGUAL[format](file, options)
            if documents or format not in ("po", "xcstrings"):
                yield from _named(documents, file, root.resolve().name, file.relative_to(root).as_posix())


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
