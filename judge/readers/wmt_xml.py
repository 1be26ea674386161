"""WMT's XML: documents with a source, references and systems' outputs."""

from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.markup import Element, all_text, child, children, read_xml
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join


def read(path: Path, options: ReadOptions) -> list[Document]:
    """The outputs; in a file that has none, the references."""
    root = read_xml(path, options.encoding)
    kind = "hyp" if next(root.iter("{*}hyp"), None) is not None else "ref"
    documents = []
    for number, doc in enumerate(root.iter("{*}doc"), 1):
        source = child(doc, "src")
        if source is None:
            raise InputError(f"{path}, line {doc.sourceline}: the document has no <src>.")
        sources = _segments(source, path)
        for output in children(doc, kind):
            place = f"{path}, line {output.sourceline}"
            language = output.get("lang") or output.get("language")
            targets = _segments(output, path)
            if extra := sorted(targets.keys() - sources.keys()):
                raise InputError(f"{place}: segment {extra[0]} is not in the source.")
            gold = next((ref for ref in children(doc, "ref") if ref.get("lang") in (language, None)), None)
            references = {} if gold is None else _segments(gold, path)
            units = [Unit(id, text, targets.get(id, ""), reference=references.get(id)) for id, text in sources.items()]
            system = output.get("system", "") if kind == "hyp" else f"ref{output.get('translator', '')}"
            pair = options.pair(place, source.get("lang"), language)
            documents.append(join(units, pair, doc.get("id") or str(number), system))
    return documents


def _segments(element: Element, path: Path) -> dict[str, str]:
    segments: dict[str, str] = {}
    for number, segment in enumerate(element.iter("{*}seg"), 1):
        id = segment.get("id") or str(number)
        if id in segments:
            raise InputError(f"{path}, line {segment.sourceline}: a second segment has the id {id}.")
        segments[id] = all_text(segment)
    return segments
