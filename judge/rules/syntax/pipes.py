"""Plural forms between bars, as Symfony, Laravel and Vue write them: `one apple|{n} apples`."""

import re
from dataclasses import replace

from rapidfuzz import fuzz

from judge.documents import Span
from judge.rules.syntax import plural_rules
from judge.rules.syntax.message_comparison import RareForm, compare
from judge.rules.syntax.tokens import Dialect, Fault, Mismatch, masked

# A bar inside braces starts a filter, and two stand for a bar.
_FORM = re.compile(r"(?:\{\{[^{}]{0,200}\}\}|\|\||[^|])+")
INTERVAL = re.compile(
    r"(?:\A|(?<=\|))\s*+(?:\{\s*\d[\d,\s]{0,40}\}|[\[\]]\s*-?(?:\d+|Inf|\*)\s*,\s*\+?(?:\d+|Inf|\*)\s*[\[\]])"
)
_COUNT = re.compile(r"[{%]|:[a-z]")
_ONE = re.compile(r"(?:one|1|an?) ", re.IGNORECASE)
_LEAST_LIKENESS = 60
"""Out of 100. A singular and its plural are more alike than the items of a menu or the cells of a table."""
_MOST_FORMS = 6
_LONGEST_LIKENED = 2000


def forms_of(text: str) -> list[Span]:
    return [match.span() for match in _FORM.finditer(text)]


def is_plural(source: str) -> bool:
    if "|" not in source or source.startswith("|") or "\n|" in source:
        return False
    forms = [source[slice(*span)].strip()[:_LONGEST_LIKENED] for span in forms_of(source)]
    if not 2 <= len(forms) <= _MOST_FORMS:
        return False
    if has_intervals(source):
        return True
    singular, plural = forms[-2:]
    if plural.startswith(singular) and plural.removeprefix(singular) in ("s", "es"):
        return True
    last_words = singular.rpartition(" ")[2], plural.rpartition(" ")[2]
    is_alike = max(fuzz.ratio(singular, plural), fuzz.ratio(*last_words)) >= _LEAST_LIKENESS
    counts_one = " | " not in source and (_ONE.match(singular) or singular.split()[:1] == plural.split()[:1])
    return bool(is_alike or counts_one) and _COUNT.search(plural) is not None and " " in plural


def has_intervals(text: str) -> bool:
    """`{0} file|{0} files` has a placeholder, and no interval."""
    found = [match.strip() for match in INTERVAL.findall(text)]
    return len(set(found)) == len(found) > 1


def compare_forms(source: str, target: str, dialect: Dialect) -> Mismatch:
    """The first form that is wrong, or else what is wrong with their number."""
    is_explicit = has_intervals(source)
    if is_explicit:
        source, target = (masked(text, (each.span() for each in INTERVAL.finditer(text))) for text in (source, target))
    sources = [source[slice(*span)] for span in forms_of(source)]
    spans = forms_of(target)
    rule = plural_rules.usual_rule(dialect.target_lang)
    for index, (start, end) in enumerate(spans):
        follows_rule = not is_explicit and len(sources) == 2 and len(spans) == rule.count
        is_last = index == len(spans) - 1
        is_general = plural_rules.needs_the_count(rule.numbers.get(str(index), ())) if follows_rule else is_last
        own_source = sources[min(index, len(sources) - 1)]
        rare = None if is_general else RareForm(own_source)
        form = target[start:end]
        mismatch = compare(sources[-1], form, dialect, rare)
        if mismatch and (is_general or compare(own_source, form, dialect, rare)):
            return _moved(mismatch, start)
    return Mismatch() if is_explicit else _count_fault(len(spans), dialect.target_lang, len(target))


def _count_fault(count: int, code: str, length: int) -> Mismatch:
    needed = plural_rules.least_forms(code)
    if count >= needed:
        return Mismatch()
    fault = Fault("plural-forms", f"The language needs {needed} plural forms, and this has {count}.", (0, length))
    # A single form is shown for every number, and can be worded to suit them all.
    return Mismatch(faults=[replace(fault, severity="minor") if count == 1 else fault])


def _moved(mismatch: Mismatch, offset: int) -> Mismatch:
    def moved(span: Span | None) -> Span | None:
        return span and (span[0] + offset, span[1] + offset)

    return Mismatch(
        [replace(token, span=None) for token in mismatch.lost],
        [replace(token, span=moved(token.span)) for token in mismatch.added],
        [replace(fault, target=moved(fault.target)) for fault in mismatch.faults],
    )
