"""WMT25 general MT: each system's file of `doc_id` and `hypothesis`, joined to one file of sources."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.json_files import JsonRow, read_rows
from judge.readers.language_marks import pair_in
from judge.readers.read_options import ReadOptions

ID_SEPARATOR = "_#_"
"""An id is `PAIR_#_DOMAIN_#_NAME`."""


def read(paths: Sequence[Path], source: Path, options: ReadOptions) -> list[Document]:
    """A file is a system, and has every document of the directions that it entered. The documents are prose."""
    source_rows = _rows_by_id(source, options)
    sources = {}
    for id, row in source_rows.items():
        with options.checking_row():
            sources[id] = _untranslated(id, row, options)
    pairs = {id: LanguagePair(each.source_lang, each.target_lang) for id, each in sources.items()}
    chosen = options.chosen_pairs(pairs.values(), source)
    # A system can enter the general test set without the test suites.
    entries = {id: (pair, _name(source_rows[id], "collection_id")) for id, pair in pairs.items()}

    outputs = [path for path in paths if path.resolve() != source.resolve()]
    documents = []
    # If no file is chosen, all are read, so that the refusal can say which systems there are.
    for path in [path for path in outputs if options.wants(path.stem, "default")] or outputs:
        rows = _rows_by_id(path, options)
        entered = {entries[id] for id in rows if id in entries}
        for id in [*(id for id in rows if id not in sources), *sources]:
            with options.checking_row():
                if id not in sources:
                    raise InputError(f"{rows[id].place}: {source} has no source for {id}.")
                if pairs[id] not in chosen or entries[id] not in entered:
                    continue
                if id not in rows:
                    advice = "Add one (an empty one counts as an omission)."
                    raise InputError(f"{source_rows[id].place}: {id} has no translation in {path}. {advice}")
                document = replace(sources[id], translation=rows[id].text(options.target_column or "hypothesis"))
                pair = chosen[pairs[id]]
                documents.append(replace(document, system=path.stem, source_lang=pair.source, target_lang=pair.target))
    return documents


def pair_and_domain_in(id: str) -> tuple[LanguagePair | None, str]:
    parts = id.split(ID_SEPARATOR)
    return (pair_in(parts[0]), parts[1]) if len(parts) > 2 else (None, "")


def _rows_by_id(path: Path, options: ReadOptions) -> dict[str, JsonRow]:
    """Of two rows with one id neither is kept, as nothing says which is meant."""
    key = (options.doc_column or "doc_id").strip().lower()
    rows = read_rows(path, options)
    counts = Counter(str(row.fields.get(key)) for row in rows)
    by_id = {}
    for row in rows:
        with options.checking_row():
            id = str(row.fields[key]) if type(row.fields.get(key)) is int else row.text(key)
            if counts[id] > 1:
                raise InputError(f"{row.place}: another row has the {key} {id} too.")
            by_id[id] = row
    return by_id


def _untranslated(id: str, row: JsonRow, options: ReadOptions) -> Document:
    named_pair, named_domain = pair_and_domain_in(id)
    named_source, named_target = named_pair or (options.source_lang, options.target_lang)
    source_lang = languages.recognise(_name(row, "src_lang")) or named_source
    target_lang = languages.recognise(_name(row, "tgt_lang")) or named_target
    if not source_lang or not target_lang:
        advice = "Correct them, or give --source-lang and --target-lang."
        raise InputError(f'{row.place}: "src_lang" and "tgt_lang" do not name two languages. {advice}')
    reference = None
    match row.fields.get("refs"):
        case {"refA": {"ref": str(text)}} if text.strip():
            reference = text
    return Document(
        source=row.text(options.source_column or "src_text"),
        translation="",
        source_lang=source_lang,
        target_lang=target_lang,
        doc=id,
        domain=_name(row, "domain") or named_domain,
        reference=reference,
    )


def _name(row: JsonRow, key: str) -> str:
    value = row.fields.get(key)
    return value.strip() if isinstance(value, str) else ""
