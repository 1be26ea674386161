"""What the user can say about the input files."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from judge import languages
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import relative_path
from judge.readers.patterns import Pattern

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
    skip_bad_rows: bool = False
    skipped_rows: list[str] = field(default_factory=list)
    """What was wrong with each so far."""
    ignore: tuple[Pattern, ...] = ()
    ignored_files: set[str] = field(default_factory=set)
    """Those that were not read, so far."""
    announced: set[tuple[str, str]] = field(default_factory=set)

    @contextmanager
    def checking_row(self) -> Iterator[None]:
        """An `InputError` inside is about one row, and ends the work on that row. It is refused, or skipped."""
        try:
            yield
        except InputError as error:
            if not self.skip_bad_rows:
                raise InputError(f"{error} --skip-bad-rows goes on without the row.") from None
            self.skipped_rows.append(str(error))
            log.warning("Skipped %s", error)

    def ignores(self, file: Path) -> bool:
        """Ask only of a file that is then passed over, as it counts as left out."""
        path = relative_path(file) if self.ignore else ""
        if is_ignored := any(pattern.names_file(path, path.removesuffix(file.suffix)) for pattern in self.ignore):
            self.ignored_files.add(path)
        return is_ignored

    def announce(self, place: object, language: str, side: str) -> None:
        """Say once that a language was taken from a word that is only likely to name it."""
        if (language, side) not in self.announced:
            self.announced.add((language, side))
            name = languages.name(language)
            log.warning("%s: taking %s as %s. --%s-lang sets another.", place, language, name, side)

    def pair(self, place: object, source: str | None = None, target: str | None = None) -> LanguagePair:
        """The two languages, from what the file states and what the user gave. They must agree."""
        return LanguagePair(
            agreed_language(place, source, self.source_lang, "source"),
            agreed_language(place, target, self.target_lang, "target"),
        )

    def chosen_pairs(self, offered: Iterable[LanguagePair], place: object) -> dict[LanguagePair, LanguagePair]:
        """Those that `--source-lang` and `--target-lang` choose, each with the variants that the flags add."""
        distinct = list(dict.fromkeys(offered))
        chosen = [pair for pair in distinct if all(map(_fits, pair, (self.source_lang, self.target_lang)))]
        others = ", ".join("→".join(pair) for pair in distinct if pair not in chosen)
        if others and not chosen:
            cause = "nothing is in the languages of --source-lang and --target-lang"
            raise InputError(f"{place}: {cause} (found: {others}).")
        if others:
            log.warning("%s: leaving out %s, as the flags choose other languages.", place, others)
        return {pair: self.pair(place, *pair) for pair in chosen}

    def wants(self, system: str, mode: str) -> bool:
        return _is_chosen(system, self.systems) and _is_chosen(mode, self.modes)


def _is_chosen(name: str, chosen: tuple[str, ...]) -> bool:
    return not chosen or name.casefold() in map(str.casefold, chosen)


def _fits(language: str, wanted: str | None) -> bool:
    return wanted is None or (languages.same(language, wanted) and not languages.are_rivals(language, wanted))


def agreed_language(place: object, stated: str | None, given: str | None, side: str) -> str:
    found = languages.recognise(stated) if stated else None
    if given is None:
        if found is None:
            cause = f"{stated!r} is not a language" if stated else f"the file does not state its {side} language"
            raise InputError(f"{place}: {cause}. Give --{side}-lang.")
        return found
    if found is None:
        return given
    if languages.same(found, given) and not languages.are_rivals(found, given):
        return given if languages.is_variant(given) else found
    # Tools write codes of their own, such as `kr` for Korean and `ENU` for English, which are rare languages' tags.
    if not languages.same(found, given) and languages.is_common(found):
        raise InputError(f"{place}: the {side} language is {found}, but --{side}-lang is {given}. Correct one of them.")
    notice = "%s: its %s language %s would be %s. Taking it as %s, as --%s-lang says."
    log.warning(notice, place, side, stated, languages.name(found), given, side)
    return given
