"""WMT25 general MT: each system's file of `doc_id` and `hypothesis`, joined to one file of sources."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.bilingual.row_documents import chosen_pairs, pair_in
from judge.readers.json_files import JsonRow, read_rows, text_under, with_plain_keys
from judge.readers.read_options import ReadOptions

ID_SEPARATOR = "_#_"
"""An id is `PAIR_#_DOMAIN_#_NAME`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class _SourceRow:
    line: int
    text: str
    pair: LanguagePair
    domain: str
    collection: str
    """The general test set, or the test suites. A system can enter one without the other."""
    reference: str | None


def read(paths: Sequence[Path], source: Path, options: ReadOptions) -> list[Document]:
    """A file is a system, and has every document of the directions that it entered. The documents are prose."""
    rows = _rows_by_id(source, options)
    sources = {}
    for id, json_row in rows.items():
        with options.bad_rows.checking_row():
            sources[id] = _source_row(id, json_row, source, options)
    pairs = chosen_pairs([row.pair for row in sources.values()], options, source)

    wanted = [path for path in paths if options.wants(path.stem, "default")]
    documents = []
    # If no file is chosen, all are read, so that the refusal can say which systems there are.
    for path in wanted or paths:
        for id, translation in _translations(path, sources, set(pairs), source, options):
            row = sources[id]
            document = Document(
                source=row.text,
                translation=translation,
                source_lang=pairs[row.pair].source,
                target_lang=pairs[row.pair].target,
                system=path.stem,
                doc=id,
                domain=row.domain,
                reference=row.reference,
            )
            documents.append(document)
    return documents


def pair_and_domain_in(id: str) -> tuple[LanguagePair | None, str]:
    parts = id.split(ID_SEPARATOR)
    return (pair_in(parts[0]), parts[1]) if len(parts) > 2 else (None, "")


def _key(named: str | None, usual: str) -> str:
    return named.strip().lower() if named else usual


def _rows_by_id(path: Path, options: ReadOptions) -> dict[str, JsonRow]:
    """Of two rows with one id neither is kept, as nothing says which is meant."""
    key = _key(options.doc_column, "doc_id")
    rows = [with_plain_keys(row) for row in read_rows(path, options)]
    if not rows:
        raise InputError(f"{path}: the file is empty.")
    counts = Counter(str(row.fields.get(key)) for row in rows)
    by_id = {}
    for row in rows:
        with options.bad_rows.checking_row():
            value = row.fields.get(key)
            id = str(value) if type(value) is int else text_under(key, row, path)
            if counts[id] > 1:
                raise InputError(f"{path}, line {row.line}: another row has the {key} {id} too.")
            by_id[id] = row
    return by_id


def _source_row(id: str, row: JsonRow, path: Path, options: ReadOptions) -> _SourceRow:
    text = text_under(_key(options.source_column, "src_text"), row, path)
    named_pair, named_domain = pair_and_domain_in(id)
    source_lang = _language(row, "src_lang") or (named_pair and named_pair.source) or options.source_lang
    target_lang = _language(row, "tgt_lang") or (named_pair and named_pair.target) or options.target_lang
    if not source_lang or not target_lang:
        raise InputError(
            f'{path}, line {row.line}: "src_lang" and "tgt_lang" do not name two languages. '
            "Correct them, or give --source-lang and --target-lang."
        )
    return _SourceRow(
        line=row.line,
        text=text,
        pair=LanguagePair(source_lang, target_lang),
        domain=_name(row, "domain") or named_domain,
        collection=_name(row, "collection_id"),
        reference=_reference(row),
    )


def _name(row: JsonRow, key: str) -> str:
    value = row.fields.get(key)
    return value.strip() if isinstance(value, str) else ""


def _language(row: JsonRow, key: str) -> str | None:
    stated = _name(row, key)
    return languages.recognise(stated) if stated else None


def _reference(row: JsonRow) -> str | None:
    match row.fields.get("refs"):
        case {"refA": {"ref": str(text)}} if text.strip():
            return text
    return None


def _translations(
    path: Path, sources: Mapping[str, _SourceRow], pairs: set[LanguagePair], source: Path, options: ReadOptions
) -> Iterator[tuple[str, str]]:
    """Each id with its translation, in the order of the sources."""
    rows = _rows_by_id(path, options)
    for id, row in rows.items():
        if id not in sources:
            options.bad_rows.reject(f"{path}, line {row.line}: {source} has no source for {id}.")
    entered = {(sources[id].pair, sources[id].collection) for id in rows if id in sources}
    for id, source_row in sources.items():
        if source_row.pair not in pairs or (source_row.pair, source_row.collection) not in entered:
            continue
        with options.bad_rows.checking_row():
            if id not in rows:
                raise InputError(
                    f"{source}, line {source_row.line}: {id} has no translation in {path}. "
                    "Add one (an empty one counts as an omission)."
                )
            yield id, text_under(_key(options.target_column, "hypothesis"), rows[id], path)
