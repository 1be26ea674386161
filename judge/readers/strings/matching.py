"""Pair the entries of a translation with those of its source."""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import babel

from judge import languages
from judge.messages import Ends, PluralForm
from judge.problems import InputError
from judge.readers.strings.entries import PLURAL_CATEGORIES, Catalogue, Entry
from judge.readers.units import Unit

log = logging.getLogger(__name__)

_COUNT = re.compile(r"\{\{?\s*count\b")
# i18next before version 21 has `item` and `item_plural`, or for other counts of forms `item_0`, `item_1` and so on.
_NUMBERED_FORM = re.compile(r"_\d\Z")
_NAMED_KEYS = 5
"""How many keys a notice names."""

Messages = dict[str, list[Entry]]
"""One entry under its key, or the forms of a plural under the name of their message."""


class Matching:
    """`path` is the translation's file, and `language` its locale."""

    def __init__(self, source: Catalogue, target: Catalogue, path: Path, language: str) -> None:
        self._path = path
        self._language = language
        self._sources = _messages(source.entries, _plurals_of(source.entries))
        self._targets = _messages(target.entries, self._plurals_among(target.entries))

    def units(self, inherited: Collection[str] = (), *, may_lack_any: bool = False) -> list[Unit]:
        """In the source's order. `inherited` has the names that a parent locale translates, which this may lack."""
        variants: Messages = defaultdict(list)
        extras = []
        numbered = set()
        for name, targets in self._targets.items():
            if name in self._sources:
                continue
            stem = _NUMBERED_FORM.sub("", name)
            if targets[0].variant_of in self._sources:
                variants[targets[0].variant_of] += targets
            elif stem != name and f"{stem}_plural" in self._sources:
                variants[f"{stem}_plural"] += targets
                numbered |= {stem, f"{stem}_plural"}
            else:
                extras.append(targets[0])
        self._report_extra(extras)

        units: list[Unit] = []
        for name, sources in self._sources.items():
            general = _general(sources)
            if general.other_kind or not general.is_translatable:
                continue
            units += self._translated(sources, [*self._targets.get(name, ()), *variants[name]])
            is_excused = may_lack_any or general.is_optional or name in inherited or name in numbered
            if name not in self._targets and not is_excused and general.text.strip():
                units.append(_unit(name, general, None))
        return units

    def _plurals_among(self, targets: Sequence[Entry]) -> set[str]:
        """The source says what is a plural, though a translation may give forms to a string that has none."""
        plurals = set()
        for entry in targets:
            if entry.form is None:
                continue
            sources = self._sources.get(entry.form.message)
            is_own_string = entry.key in self._sources
            if entry.form.is_declared or (sources and not is_own_string):
                plurals.add(entry.form.message)
        return plurals

    def _translated(self, sources: Sequence[Entry], targets: Sequence[Entry]) -> Iterator[Unit]:
        general = _general(sources)
        by_form = {source.form.name: source for source in sources if source.form}
        for target in targets:
            if target.other_kind:
                raise self._no_text(target.key, target.line, target.other_kind)
            if not target.is_translatable:
                continue
            if target.form is None:
                yield _unit(target.key, general, target)
                continue
            # In i18next and Rails, `zero` is for 0 in every language.
            is_exact = target.form.name == "zero" and not target.form.is_declared and not _has_zero(self._language)
            form = "=0" if is_exact else target.form.name
            plural = PluralForm(target.form.message, form, general_source=general.text, ordinal=target.form.ordinal)
            unit = _unit(target.key, by_form.get(target.form.name, general), target)
            yield replace(unit, plural=plural)

    def _no_text(self, key: str, line: int, kind: str) -> InputError:
        place = f"{self._path}, line {line}"
        return InputError(f"{place}: {key!r:.80} is {kind}, but its source is a text. Make it a string, in quotes.")

    def _report_extra(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            source = _general(self._sources[entry.group]) if entry.group in self._sources else None
            if source and source.text and source.is_translatable and source.form is None:
                raise self._no_text(entry.group, entry.line, "an object or a list")
        texts = [entry for entry in entries if entry.is_translatable and entry.text.strip()]
        report_extra([(entry.key, entry.line) for entry in texts], self._path, "the source", "They are not judged.")


def report_extra(keys_and_lines: Sequence[tuple[str, int]], path: Path, source_name: str, outcome: str) -> None:
    if not keys_and_lines:
        return
    named = ", ".join(f"{key!r:.60} (line {line})" for key, line in keys_and_lines[:_NAMED_KEYS])
    more = f" and {len(keys_and_lines) - _NAMED_KEYS} more" if len(keys_and_lines) > _NAMED_KEYS else ""
    log.warning("%s: has extra keys that %s lacks: %s%s. %s", path, source_name, named, more, outcome)


def translated_names(catalogue: Catalogue) -> set[str]:
    """Each key and each plural message that has a text."""
    filled = [entry for entry in catalogue.entries if entry.text.strip()]
    return {entry.key for entry in filled} | {entry.form.message for entry in filled if entry.form}


def _plurals_of(sources: Sequence[Entry]) -> set[str]:
    """Where only keys suggest a plural, it takes an `other` form, and a second form or a count."""
    forms: dict[str, dict[str, Entry]] = defaultdict(dict)
    plurals = set()
    for entry in sources:
        if entry.form:
            forms[entry.form.message][entry.form.name] = entry
            if entry.form.is_declared:
                plurals.add(entry.form.message)
    for message, by_name in forms.items():
        if "other" in by_name and (len(by_name) > 1 or _COUNT.search(by_name["other"].text)):
            plurals.add(message)
    return plurals


def _messages(entries: Sequence[Entry], plurals: Collection[str]) -> Messages:
    messages: Messages = defaultdict(list)
    for entry in entries:
        if entry.form and entry.form.message in plurals:
            messages[entry.form.message].append(entry)
        elif entry.key in plurals:
            # i18next shows `item` where it is given no count, and `item_one` where it is.
            messages[f"{entry.key} (no count)"].append(replace(entry, is_optional=True, variant_of=entry.key))
        else:
            messages[entry.key].append(replace(entry, form=None) if entry.form else entry)
    return {name: sorted(forms, key=_form_order) for name, forms in messages.items()}


def _form_order(entry: Entry) -> int:
    name = entry.form.name if entry.form else ""
    return PLURAL_CATEGORIES.index(name) if name in PLURAL_CATEGORIES else -1


def _general(sources: Sequence[Entry]) -> Entry:
    return next((entry for entry in sources if entry.form and entry.form.name == "other"), sources[-1])


def _unit(id: str, source: Entry, target: Entry | None) -> Unit:
    return Unit(
        id,
        source.text,
        target.text if target else "",
        source.tags,
        target.tags if target else (),
        note=source.note,
        max_length=source.max_length,
        line=target.line if target else None,
        state=target.state if target else "",
        formats=source.formats,
        defect=target.defect if target else "",
        ends=Ends.of(source.text, target.text) if target and target.text.strip() else None,
    )


@cache
def _has_zero(language: str) -> bool:
    code = languages.base(language)
    return babel.localedata.exists(code) and "zero" in babel.Locale(code).plural_form.tags
