"""Inline tags and placeholders that were lost, changed or added."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from judge.documents import Document, Link
from judge.judges.rules.finding import Stretch, finding, shifted
from judge.mqm import MqmError

_PLACEHOLDER = re.compile(
    r"\{\{\s*[\w.]+\s*\}\}|\$?\{[\w.]*(?:[:!][^{}\s]{1,12})?\}"
    r"|(?<![\d%])%(?:\d+\$|\(\w+\))?[-+0#]?\d*(?:\.\d+)?l{0,2}[sdifux@](?![a-z])|(?<![\d%])%\d\b"
    r"|</?(?:a|b|i|u|p|br|em|strong|span|div|code|li|ul|ol|img|sub|sup|h\d|\d+)(?:\s[^<>]{0,300})?/?>"
)
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+|\]\([^\s)]{1,300}\)|&#?\w{2,8};|\b[\w.+-]{1,64}@\w[\w.-]+")


def mask(text: str) -> str:
    """With `_` for each character of a placeholder or an address, which are neither words nor numbers."""
    if any(mark in text for mark in ("{", "%", "<")):
        text = _PLACEHOLDER.sub(lambda found: "_" * len(found[0]), text)
    if any(mark in text for mark in ("://", "www.", "](", "&", "@")):
        text = _ADDRESS.sub(lambda found: "_" * len(found[0]), text)
    return text


def _found(text: str) -> Counter[str]:
    # A translator may number the arguments to reorder them, and may translate a tag's attributes.
    return Counter(
        re.sub(r"(?<=%)\d+\$|(?<=[a-z])\s[^<>]*(?=>)|/(?=>)", "", code) for code in _PLACEHOLDER.findall(text)
    )


def check(document: Document, stretches: Sequence[Stretch]) -> Iterator[MqmError]:
    segments = {Link(segment.source, segment.target): segment for segment in document.segments}
    for stretch in stretches:
        wanted, given = _found(stretch.source), _found(stretch.target)
        if segment := segments.get(stretch.link):
            wanted, given = wanted | Counter(segment.source_tags), given | Counter(segment.target_tags)
        if wanted == given:
            continue
        surplus: Counter[str] = Counter()
        for other in (stretches[index] for index in stretch.near if stretches[index] is not stretch):
            surplus.update(_found(other.target))
            surplus.subtract(_found(other.source))
        lost, new = wanted - given - +surplus, given - wanted - -surplus
        if not lost and not new:
            continue
        faults = [f"{verb} {', '.join(codes)}" for verb, codes in (("lacks", lost), ("adds", new)) if codes]
        start = next((stretch.target.find(code) for code in new if code in stretch.target), None)
        length = next((len(code) for code in new if code in stretch.target), 0)
        place = None if start is None else shifted((start, start + length), stretch.link.target)
        explanation = f"Tags or placeholders differ: the translation {' and '.join(faults)}."
        yield finding(document, "markup", "major", explanation, place, stretch.link.source)
