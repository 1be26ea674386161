"""Choose among the documents that were read, and name their system."""

from collections.abc import Sequence
from dataclasses import replace

from judge.documents import Document
from judge.problems import InputError
from judge.readers.read_options import ReadOptions


def chosen(documents: Sequence[Document], options: ReadOptions, domains: Sequence[str]) -> list[Document]:
    """The documents of the chosen systems, modes and domains. A name that chooses none is a mistake."""
    wanted_domains = {domain.casefold() for domain in domains}
    in_domains = [each for each in documents if not domains or each.domain.casefold() in wanted_domains]
    _check_found("domain", domains, in_domains, documents)
    kept = [each for each in in_domains if options.wants(each.system, each.mode)]
    _check_found("system", options.systems, kept, in_domains)
    _check_found("mode", options.modes, kept, in_domains)
    return kept


def _check_found(field: str, wanted: Sequence[str], kept: Sequence[Document], offered: Sequence[Document]) -> None:
    kept_names = {getattr(each, field).casefold() for each in kept}
    for name in wanted:
        if name.casefold() not in kept_names:
            found = ", ".join(sorted({getattr(each, field) for each in offered} - {""})) or "none"
            raise InputError(f"--{field} {name}: not in the input (found: {found}).")


def renamed(documents: Sequence[Document], name: str) -> list[Document]:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"--name {name!r}: give the system a name.")
    systems = sorted({document.system for document in documents})
    if len(systems) > 1:
        raise InputError(
            f"--name {name}: the input has {len(systems)} systems ({', '.join(systems)}), and a name is for one. "
            "Choose it with --system, or leave --name out."
        )
    return [replace(document, system=name.strip()) for document in documents]
