"""The records of what is judged. Offsets count Unicode code points, end excluded."""

import dataclasses
import re
import zlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import Literal, Self

from judge import escaping, languages
from judge.problems import InputError

Span = tuple[int, int]
State = Literal["", "new", "fuzzy", "review"]
"""`new` is not translated yet, `fuzzy` is not shown by the product, and `review` is shown but awaits a reviewer."""
CHARACTER_REFERENCE = re.compile(r"&#?\w{1,8};")


def overlap(one: Span, other: Span) -> int:
    """How many characters two spans share."""
    return max(0, min(one[1], other[1]) - max(one[0], other[0]))


def covered_length(span: Span, others: Sequence[Span]) -> int:
    """How many characters of `span` lie in `others`, which are in order and do not overlap."""
    start, end = span
    index = bisect_right(others, start, key=lambda other: other[1])
    length = 0
    while index < len(others) and others[index][0] < end:
        length += overlap(span, others[index])
        index += 1
    return length


def masked(text: str, spans: Iterable[Span | None], filler: str = " ") -> str:
    """With every offset as it was."""
    parts, position = [], 0
    for start, end in sorted(filter(None, spans)):
        if end > position:
            start = max(start, position)
            parts += [text[position:start], filler * (end - start)]
            position = end
    return "".join(parts) + text[position:]


def lies_within(span: Span, outer: Span) -> bool:
    """An empty span lies nowhere."""
    return outer[0] <= span[0] < span[1] <= outer[1]


def shifted(span: Span, offset: int) -> Span:
    return span[0] + offset, span[1] + offset


def trim(text: str, span: Span) -> Span:
    """The span without the white space at its ends. One that is all white space stays as it is."""
    part = text[slice(*span)]
    start = span[0] + len(part) - len(part.lstrip())
    return (start, start + len(part.strip())) if part.strip() else span


@dataclass(frozen=True, slots=True)
class Term:
    """A source term. Any of its `renderings` is correct; with `keep` it must stay as it is."""

    source: str
    renderings: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()
    deprecated: tuple[str, ...] = ()
    keep: bool = False
    note: str = ""

    def __reduce__(self) -> tuple[object, ...]:
        # Several times as fast as a frozen data class's own way of being pickled.
        return Term, (self.source, self.renderings, self.forbidden, self.deprecated, self.keep, self.note)

    @property
    def approved(self) -> tuple[str, ...]:
        if self.keep and self.source not in self.renderings:
            return (self.source, *self.renderings)
        return self.renderings

    def describe(self) -> list[str] | dict[str, object]:
        """The entry as JSON shows it: its renderings, or an object where there is more to say."""
        if not (self.forbidden or self.deprecated or self.keep or self.note):
            return list(self.renderings)
        more: dict[str, object] = {
            "forbidden": list(self.forbidden),
            "deprecated": list(self.deprecated),
            "do_not_translate": self.keep,
            "note": self.note,
        }
        return {"approved": list(self.approved)} | {key: value for key, value in more.items() if value}


@dataclass(frozen=True, slots=True, eq=False)
class Glossary:
    """Terms for one language pair. Share one object between documents: its matcher is built once."""

    terms: tuple[Term, ...] = ()

    def __repr__(self) -> str:
        return f"<Glossary of {len(self.terms)} terms>"

    def __reduce__(self) -> tuple[object, ...]:
        return _shared_glossary, (self.terms,)

    @classmethod
    def of(cls, entries: Mapping[str, str | Iterable[str]]) -> Self:
        """From a mapping of source terms to one rendering or several."""
        return cls(
            tuple(
                Term(source, (value,) if isinstance(value, str) else tuple(value)) for source, value in entries.items()
            )
        )


@lru_cache(maxsize=32)
def _shared_glossary(terms: tuple[Term, ...]) -> Glossary:
    """Copies that reach another process become one object there, and so share one matcher."""
    return Glossary(terms)


NO_GLOSSARY = Glossary()


@dataclass(frozen=True, slots=True)
class PluralForm:
    """Which form of which message a segment is. There is one segment for each form that the translation has.

    Its source is the source's form of the same name, or else the source's `other`.
    """

    message: str
    """The same for all forms of one message, and for no other in the document."""
    form: str
    """A CLDR category such as `one`, an exact number such as `=0`, or in gettext an index such as `0`."""
    rule: str | None = None
    """A PO file's `Plural-Forms` header, which is empty if the file lacks it. None in other formats."""
    general_source: str = ""
    """The source's `other` form, or its `msgid_plural`."""
    ordinal: bool = False


@dataclass(frozen=True, slots=True)
class Ends:
    """The white space at the ends of a message, which is no part of its segment's text."""

    source_start: str = ""
    source_end: str = ""
    target_start: str = ""
    target_end: str = ""

    @classmethod
    def of(cls, source: str, target: str) -> Self | None:
        """None where there is none."""
        spaces = (*_spaces_around(source), *_spaces_around(target))
        return cls(*spaces) if any(spaces) else None


def _spaces_around(text: str) -> tuple[str, str]:
    start = len(text) - len(text.lstrip())
    return text[:start], text[start + len(text.strip()) :]


MarkKind = Literal[
    "inline", "block", "address", "tag", "attribute", "label", "definition", "bracket", "settings", "layout", "wrap"
]
"""`inline` and `block` are code. An `attribute` is text in a tag or an image. A `label` refers to a footnote's or a
link's `definition`, a `bracket` opens a link, and `settings` are front matter. `layout`, such as a comment or a list's
number, may differ, and so may where lines `wrap`."""


@dataclass(frozen=True, slots=True)
class Mark:
    """A part of a marked-up text that is not its running text."""

    start: int
    end: int
    kind: MarkKind
    value: str = ""
    """What a translation must keep of it. Of a block of code, its language."""

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(frozen=True, slots=True)
class Code:
    """On each side the marks are in order, and do not overlap."""

    source: tuple[Mark, ...]
    target: tuple[Mark, ...]
    checksum: int
    """Of the texts that the marks are in. They say nothing of a copy of the document that has other text."""


def checksum_of(source: str, translation: str) -> int:
    return zlib.crc32(f"{source}\0{translation}".encode(errors="replace"))


@dataclass(frozen=True, slots=True)
class Segment:
    """A unit of segmented input, with the inline tags that were taken out of its text and what its file says of it."""

    id: str
    source: Span
    target: Span
    source_tags: tuple[str, ...] = ()
    target_tags: tuple[str, ...] = ()
    key: str = ""
    """The string's name in the product, where that is not its id."""
    note: str = ""
    """The developer's comment or context."""
    max_length: int | None = None
    """The most characters that the translation may have."""
    line: int | None = dataclasses.field(default=None, compare=False)
    """Where it starts in the translation's file, counted from 1."""
    state: State = ""
    plural: PluralForm | None = None
    formats: tuple[str, ...] = ()
    """The syntax that its file declares or rules out, in gettext's words: `c-format`, `no-python-format`."""
    ends: Ends | None = None
    """None where there is no white space at the ends, or where it means nothing, as in plain text."""
    defect: str = ""
    """Why the format's own compiler would refuse the entry, though it can be read."""
    terms: tuple[Term, ...] = ()
    """The entries of the document's glossary that came with its row."""

    def __reduce__(self) -> tuple[object, ...]:
        return Segment, _segment_values(self)


_segment_values = attrgetter(*(field.name for field in dataclasses.fields(Segment)))


@dataclass(frozen=True, slots=True)
class Ignored:
    """What one pattern left out of the input: whole files, and parts of others with so many characters of source."""

    pattern: str
    files: int
    parts: int
    characters: int

    def __str__(self) -> str:
        files = f"{self.files:,} file{'s' * (self.files != 1)}"
        parts = f"{self.parts:,} part{'s' * (self.parts != 1)} with {self.characters:,} characters of source"
        said = [text for text, count in ((files, self.files), (parts, self.parts)) if count]
        return f'"{self.pattern}", {" and ".join(said) or "nothing"}'


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """One system's translation of one source. `doc` names the source, and is the same for every system."""

    source: str
    translation: str
    source_lang: str
    target_lang: str
    system: str = "translation"
    mode: str = "default"
    doc: str = "0"
    glossary: Glossary = NO_GLOSSARY
    segments: tuple[Segment, ...] = ()
    segments_lack_details: bool = dataclasses.field(default=False, compare=False)
    """They were stored without their tags and what their file says of them, so only their text can be compared."""
    reference: str | None = None
    reference_terms: tuple[tuple[str, int, int], ...] = dataclasses.field(default=(), compare=False)
    """Each term, how often the source has it, and how often the reference renders it as approved."""
    random_glossary: Glossary = NO_GLOSSARY
    """WMT25's control glossary. Metrics read it; a judge never does."""
    exact_direction: bool = False
    """Whether `direction` names regions and scripts. It is set where a run has several variants of a language."""
    domain: str = ""
    """The kind of text, such as `news`. Results can be split by it. No prompt shows it."""
    skipped_rows: int = 0
    """How many malformed rows were skipped in the whole input that the document was read from."""
    ignored: tuple[Ignored, ...] = dataclasses.field(default=(), compare=False)
    """What was left out of that whole input on purpose."""
    locales: languages.LanguagePair | None = dataclasses.field(default=None, compare=False)
    """Fuller tags, where a test set is of a region that its files do not name. Only prompts show them."""
    code: Code | None = dataclasses.field(default=None, compare=False)
    """Where HTML has code. A run folder does not keep it."""
    markdown: bool = dataclasses.field(default=False, compare=False)
    """Whether both texts are Markdown or MDX."""
    file: str = dataclasses.field(default="", compare=False)
    """The translation's file, from the working directory. The page shows only its name, as reports are passed on."""

    def __post_init__(self) -> None:
        self._check_types()
        for field in ("source_lang", "target_lang"):
            object.__setattr__(self, field, languages.tag(getattr(self, field)))
        for field in ("source", "translation", "system", "mode", "doc", "domain", "file"):
            object.__setattr__(self, field, escaping.encodable(getattr(self, field)))

    def _check_types(self) -> None:
        """A data frame gives NaN for an empty cell and numbers for ids, which would fail later and far from here."""
        for field in ("source", "translation", "source_lang", "target_lang", "system", "mode", "doc", "domain"):
            if not isinstance(value := getattr(self, field), str):
                raise InputError(f"A document's {field} is {value!r:.60}. Give a string.")
        if not isinstance(self.glossary, Glossary):
            raise InputError(f"A document's glossary is {self.glossary!r:.60}. Make one with judge.Glossary.of.")
        for segment in self.segments:
            if not isinstance(segment, Segment) or not isinstance(segment.id, str):
                raise InputError(f"A document has the segment {segment!r:.60}. Give a judge.Segment with a string id.")

    @property
    def direction(self) -> str:
        """`enpt`, or with `exact_direction` `en_pt-BR`."""
        if self.exact_direction:
            return f"{self.source_lang}_{self.target_lang}"
        return languages.base(self.source_lang) + languages.base(self.target_lang)

    @property
    def id(self) -> str:
        return f"{self.system}/{self.mode}/{self.direction}/{self.doc}"

    def texts_of(self, part: "Segment | Link | Window") -> tuple[str, str]:
        """Its source and its translation."""
        return self.source[slice(*part.source)], self.translation[slice(*part.target)]


def separate_variants(documents: Sequence[Document]) -> list[Document]:
    """Give variants of a language pair, such as pt-BR and pt-PT, directions of their own where there are several."""
    by_pair: dict[tuple[str, str], list[Document]] = {}
    for document in documents:
        by_pair.setdefault(_bare_pair(document), []).append(document)
    mixed = {pair for pair, group in by_pair.items() if _has_variants(group)}
    return [replace(each, exact_direction=True) if _bare_pair(each) in mixed else each for each in documents]


def _bare_pair(document: Document) -> tuple[str, str]:
    return languages.base(document.source_lang), languages.base(document.target_lang)


def _has_variants(documents: Sequence[Document]) -> bool:
    """One system's `de` and another's `de-DE` are one language, but not where a single system has both."""
    for tags in ({each.source_lang for each in documents}, {each.target_lang for each in documents}):
        if sum(tag != languages.base(tag) for tag in tags) > 1:
            return True
    names = {(each.system, each.mode, each.doc) for each in documents}
    variants = {(each.system, each.mode, each.doc, each.source_lang, each.target_lang) for each in documents}
    return len(variants) > len(names)


def check_distinct(documents: Iterable[Document]) -> None:
    """Raise `InputError` if two documents have the same id."""
    for id, count in Counter(document.id for document in documents).items():
        if count > 1:
            raise InputError(f"{count} documents are named {id}. Give each its own file name, system or doc.")


@dataclass(frozen=True, slots=True)
class Link:
    """A stretch of source and the stretch of translation that renders it. Either can be empty."""

    source: Span
    target: Span


@dataclass(frozen=True, slots=True)
class Window:
    """What one call judges. A gap window has source that no target sentence covers."""

    index: int
    target: Span
    source: Span
    terms: tuple[Term, ...] = ()
    gap: bool = False


def index_at(parts: Sequence[Window | Link | Segment], side: str, position: int) -> int:
    """Which part holds an offset into the `source` or `target` side. The last one holds all that is past the end."""
    return min(bisect_right(parts, position, key=lambda part: getattr(part, side)[1]), len(parts) - 1)
