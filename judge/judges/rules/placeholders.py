"""Inline tags and placeholders that were lost, changed or added."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from judge.documents import Document, Link, Span
from judge.judges.rules.finding import finding
from judge.judges.rules.stretches import Stretch
from judge.mqm import MqmError
from judge.windows.substrings import SearchableText

# A part that could run on to the end of the text has a longest length, so that a search stays linear.
_PLACEHOLDER = re.compile(
    r"""
      \{\{ \s* [\w.]+ \s* \}\}                      # {{ name }}
    | \$? \{ [\w.]* (?:[:!][^{}\s]{1,12})? \}       # {name}, ${name}, {0:.2f}
    | (?<![\d%]) % (?:\d+\$|\(\w+\))?               # %s, %1$s, %(name)s
      [-+0#]? \d* (?:\.\d+)? l{0,2} [sdifux@] (?![a-z])
    | (?<![\d%]) %\d\b                              # %1
    | </? (?:a|b|i|u|p|br|em|strong|span|div|code|li|ul|ol|img|sub|sup|h\d|\d+) (?:\s[^<>]{0,300})? /?>
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"""
      (?:https?://|www\.) [!-~]+
    | \]\( [^\s)]{1,300} \)                         # the target of a Markdown link
    | &\#?\w{2,8};                                  # a character reference
    | \b [\w.+-]{1,64} @ \w[\w.-]+
    """,
    re.VERBOSE,
)
# Most texts have none of these marks, and so need no search.
_PLACEHOLDER_MARKS = ("{", "%", "<")
_ADDRESS_MARKS = ("://", "www.", "](", "&", "@")

_FREE_TO_CHANGE = re.compile(
    r"""
      (?<=%) \d+\$                  # an argument's number, which a translator adds to reorder them
    | (?<=[a-z]) \s[^<>]* (?=>)     # a tag's attributes, which may be translated
    | / (?=>)                       # <br/> is <br>
    """,
    re.VERBOSE,
)


def blank_out(text: str) -> str:
    """With `_` for each character of a placeholder or an address, which are neither words nor numbers."""
    if any(mark in text for mark in _PLACEHOLDER_MARKS):
        text = _PLACEHOLDER.sub(_underscores, text)
    if any(mark in text for mark in _ADDRESS_MARKS):
        text = _ADDRESS.sub(_underscores, text)
    return text


def _underscores(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def check(document: Document, stretches: Sequence[Stretch]) -> Iterator[MqmError]:
    """One error for each stretch, which names all that differs."""
    segments = {Link(segment.source, segment.target): segment for segment in document.segments}
    for stretch in stretches:
        wanted = _codes_in(stretch.source)
        given = _codes_in(stretch.target)
        if segment := segments.get(stretch.link):
            wanted |= Counter(segment.source_tags)
            given |= Counter(segment.target_tags)
        if wanted == given:
            continue
        neighbours = [stretches[index] for index in stretch.near if stretches[index] is not stretch]
        wanted_nearby = _codes_in(*(neighbour.source for neighbour in neighbours))
        given_nearby = _codes_in(*(neighbour.target for neighbour in neighbours))
        # What the neighbours have to spare, or lack, was only aligned badly.
        lost = (wanted - given) - (given_nearby - wanted_nearby)
        added = (given - wanted) - (wanted_nearby - given_nearby)
        if lost or added:
            yield _markup_error(document, stretch, list(lost), list(added))


def _codes_in(*texts: str) -> Counter[str]:
    codes: Counter[str] = Counter()
    for text in texts:
        for code in _PLACEHOLDER.findall(text):
            codes[_FREE_TO_CHANGE.sub("", code)] += 1
    return codes


def _markup_error(document: Document, stretch: Stretch, lost: list[str], added: list[str]) -> MqmError:
    faults = []
    if lost:
        faults.append(f"lacks {', '.join(lost)}")
    if added:
        faults.append(f"adds {', '.join(added)}")
    explanation = f"Tags or placeholders differ: the translation {' and '.join(faults)}."
    place = _place_of_first(added, stretch)
    return finding(document, "markup", "major", explanation, target=place, source=stretch.link.source)


def _place_of_first(codes: Iterable[str], stretch: Stretch) -> Span | None:
    """None if no code stands in the text as it is named: a reader may have taken it out, or it has attributes."""
    target = SearchableText(stretch.target)
    for code in codes:
        start = target.find(code)
        if start >= 0:
            return stretch.in_translation((start, start + len(code)))
    return None
