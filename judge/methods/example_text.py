"""A window's examples as its prompt shows them: the closest translations, with people's marks in place."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from rapidfuzz import fuzz

from judge.documents import overlap
from judge.grouping import grouped
from judge.methods.error_labels import raters_label
from judge.methods.examples import REJECTED, Example, RatedStretch
from judge.methods.quotes import as_whole_words
from judge.mqm import OTHER, Typology
from judge.providers.tokens import estimate_tokens
from judge.readers.ratings.rated_segments import HumanError

_LINE_BREAK = re.compile(r"[\n\r\v\f\x85\u2028\u2029]")
_MOST_PHRASES = 30
_PHRASES_SHARE = 0.25
"""Of the budget, at most."""
_PHRASES_HEADING = "Words of the stretch that were marked in the rated translations:"


def shown_examples(stretches: Sequence[RatedStretch], typology: Typology, budget: float) -> str:
    """In at most `budget` tokens. Each source gets its closest translation before any gets its second."""
    phrases, room = [], budget * _PHRASES_SHARE
    for line in (line for each in stretches for line in _phrase_lines(each, typology)):
        if (tokens := estimate_tokens(line)) <= room:
            room -= tokens
            phrases.append(line)
    phrases = [_PHRASES_HEADING, *phrases] if phrases else []
    budget -= sum(map(estimate_tokens, phrases))
    ranked = list(map(_closest_first, stretches))
    shown: dict[str, list[str]] = {examples[0].source: [] for examples in ranked}
    for example in filter(None, chain.from_iterable(zip_longest(*ranked))):
        heading = [] if shown[example.source] else [f"Source: {_plain(example.source)}"]
        lines = [*heading, _rated_line(example, typology)]
        if (tokens := sum(map(estimate_tokens, lines))) <= budget:
            budget -= tokens
            shown[example.source] += lines
    return "\n".join(chain(*shown.values(), phrases))


def _closest_first(stretch: RatedStretch) -> list[Example]:
    return sorted(dict.fromkeys(stretch.examples), key=lambda each: -fuzz.ratio(each.translation, stretch.translation))


def _plain(text: str) -> str:
    """It can then neither open a tag nor start a line."""
    return _LINE_BREAK.sub(" ", text).replace("<", "&lt;")


def _label(mark: HumanError, typology: Typology) -> str:
    if mark.severity == REJECTED:
        return REJECTED
    label = raters_label(typology, mark.category)
    names = [name for name in (label.category, label.type) if name != OTHER]
    return f"{mark.severity} {'/'.join(names)}".strip()


def _rated_line(example: Example, typology: Typology) -> str:
    text = example.translation
    # At one offset a mark closes before the next opens, and the longer opens first.
    tags = [(mark.span[1], 0, 0, "</mark>") for mark in example.marks if mark.span]
    tags += [
        (mark.span[0], 1, -mark.span[1], f"<mark {_label(mark, typology)}>") for mark in example.marks if mark.span
    ]
    parts = ["- "]
    position = 0
    for offset, _, _, tag in sorted(tags):
        parts += [_plain(text[position:offset]), tag]
        position = offset
    parts.append(_plain(text[position:]))
    for mark in example.marks:
        if not mark.span:
            words = f' of "{_plain(example.source[slice(*mark.source_span)])}"' if mark.source_span else ""
            parts.append(f" <note {_label(mark, typology)}{words}/>")
    if example.penalty is not None:
        parts.append(f" <note scored as a whole: {example.penalty:g} penalty points/>")
    if example.is_partial:
        parts.append(" <note only the marked words were checked/>")
    return "".join(parts)


def _phrase_lines(stretch: RatedStretch, typology: Typology) -> list[str]:
    """How often people marked the words that the window has too, the most often marked first."""
    examples, translation = stretch.examples, stretch.translation
    marks = [
        (each.translation[slice(*mark.span)].strip(), mark) for each in examples for mark in each.marks if mark.span
    ]
    lines = Counter[str]()
    for phrase, own in grouped(marks, lambda each: each[0]).items():
        if phrase and phrase in translation and as_whole_words(phrase, translation):
            verdicts = [verdict for each in examples if (verdict := _is_marked(phrase, each)) is not None]
            ((label, _),) = Counter(_label(mark, typology) for _, mark in own).most_common(1)
            lines[f'- "{_plain(phrase)}": an error in {sum(verdicts)} of {len(verdicts)}, {label}'] = len(own)
    return [line for line, _ in lines.most_common(_MOST_PHRASES)]


def _is_marked(phrase: str, example: Example) -> bool | None:
    """None if the rating says nothing of it."""
    places = as_whole_words(phrase, example.translation) if phrase in example.translation else []
    on_it = [mark for mark in example.marks if mark.span and any(overlap(mark.span, place) for place in places)]
    if on_it:
        return any(mark.severity != REJECTED for mark in on_it)
    return False if places and not example.is_partial and example.penalty is None else None
