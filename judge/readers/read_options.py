"""What the user can say about the input files."""

from dataclasses import dataclass
from pathlib import Path

from judge import languages
from judge.problems import InputError


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """The keyword arguments of `read`. Languages are standard tags."""

    testset: Path | None = None
    source: Path | None = None
    reference: Path | None = None
    glossary: Path | None = None
    doc_ids: Path | None = None
    source_lang: str | None = None
    target_lang: str | None = None
    systems: tuple[str, ...] = ()
    modes: tuple[str, ...] = ()
    format: str | None = None
    encoding: str | None = None
    source_column: str | None = None
    target_column: str | None = None
    id_column: str | None = None
    doc_column: str | None = None

    def pair(self, place: object, source: str | None = None, target: str | None = None) -> tuple[str, str]:
        """The two languages, from what the file states and what the user gave. They must agree."""
        return (
            _settle(place, source, self.source_lang, "source"),
            _settle(place, target, self.target_lang, "target"),
        )

    def wants(self, system: str, mode: str) -> bool:
        return all(
            not chosen or name.casefold() in map(str.casefold, chosen)
            for name, chosen in ((system, self.systems), (mode, self.modes))
        )


def _settle(place: object, stated: str | None, given: str | None, side: str) -> str:
    found = languages.recognise(stated) if stated else None
    if found is None:
        if given is None:
            cause = f"{stated!r} is not a language" if stated else f"the file does not state its {side} language"
            raise InputError(f"{place}: {cause}. Give --{side}-lang.")
        return given
    if given is None:
        return found
    if not languages.same(found, given):
        raise InputError(f"{place}: the {side} language is {found}, but --{side}-lang is {given}. Correct one of them.")
    return given if "-" in given else found
