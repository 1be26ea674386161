"""What the user can say about the input files."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from judge import languages
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.bad_rows import BadRows

log = logging.getLogger(__name__)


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
    bad_rows: BadRows = field(default_factory=BadRows)

    def pair(self, place: object, source: str | None = None, target: str | None = None) -> LanguagePair:
        """The two languages, from what the file states and what the user gave. They must agree."""
        return LanguagePair(
            agreed_language(place, source, self.source_lang, "source"),
            agreed_language(place, target, self.target_lang, "target"),
        )

    def wants(self, system: str, mode: str) -> bool:
        return _is_chosen(system, self.systems) and _is_chosen(mode, self.modes)


def _is_chosen(name: str, chosen: tuple[str, ...]) -> bool:
    return not chosen or name.casefold() in map(str.casefold, chosen)


def agreed_language(place: object, stated: str | None, given: str | None, side: str) -> str:
    found = languages.recognise(stated) if stated else None
    if given is None:
        if found is None:
            cause = f"{stated!r} is not a language" if stated else f"the file does not state its {side} language"
            raise InputError(f"{place}: {cause}. Give --{side}-lang.")
        return found
    if found is None:
        return given
    if languages.same(found, given):
        if languages.are_rivals(found, given):
            log.warning(
                "%s: its %s language is %s. Taking it as %s, as --%s-lang says.", place, side, found, given, side
            )
        return given if languages.is_variant(given) else found
    if languages.is_common(found):
        raise InputError(f"{place}: the {side} language is {found}, but --{side}-lang is {given}. Correct one of them.")
    # Tools write codes of their own, such as `kr` for Korean and `ENU` for English, which are rare languages' tags.
    log.warning(
        "%s: its %s language %s would be %s. Taking it as %s.", place, side, stated, languages.name(found), given
    )
    return given
