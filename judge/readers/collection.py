"""Read files and folders into documents, name them and give them their glossaries."""

import logging
import operator
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from judge import languages
from judge.documents import Document, separate_variants
from judge.problems import InputError
from judge.readers import frames, glossaries
from judge.readers.formats import read_inputs, read_records
from judge.readers.patterns import patterns_of
from judge.readers.read_options import ReadOptions
from judge.readers.units import units_of, with_units

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]


def read(
    inputs: PathLike | Iterable[PathLike] | frames.Records,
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
    ignore: str | Iterable[str] | None = None,
) -> list[Document]:
    """Read translations into documents. The keywords are the input flags of `judge run`; None means the default.

    Args:
        inputs: Files, or folders that are searched recursively. Or a data frame, or a list of records, with the
            columns of a table.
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
            `properties`, `android`, `strings`, `stringsdict`, `xcstrings`, `fluent`, `resx`, `qt`, `table`, `jsonl`,
            `wmt-xml`, `ratings` or `sgml`. By default the suffix decides.
        encoding: For files that are not Unicode, such as `cp1252`, `big5` or `gb18030`.
        source_column: The column or JSON key of the source. By default the header decides, as for the next three.
        target_column: The column or JSON key of the translation.
        id_column: The column or JSON key of the segment's id.
        doc_column: The column or JSON key of the document.
        domains: Keep only this domain, or these. By default all are kept.
        name: The system's name, in the place of the one from its file or folder. The input must have one system.
        skip_bad_rows: Go on past a malformed row, and list it as a warning of the `judge` logger. Its segment is left
            out for every system.
        ignore: Files, keys, sections or text to leave out, as `--ignore` names them.

    Raises:
        InputError: With the file and line, for anything that is missing, mismatched or ambiguous.
    """
    given = frames.listed(inputs)
    paths = [Path(each) for each in given if isinstance(each, str | os.PathLike)]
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
        skip_bad_rows=skip_bad_rows,
        ignore=patterns_of(ignore),
    )
    documents = read_inputs(paths, options) if len(paths) == len(given) else read_records(given, options)
    if not documents:
        cause = " but those that --ignore leaves out" if options.ignored_files else ""
        raise InputError(f"{', '.join(map(str, paths)) or 'The input'}: no translations found{cause}.")
    for field, wanted in (("domain", _names(domains)), ("system", options.systems), ("mode", options.modes)):
        documents = _chosen(documents, field, wanted) if wanted else documents
    if options.skipped_rows:
        documents = list(_evened_out(separate_variants(documents), len(options.skipped_rows)))
    if options.ignore:
        # The alignment is slow to import.
        from judge.readers.ignoring import leave_out

        documents = leave_out(documents, options.ignore, options.ignored_files)
    if name is not None:
        documents = _renamed(documents, name)
    if options.glossary:
        documents = glossaries.attach(documents, options.glossary, options.encoding)
    return separate_variants(documents)


def _path(value: PathLike | None) -> Path | None:
    if not isinstance(value, str | os.PathLike | None):
        raise InputError(f"Expected the path of a file, and found a {type(value).__name__}.")
    return None if value is None else Path(value)


def _names(value: str | Iterable[str] | None) -> tuple[str, ...]:
    if value is None:
        return ()
    return (value,) if isinstance(value, str) else tuple(value)


def _chosen(documents: Sequence[Document], field: str, wanted: Sequence[str]) -> list[Document]:
    """A name that chooses none is a mistake."""
    offered = {getattr(each, field) for each in documents}
    for name in wanted:
        if name.casefold() not in map(str.casefold, offered):
            found = ", ".join(sorted(offered - {""})) or "none"
            raise InputError(f"--{field} {name}: not in the input (found: {found}).")
    return [each for each in documents if getattr(each, field).casefold() in map(str.casefold, wanted)]


def _renamed(documents: Sequence[Document], name: str) -> list[Document]:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"--name {name!r}: give the system a name.")
    systems = sorted({document.system for document in documents})
    if len(systems) > 1:
        raise InputError(
            f"--name {name}: the input has {len(systems)} systems ({', '.join(systems)}), and a name is for one. "
            "Choose it with --system, or leave --name out."
        )
    return [replace(document, system=name.strip()) for document in documents]


def _evened_out(documents: Sequence[Document], skipped_rows: int) -> Iterator[Document]:
    """Without the segments that some translation of the same source lacks, and marked as read from such input.

    A score is a sum over segments, so a system would gain from each that it lost. A row that cannot be parsed does
    not say whose it is, so segments are told by their source text, and where one of several equal ones is lost, all go.
    """
    counts: dict[tuple[str, str, str], list[Counter[str]]] = defaultdict(list)
    for each in documents:
        if each.segments:
            counts[each.mode, each.direction, each.doc].append(Counter(unit.source for unit in units_of(each)))
    uneven = {key: reduce(operator.or_, own) - reduce(operator.and_, own) for key, own in counts.items()}
    for document in documents:
        units = units_of(document)
        kept = [unit for unit in units if unit.source not in uneven[document.mode, document.direction, document.doc]]
        if len(kept) < len(units):
            ids = ", ".join(sorted({unit.id for unit in units} - {unit.id for unit in kept}))
            log.warning("%s: leaving out segment %s too, as another system lacks it.", document.id, ids)
            document = with_units(document, kept)
        if kept or not units:
            yield replace(document, skipped_rows=skipped_rows)
