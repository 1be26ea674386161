"""Where the text of a document's old version stands in its new one."""

from functools import cached_property

from judge.documents import Link, Span, shifted, trim
from judge.passages import Passages
from judge.reviews.passage_pairs import passage_pairs

# A sentence that stands more often than this among the edited ones cannot be told from its copies.
_MOST_COPIES = 8


class Edit:
    """Two versions of a document."""

    def __init__(self, old: Passages, new: Passages) -> None:
        self.old = old
        self.new = new
        self.pairs = passage_pairs(old, new)

    @cached_property
    def carried_over(self) -> set[int]:
        """The new passages that are old ones unchanged."""
        return set(self.pairs.unchanged.values())

    def extent_now(self, indexes: range, whole_translation: bool) -> Link | None:
        """Where the text of these old passages is now, or None if it has changed.

        An edit next to a sentence can make the aligner join the two, so prose is also looked for by its text. With
        `whole_translation`, its source must then have gained no more translation, as that can be an omission's fix.
        """
        if moved := self.pairs.moved(indexes):
            return self.new.extent(moved)
        if self.old.document.segments or self.new.document.segments:
            return None
        found = self._found_by_text(self.old.extent(indexes))
        if found and whole_translation and self.new.extent(self.new.under_source(found.source)).target != found.target:
            return None
        return found

    def successors_of(self, indexes: range) -> set[int]:
        """The new passages that these have become, edited or not."""
        found = set()
        for index in indexes:
            if index in self.pairs.successors:
                found.add(self.pairs.successors[index])
            elif not self.new.document.segments:
                spans = self._edited_source.sentences_of(self.old.texts[index].source)
                found |= {self.new.under_source(span).start for span in spans}
        return found

    def _found_by_text(self, then: Link) -> Link | None:
        sources = self._edited_source.spans_of(self.old.document.source[slice(*then.source)])
        targets = self._edited_translation.spans_of(self.old.document.translation[slice(*then.target)])
        found = [Link(source, target) for source in sources for target in targets if self._are_aligned(source, target)]
        return found[0] if len(found) == 1 else None

    def _are_aligned(self, source: Span, target: Span) -> bool:
        """In the same passage, or in neighbours."""
        by_source, by_target = self.new.under_source(source), self.new.under_target(target)
        return by_source.start <= by_target.stop and by_target.start <= by_source.stop

    @cached_property
    def _edited(self) -> list[Link]:
        return [link for index, link in enumerate(self.new.links) if index not in self.carried_over]

    @cached_property
    def _edited_source(self) -> "_Sentences":
        document = self.new.document
        return _Sentences(document.source, document.source_lang, [link.source for link in self._edited])

    @cached_property
    def _edited_translation(self) -> "_Sentences":
        document = self.new.document
        return _Sentences(document.translation, document.target_lang, [link.target for link in self._edited])


class _Sentences:
    """The sentences in some stretches of a text."""

    def __init__(self, text: str, language: str, stretches: list[Span]) -> None:
        self._text = text
        self._language = language
        self._starts: dict[str, list[int]] = {}
        self._ends: set[int] = set()
        for offset, stop in stretches:
            for start, end in _piece_spans(text[offset:stop], language):
                self._starts.setdefault(text[offset + start : offset + end], []).append(offset + start)
                self._ends.add(offset + end)

    def spans_of(self, wanted: str) -> list[Span]:
        """Where it stands as whole sentences."""
        pieces = _piece_spans(wanted, self._language)
        starts = self._starts.get(wanted[slice(*pieces[0])], []) if pieces else []
        if len(starts) > _MOST_COPIES:
            return []
        spans = [(start, start + len(wanted)) for start in starts if self._text.startswith(wanted, start)]
        return [(start, end) for start, end in spans if end in self._ends]

    def sentences_of(self, wanted: str) -> list[Span]:
        """Where each of its sentences stands."""
        pieces = [wanted[slice(*span)] for span in _piece_spans(wanted, self._language)]
        return [span for piece in pieces for span in self.spans_of(piece)]


def _piece_spans(text: str, language: str) -> list[Span]:
    # Imported here, as opening a run should not wait for the sentence splitter.
    from judge.windows.sentences import pieces

    return [trim(text, (piece.start, piece.end)) for piece in pieces(text, language)]


def moved_with(span: Span, then: Span, now: Span) -> Span:
    """A span inside a stretch that has moved."""
    return shifted(span, now[0] - then[0])
