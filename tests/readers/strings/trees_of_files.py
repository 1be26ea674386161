"""Write a product's files, and show what was read of them."""

from pathlib import Path

import judge


def write(root: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def read_pair(root: Path, suffix: str, source: str, translation: str, locale: str = "de") -> judge.Document:
    write(root, {f"en{suffix}": source, f"{locale}{suffix}": translation})
    [document] = judge.read(root / f"{locale}{suffix}", source=root / f"en{suffix}")
    return document


def texts(document: judge.Document) -> dict[str, tuple[str, str]]:
    return {
        each.id: (document.source[slice(*each.source)], document.translation[slice(*each.target)])
        for each in document.segments
    }


def missing(documents: list[judge.Document]) -> dict[tuple[str, str], list[str]]:
    """The ids without a translation, by locale and document."""
    return {(each.target_lang, each.doc): [id for id, pair in texts(each).items() if not pair[1]] for each in documents}


def resources(*elements: str) -> str:
    namespaces = 'xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2" xmlns:tools="http://schemas.android.com/tools"'
    return f"<resources {namespaces}>\n" + "\n".join(elements) + "\n</resources>\n"


def strings(*names: str) -> str:
    return resources(*(f'<string name="{name}">Text of {name}</string>' for name in names))
