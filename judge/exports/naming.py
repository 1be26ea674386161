"""Names for formats that have one field where a run has several."""

from collections import Counter
from collections.abc import Sequence

from judge.documents import Document
from judge.mqm import MqmError


def system_name(document: Document) -> str:
    """With its mode, unless that is the default."""
    return document.system if document.mode == "default" else f"{document.system}.{document.mode}"


def has_docs_in_several_directions(documents: Sequence[Document]) -> bool:
    """Whether it takes the direction to tell two documents apart, as with `m.pt-BR.md` and `m.pt-PT.md`."""
    sources = {(document.doc, document.direction) for document in documents}
    directions_of_doc = Counter(doc for doc, _ in sources)
    return any(count > 1 for count in directions_of_doc.values())


def distinct_doc_names(documents: Sequence[Document]) -> dict[str, str]:
    """By document id: its `doc`, followed by the direction if the run needs that."""
    if has_docs_in_several_directions(documents):
        return {document.id: f"{document.doc}.{document.direction}" for document in documents}
    return {document.id: document.doc for document in documents}


def wmt_category(category: str) -> str:
    """`Accuracy`. A name with capitals of its own keeps them. A slash would be read as the start of the type."""
    name = category.replace("/", " ")
    return name.title() if name.islower() else name


def wmt_type(type: str) -> str:
    """`Terminology mismatch`."""
    name = type.replace("_", " ").replace("/", " ")
    return name.capitalize() if name.islower() else name


def wmt_label(error: MqmError) -> str:
    """`Accuracy/Mistranslation`."""
    return f"{wmt_category(error.category)}/{wmt_type(error.type)}"
