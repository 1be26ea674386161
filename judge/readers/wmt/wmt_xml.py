"""WMT's XML: documents with a source, references and systems' outputs."""

from dataclasses import replace
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.markup import Element, all_text, child, children, descendants, place_of, read_xml
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join


def read(path: Path, options: ReadOptions) -> list[Document]:
    """The outputs; in a file that has none, the references."""
    root = read_xml(path, options.encoding)
    has_outputs = next(descendants(root, "hyp"), None) is not None
    documents = []
    for number, doc in enumerate(descendants(root, "doc"), 1):
        source = child(doc, "src")
        if source is None:
            raise InputError(f"{place_of(doc, path)}: the document has no <src>.")
        sources = _segments(source, path)
        for output in children(doc, "hyp" if has_outputs else "ref"):
            place = place_of(output, path)
            language = output.get("lang") or output.get("language")
            units = _units(sources, _segments(output, path), _references(doc, language, path), place)
            system = output.get("system", "") if has_outputs else "ref" + output.get("translator", "")
            pair = options.pair(place, source.get("lang"), language)
            document = join(units, pair, doc.get("id") or str(number), system)
            documents.append(replace(document, domain=doc.get("domain", "")))
    return documents


def _units(sources: dict[str, str], targets: dict[str, str], references: dict[str, str], place: str) -> list[Unit]:
    if surplus := targets.keys() - sources.keys():
        raise InputError(f"{place}: segment {min(surplus)} is not in the source.")
    return [Unit(id, text, targets.get(id, ""), reference=references.get(id)) for id, text in sources.items()]


def _references(doc: Element, language: str | None, path: Path) -> dict[str, str]:
    """The segments of the first reference in the language."""
    for reference in children(doc, "ref"):
        if reference.get("lang") in (language, None):
            return _segments(reference, path)
    return {}


def _segments(element: Element, path: Path) -> dict[str, str]:
    """The text of each segment, by id."""
    texts: dict[str, str] = {}
    for number, segment in enumerate(descendants(element, "seg"), 1):
        id = segment.get("id") or str(number)
        if id in texts:
            raise InputError(f"{place_of(segment, path)}: a second segment has the id {id}.")
        texts[id] = all_text(segment)
    return texts
