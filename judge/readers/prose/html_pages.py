"""HTML: a segment for each block, or prose where the translation is built otherwise than its source."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from itertools import zip_longest
from pathlib import Path

from lxml import etree

from judge.documents import Code, Document, Mark, checksum_of
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.markup import declared_encoding
from judge.readers.prose.pairing import PairedFile
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

# Each language's page has its own: alternates, fonts, the charset.
_UNPAIRED_LABELS = ("meta", "link", "html", "head", "body", "tbody")
_META_CHARSET = ("string(//meta/@charset)", "substring-after(//meta/@content[contains(., 'charset=')], 'charset=')")
_INLINE = frozenset(
    "a abbr b bdi bdo big br cite code data del dfn em font i img ins kbd mark q rp rt ruby s samp small span strike "
    "strong sub sup time tt u var wbr".split()
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_LANGUAGES = {"script": "js", "style": "css", "pre": ""}
"""Of the blocks of code."""
_INLINE_CODE = frozenset(("code", "samp", "tt"))
# A translator adds and drops these freely: line breaks, readings, directions.
_FREE_TAGS = frozenset(("br", "wbr", "ruby", "rt", "rp", "bdi", "bdo"))
_TEXT_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_TEXT_METAS = frozenset(("description", "og:title", "og:description", "twitter:title", "twitter:description"))
_BUTTONS = frozenset(("submit", "button", "reset"))
_SPACE = re.compile(r"[ \t\r\n\f]+")


@dataclass(slots=True)
class _Block:
    """The text from one block's tag to the next, or an attribute's. `label` is that tag, or `img[2]@alt`."""

    label: str
    line: int
    parts: list[str] = field(default_factory=list)
    length: int = 0
    tags: list[str] = field(default_factory=list)
    code: list[Mark] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.parts).rstrip()

    @property
    def is_code(self) -> bool:
        """Whether it has no text but code."""
        return bool(self.code) and self.code[0].start == 0 and self.code[0].end == len(self.text)

    def add(self, text: str) -> None:
        if not self.parts or self.parts[-1][-1].isspace():
            text = text.lstrip(" ") if self.parts else text.lstrip()
        if text:
            self.parts.append(text)
            self.length += len(text)


@dataclass(slots=True)
class _Verbatim:
    """An open element whose content is code, or is marked as not to be translated."""

    tag: str
    is_compared: bool
    depth: int = 1
    parts: list[str] = field(default_factory=list)


class _PageParser(HTMLParser):
    """`blocks` has one block for each start tag of a block, even if it has no text, and one for other text."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.blocks: list[_Block] = []
        self.attributes: list[_Block] = []
        self.language = ""
        self._seen: Counter[str] = Counter()
        self._block: _Block | None = None
        self._verbatim: _Verbatim | None = None
        self.feed(text)
        self.close()
        self._end_verbatim()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._verbatim and not (self._verbatim.tag == tag and tag in ("p", "li")):
            self._verbatim.depth += tag == self._verbatim.tag
            return
        self._end_verbatim()
        attributes = {name: value or "" for name, value in attrs}
        is_marked_off = attributes.get("translate", "").lower() == "no" or "notranslate" in attributes.get("class", "")
        if tag == "html":
            # Pages say so there to turn the browser's own translation off.
            self.language, is_marked_off = attributes.get("lang", ""), False
        if not is_marked_off:
            self._add_attributes(tag, attributes)
        if tag not in _INLINE:
            self._block = None
            self._current(tag)
        is_code = tag in _LANGUAGES or tag in _INLINE_CODE
        if tag not in _VOID and (is_code or (is_marked_off and tag != "body")):
            is_data = "json" in attributes.get("type", "")
            self._verbatim = _Verbatim(tag, is_compared=tag in _INLINE or (is_code and not is_data))
        elif tag == "br":
            self._current().add("\n")
        elif tag in _INLINE and tag not in _FREE_TAGS:
            address = "".join(f' {name}="{attributes[name]}"' for name in ("href", "src") if name in attributes)
            self._current().tags.append(f"<{tag}{address}{'/' if tag in _VOID else ''}>")

    def handle_endtag(self, tag: str) -> None:
        if self._verbatim:
            self._verbatim.depth -= tag == self._verbatim.tag
            # Inline code that nobody closed ends with its block.
            if self._verbatim.depth and (tag in _INLINE or self._verbatim.tag not in _INLINE):
                return
            self._end_verbatim()
        elif tag in _INLINE and tag not in _FREE_TAGS and tag not in _VOID:
            self._current().tags.append(f"</{tag}>")
        if tag not in _INLINE:
            self._block = None

    def handle_data(self, data: str) -> None:
        if self._verbatim:
            self._verbatim.parts.append(data)
        elif data.strip() or self._block:
            block = self._current()
            if not block.parts:
                block.line = self.getpos()[0] + data[: len(data) - len(data.lstrip())].count("\n")
            block.add(_SPACE.sub(" ", data))

    def _current(self, label: str = "text") -> _Block:
        if self._block is None:
            self._block = _Block(label, self.getpos()[0])
            self.blocks.append(self._block)
        return self._block

    def _end_verbatim(self) -> None:
        verbatim, self._verbatim = self._verbatim, None
        if verbatim is None or not verbatim.is_compared:
            return
        is_inline = verbatim.tag in _INLINE
        written = "".join(verbatim.parts)
        code = (_SPACE.sub(" ", written) if is_inline else written).strip()
        if code:
            block = self._current()
            span = block.length, block.length + len(code)
            language = _LANGUAGES.get(verbatim.tag, "")
            block.code.append(Mark(*span, "inline", code) if is_inline else Mark(*span, "block", language))
            block.add(code)

    def _add_attributes(self, tag: str, attributes: dict[str, str]) -> None:
        names = list(_TEXT_ATTRIBUTES)
        meta_name = (attributes.get("name") or attributes.get("property", "")).lower()
        if tag == "meta" and meta_name in _TEXT_METAS:
            tag = meta_name
            names.append("content")
        self._seen[tag] += 1
        if tag == "input" and attributes.get("type", "").lower() in _BUTTONS:
            names.append("value")
        for name in names:
            if name in attributes:
                block = _Block(f"{tag}[{self._seen[tag]}]@{name}", self.getpos()[0])
                block.add(_SPACE.sub(" ", attributes[name]))
                self.attributes.append(block)


_NO_BLOCK = _Block("", 0)
_Blocks = dict[str, _Block]


def read(file: PairedFile) -> list[Document]:
    path, options = file.translation, file.options
    source_page, page = _parse(file.source, options.encoding), _parse(path, options.encoding)
    # A page that was copied from its source often keeps the source's `lang`, so names and flags come first.
    pair = options.pair(path, options.source_lang or source_page.language, options.target_lang or page.language)
    sources, targets = _by_id(source_page), _by_id(page)
    if not any(block.text and not block.is_code for block in sources.values()):
        raise InputError(f"{file.source}: the source has no text.")
    references = _by_id(_parse(file.reference, options.encoding)) if file.reference else {}
    blocks = zip_longest(_structure(source_page), _structure(page), fillvalue=_NO_BLOCK)
    differing = next((target for source, target in blocks if source.label != target.label), None)
    if differing is None or not targets:
        return [_segmented(sources, targets, references, pair)]
    notice = "%s, line %d: its elements differ from those of %s. It is aligned as prose, without checking inline tags."
    line = differing.line or max(block.line for block in targets.values())
    log.warning(notice, path, line, file.source)
    return [_as_prose(sources, targets, references, pair)]


def _parse(path: Path, encoding: str | None) -> _PageParser:
    text = read_text(path, encoding, _declared_charset)
    try:
        return _PageParser(text)
    except (AssertionError, ValueError) as error:
        raise InputError(f"{path}: not readable as HTML ({error!s:.80}).") from None


def _declared_charset(data: bytes) -> str | None:
    page = etree.HTML(data)
    in_meta = () if page is None else (str(page.xpath(path)) for path in _META_CHARSET)
    return next(filter(None, in_meta), None) or declared_encoding(data)


def _structure(page: _PageParser) -> list[_Block]:
    return [block for block in page.blocks if block.text or block.label not in (*_UNPAIRED_LABELS, "text")]


def _by_id(page: _PageParser) -> _Blocks:
    """`p[3]` is the page's third paragraph."""
    seen: Counter[str] = Counter()
    blocks = {}
    for block in _structure(page):
        seen[block.label] += 1
        blocks[f"{block.label}[{seen[block.label]}]"] = block
    return blocks | {block.label: block for block in page.attributes}


def _segmented(sources: _Blocks, targets: _Blocks, references: _Blocks, pair: LanguagePair) -> Document:
    units = []
    for id in sources | targets:
        source, target = sources.get(id, _NO_BLOCK), targets.get(id, _NO_BLOCK)
        if source.is_code and source.text.split() == target.text.split():
            continue
        reference = references.get(id, _NO_BLOCK).text
        tags = tuple(source.tags), tuple(target.tags)
        units.append(Unit(id, source.text, target.text, *tags, reference=reference, line=target.line or None))
    document = join(units, pair, "")
    source_code: list[Mark] = []
    target_code: list[Mark] = []
    for segment in document.segments:
        source_code += _moved(sources.get(segment.id, _NO_BLOCK), segment.source[0])
        target_code += _moved(targets.get(segment.id, _NO_BLOCK), segment.target[0])
    checksum = checksum_of(document.source, document.translation)
    return replace(document, code=Code(tuple(source_code), tuple(target_code), checksum))


def _as_prose(sources: _Blocks, targets: _Blocks, references: _Blocks, pair: LanguagePair) -> Document:
    unchanged = _listings(sources) & _listings(targets)
    source, source_code = _paragraphs(sources, unchanged)
    translation, target_code = _paragraphs(targets, unchanged)
    return Document(
        source=source,
        translation=translation,
        source_lang=pair.source,
        target_lang=pair.target,
        system="",
        doc="",
        reference=_paragraphs(references, unchanged)[0] or None,
        code=Code(source_code, target_code, checksum_of(source, translation)),
    )


def _listings(blocks: _Blocks) -> set[tuple[str, ...]]:
    return {tuple(block.text.split()) for block in blocks.values() if block.is_code}


def _paragraphs(blocks: _Blocks, left_out: set[tuple[str, ...]]) -> tuple[str, tuple[Mark, ...]]:
    texts = []
    code: list[Mark] = []
    position = 0
    for block in blocks.values():
        if block.text and not (block.is_code and tuple(block.text.split()) in left_out):
            texts.append(block.text)
            code += _moved(block, position)
            position += len(block.text) + len("\n\n")
    return "\n\n".join(texts), tuple(code)


def _moved(block: _Block, offset: int) -> Iterator[Mark]:
    return (replace(span, start=span.start + offset, end=span.end + offset) for span in block.code)
