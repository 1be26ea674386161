"""Pair the entries of a translation with those of its source."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import babel

from judge import languages
from judge.documents import Ends, PluralForm
from judge.gettext_rules import numbers_by_form
from judge.problems import InputError
from judge.readers.strings.entries import PLURAL_CATEGORIES, Entry
from judge.readers.units import Unit

log = logging.getLogger(__name__)

_COUNT = re.compile(r"\{\{?\s*count\b")
# i18next before version 21 has `item` and `item_plural`, or for other counts of forms `item_0`, `item_1` and so on.
_NUMBERED_FORM = re.compile(r"_\d\Z")
_NAMED_KEYS = 5
"""How many keys a notice names."""

Messages = dict[str, list[Entry]]
"""One entry under its key, or the forms of a plural under the name of their message."""


def matched_units(
    source_entries: Sequence[Entry],
    target_entries: Sequence[Entry],
    path: Path,
    locale: str,
    inherited: Sequence[Entry] = (),
    *,
    may_lack_any: bool,
) -> list[Unit]:
    """In the source's order. `path` and `locale` are the translation's, and `inherited` is what its parents have."""
    sources = _messages(source_entries, _plurals_of(source_entries))
    # The source says what is a plural, though a translation may give forms to a string that has none.
    forms = [(entry.key, entry.form) for entry in target_entries if entry.form]
    plurals = {
        form.message for key, form in forms if form.is_declared or (form.message in sources and key not in sources)
    }
    targets = {name: _with_default_named(each, locale) for name, each in _messages(target_entries, plurals).items()}

    filled = [entry for entry in inherited if entry.text.strip()]
    excused = {entry.key for entry in filled} | {entry.form.message for entry in filled if entry.form}
    shown = {entry.key for entry in (*filled, *target_entries)}
    variants: Messages = defaultdict(list)
    extras = []
    for name, entries in targets.items():
        first, stem = entries[0], _NUMBERED_FORM.sub("", name)
        if name in sources:
            continue
        if first.variant_of in sources:
            variants[first.variant_of] += entries
        elif stem != name and f"{stem}_plural" in sources:
            variants[f"{stem}_plural"] += entries
            excused |= {stem, f"{stem}_plural"}
        elif any(each.text and each.is_translatable and not each.form for each in sources.get(first.group, ())):
            raise _no_text(first.group, "an object or a list", path, first.line)
        elif first.is_translatable and first.text.strip():
            extras.append((first.key, first.line))
    report_extra(extras, path, "the source", "They are not judged.")

    units = []
    for name, entries in sources.items():
        by_form = {entry.form.name: entry for entry in entries if entry.form}
        by_key = {entry.key: entry for entry in entries}
        general = by_key.get(f"{name}[other]") or by_form.get("other", entries[-1])
        if general.other_kind or not general.is_translatable:
            continue
        for target in (*targets.get(name, ()), *variants[name]):
            if target.other_kind:
                raise _no_text(target.key, target.other_kind, path, target.line)
            if target.is_translatable:
                source = (by_key.get(target.key) or by_form.get(target.form.name, general)) if target.form else general
                units.append(_unit(source, target, _plural_form(target, general, locale)))
        if general.text.strip() and not (name in targets or may_lack_any or general.is_optional or name in excused):
            units.append(_unit(general, Entry(name, "", line=0), None))
        elif name in targets and general.form and general.form.stands_alone and name not in shown:
            # i18next tries the form's key, then the key without a form, and then another language.
            for category in _categories(locale, general.form.ordinal):
                lacking = Entry(f"{name}_{category}", "", line=0, form=replace(general.form, name=category))
                if lacking.key not in shown:
                    units.append(_unit(by_form.get(category, general), lacking, _plural_form(lacking, general, locale)))
    return units


def _no_text(key: str, kind: str, path: Path, line: int) -> InputError:
    cause = f"{key!r:.80} is {kind}, but its source is a text"
    return InputError(f"{path}, line {line}: {cause}. Make it a string, in quotes.")


def report_extra(keys_and_lines: Sequence[tuple[str, int]], path: Path, source_name: str, outcome: str) -> None:
    if not keys_and_lines:
        return
    named = ", ".join(f"{key!r:.60} (line {line})" for key, line in keys_and_lines[:_NAMED_KEYS])
    more = f" and {len(keys_and_lines) - _NAMED_KEYS} more" if len(keys_and_lines) > _NAMED_KEYS else ""
    log.warning("%s: has extra keys that %s lacks: %s%s. %s", path, source_name, named, more, outcome)


def _plurals_of(sources: Sequence[Entry]) -> set[str]:
    """Where only keys suggest a plural, it takes an `other` form, and a second form or a count."""
    counts = Counter(entry.form.message for entry in sources if entry.form)
    plurals = set()
    for entry in sources:
        if form := entry.form:
            is_counted = form.name == "other" and (counts[form.message] > 1 or _COUNT.search(entry.text))
            if form.is_declared or is_counted:
                plurals.add(form.message)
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


def _with_default_named(entries: list[Entry], locale: str) -> list[Entry]:
    """A default form that serves no number by its own name is the language's most general one, if that is lacking."""
    categories = _categories(locale) if len(entries) > 1 else ()
    general = "many" if "other" not in categories else "other"
    lacks_general = all(entry.form and entry.form.name != general for entry in entries)
    named = []
    for entry in entries:
        form = entry.form
        if form and form.is_default and lacks_general and general in categories and form.name not in categories:
            entry = replace(entry, form=replace(form, name=general))
        named.append(entry)
    return named


def _form_order(entry: Entry) -> int:
    name = entry.form.name if entry.form else ""
    return PLURAL_CATEGORIES.index(name) if name in PLURAL_CATEGORIES else -1


def _unit(source: Entry, target: Entry, plural: PluralForm | None) -> Unit:
    return Unit(
        target.key,
        source.text,
        target.text,
        source.tags,
        target.tags,
        note=source.note,
        max_length=source.max_length,
        line=target.line or None,
        state=target.state,
        plural=plural,
        formats=source.formats,
        defect=target.defect,
        ends=Ends.of(source.text, target.text) if target.text.strip() else None,
    )


def _plural_form(target: Entry, general: Entry, locale: str) -> PluralForm | None:
    if (form := target.form) is None:
        return None
    # In i18next and Rails, `zero` is for 0 in every language.
    is_exact = form.name == "zero" and not form.is_declared and "zero" not in _categories(locale)
    return PluralForm(form.message, "=0" if is_exact else form.name, general_source=general.text, ordinal=form.ordinal)


@cache
def _categories(language: str, ordinal: bool = False) -> tuple[str, ...]:
    """The CLDR's, without those that only fractions or millions take."""
    code = languages.base(language)
    if not babel.localedata.exists(code):
        return ()
    locale = babel.Locale(code)
    return tuple(numbers_by_form(locale.ordinal_form if ordinal else locale.plural_form))
