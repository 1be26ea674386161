"""Plural forms between bars, as Symfony, Laravel and Vue write them: `one apple|{n} apples`."""

import re

from rapidfuzz import fuzz

# A bar inside braces starts a filter, and two stand for a bar.
FORM = re.compile(r"(?:\{\{[^{}]{0,200}\}\}|\|\||[^|])+")
INTERVAL = re.compile(
    r"(?:\A|(?<=\|))\s*+(?:\{\s*\d[\d,\s]{0,40}\}|[\[\]]\s*-?(?:\d+|Inf|\*)\s*,\s*\+?(?:\d+|Inf|\*)\s*[\[\]])"
)
_COUNT = re.compile(r"[{%]|:[a-z]")
_ONE = re.compile(r"(?:one|1|an?) ", re.IGNORECASE)
_LEAST_LIKENESS = 60
"""Out of 100. A singular and its plural are more alike than the items of a menu or the cells of a table."""
_MOST_FORMS = 6
_LONGEST_LIKENED = 2000


def is_plural(source: str) -> bool:
    if "|" not in source or source.startswith("|") or "\n|" in source:
        return False
    forms = [form.strip()[:_LONGEST_LIKENED] for form in FORM.findall(source)]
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
