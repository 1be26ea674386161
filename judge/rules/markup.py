"""The code, addresses and tags of Markdown and HTML that a translation lost, added or changed."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from judge import languages
from judge.documents import Mark, MarkKind, index_at
from judge.rules import code
from judge.rules.stretches import Fault, is_empty, quote, reach
from judge.rules.syntax import links, tags
from judge.rules.syntax.tokens import Dialect, Token
from judge.windows.plan import Plan
from judge.windows.structure import Structure

_Side = Literal["source", "target"]
_WORD = re.compile(r"-*\w+")
_FREE_TAG = re.compile(r"</?(?:a|img|br|wbr|sup|q|kbd|abbr|nobr|ruby|rt|rp|bdi|bdo)/?>")
"""A link and an image are compared by their addresses. A language has its own need of the rest."""


@dataclass(frozen=True, slots=True)
class _Placed:
    """`link` indexes the aligned stretch that the mark starts in."""

    mark: Mark
    link: int


_Change = tuple[Mark | None, Mark | None]


class MarkupCheck:
    def __init__(self, plan: Plan, source: Structure, target: Structure) -> None:
        self._plan = plan
        self._sides: dict[_Side, Structure] = {"source": source, "target": target}
        self._reach = reach(plan.document)
        self._dialect = Dialect(languages.base(plan.document.source_lang), languages.base(plan.document.target_lang))

    def faults(self) -> Iterator[Fault]:
        yield from self._code_blocks()
        yield from self._inline_code()
        yield from self._addresses()
        yield from self._tags()

    def _code_blocks(self) -> Iterator[Fault]:
        source, target = (side.text for side in self._sides.values())
        for old, new in self._paired_blocks():
            if old and new:
                faults = code.faults(source[slice(*old.span)], target[slice(*new.span)], old.value)
                yield from (fault.moved(old.start, new.start) for fault in faults)
            elif old:
                yield Fault(
                    "code", f"The translation lacks the code {quote(source[slice(*old.span)])}.", None, old.span
                )
            elif new:
                yield Fault("code", "The source has no such code.", new.span, severity="minor")

    def _paired_blocks(self) -> Iterator[_Change]:
        """By the alignment, which may put a block beside its counterpart."""
        sources, targets = self._placed("source", "block"), self._placed("target", "block")
        pairs = [(old, new) for old, new in self._changes(sources, targets) if old and new]
        paired_old, paired_new = {old for old, _ in pairs}, {new for _, new in pairs}
        yield from pairs
        lost = [each for each in sources if each.mark not in paired_old]
        yield from self._changes(lost, [each for each in targets if each.mark not in paired_new], self._reach)

    def _inline_code(self) -> Iterator[Fault]:
        source, target = self._sides.values()
        old_words, new_words = (set(_WORD.findall(" ".join(side.listings()))) for side in (source, target))
        translated_words = new_words - old_words
        for old, new in self._unmatched("inline", _bare_code):
            # Prose follows a listing whose strings were translated.
            if new and not translated_words.isdisjoint(_WORD.findall(new.value)):
                continue
            if old and new:
                is_a_name = " " not in old.value and old.value[:1] not in "\"'"
                for fault in code.faults(old.value, new.value, "js" if is_a_name else "")[:1]:
                    yield replace(fault, target=new.span, source=old.span, suggestion=source.text[slice(*old.span)])
            elif old:
                yield Fault(
                    "code", f"The translation lacks the code {quote(old.value)}.", None, old.span, severity="minor"
                )
            elif new:
                yield Fault("code", f"The source has no code {quote(new.value)}.", new.span, severity="minor")

    def _addresses(self) -> Iterator[Fault]:
        def page(mark: Mark) -> str:
            return links.page_of(mark.value, self._dialect, is_markdown=True)

        for old, new in self._unmatched("address", page):
            if old and new and not links.is_localised(old.value, new.value, self._dialect):
                may_be_meant = links.may_be_meant(old.value, new.value, self._dialect)
                explanation = f"The source links to {quote(old.value)}, not to {quote(new.value)}."
                yield Fault("link", explanation, new.span, old.span, severity="minor" if may_be_meant else None)
            elif old and not new:
                yield Fault("link", f"The translation lacks the link to {quote(old.value)}.", None, old.span)
            elif new and not old:
                yield Fault("link", f"The source has no link to {quote(new.value)}.", new.span, severity="minor")

    def _tags(self) -> Iterator[Fault]:
        """A pair that is lost or added is one fault. A word in angle brackets that nothing closes may be text."""
        sources, targets = self._placed("source", "tag"), self._placed("target", "tag")
        closers = {each.mark.value for each in (*sources, *targets) if each.mark.value.startswith("</")}

        def is_tag(mark: Mark, side: Structure) -> bool:
            is_sure = "/" in mark.value or _closer(mark) in closers or side.text[mark.start] == "{"
            return is_sure and not _FREE_TAG.fullmatch(mark.value)

        sources = [each for each in sources if is_tag(each.mark, self._sides["source"])]
        targets = [each for each in targets if is_tag(each.mark, self._sides["target"])]
        lost, added = self._spare(sources, targets), self._spare(targets, sources)
        for each, _ in _once_a_pair(lost):
            if not self._is_omitted(each):
                yield Fault("tag", f"The translation lacks the tag {each.mark.value}.", None, each.mark.span)
        for each, is_pair in _once_a_pair(added):
            explanation = f"The source has no tag {each.mark.value} here."
            yield Fault("tag", explanation, each.mark.span, severity="minor" if is_pair else None)
        if not lost and not added:
            wanted, given = (
                [Token("", each.mark.value, each.mark.span) for each in side] for side in (sources, targets)
            )
            yield from tags.nesting(wanted, given).faults

    def _placed(self, side: _Side, kind: MarkKind) -> list[_Placed]:
        marks = self._sides[side].marks_of(kind)
        return [_Placed(mark, index_at(self._plan.links, side, mark.start)) for mark in marks]

    def _spare(self, own: Sequence[_Placed], others: Sequence[_Placed]) -> list[_Placed]:
        """Those that are left when each has taken an equal one nearby."""
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for other in others:
            waiting[other.mark.value].append(other.link)
        spare = []
        for each in own:
            links_of_equals = waiting[each.mark.value]
            while links_of_equals and links_of_equals[0] < each.link - self._reach:
                links_of_equals.popleft()
            if links_of_equals and links_of_equals[0] <= each.link + self._reach:
                links_of_equals.popleft()
            else:
                spare.append(each)
        return spare

    def _unmatched(self, kind: MarkKind, key: Callable[[Mark], str]) -> Iterator[_Change]:
        """A sentence may name a thing more or less often than its source does, and with or without its markup."""
        sources, targets = self._placed("source", kind), self._placed("target", kind)
        lost = [each for each in self._absent(sources, targets, key, "target") if not self._is_omitted(each)]
        return self._changes(lost, list(self._absent(targets, sources, key, "source")))

    def _absent(
        self, own: Sequence[_Placed], others: Sequence[_Placed], key: Callable[[Mark], str], other_side: _Side
    ) -> Iterator[_Placed]:
        present = {(key(other.mark), other.link) for other in others}
        for each in own:
            near = range(max(0, each.link - self._reach), min(each.link + self._reach + 1, len(self._plan.links)))
            if not any((key(each.mark), link) in present for link in near):
                start, _ = getattr(self._plan.links[near[0]], other_side)
                _, end = getattr(self._plan.links[near[-1]], other_side)
                as_text = rf"(?<![\w/-]){re.escape(each.mark.value.split('://')[-1])}(?![\w/-]|\.\w)"
                if not re.search(as_text, self._sides[other_side].words[start:end], re.ASCII):
                    yield each

    def _changes(self, lost: Sequence[_Placed], added: Sequence[_Placed], reach: int = 0) -> Iterator[_Change]:
        """What was lost and what was added in the same stretch, or so many from it, are one change."""
        waiting = deque(added)
        for old in lost:
            while waiting and waiting[0].link < old.link - reach:
                yield None, waiting.popleft().mark
            yield old.mark, waiting.popleft().mark if waiting and waiting[0].link <= old.link + reach else None
        yield from ((None, new.mark) for new in waiting)

    def _is_omitted(self, source: _Placed) -> bool:
        """Whether all around it is untranslated too, which is reported as such."""
        plan = self._plan
        if plan.document.segments:
            return is_empty(plan.links[source.link].target)
        return plan.windows[index_at(plan.windows, "source", source.mark.start)].gap


def _bare_code(code: Mark) -> str:
    """`<input>` and `<input />` name the same thing, as do `heat` and `heat()`."""
    return "".join(code.value.split()).strip("<>/().,;:'\"") or code.value


def _closer(tag: Mark) -> str:
    return f"</{tag.value[1:]}"


def _once_a_pair(placed: Sequence[_Placed]) -> Iterator[tuple[_Placed, bool]]:
    """Without the tags that close one of the others, and with whether each is whole."""
    closers = Counter(each.mark.value for each in placed if each.mark.value.startswith("</"))
    for each in sorted(placed, key=lambda each: each.mark.value.startswith("</")):
        is_closer = each.mark.value.startswith("</")
        name = each.mark.value if is_closer else _closer(each.mark)
        closers[name] -= 1
        if not is_closer:
            yield each, closers[name] >= 0 or each.mark.value.endswith("/>")
        elif closers[name] >= 0:
            yield each, False
