"""The blocks of text in a page of HTML, with their inline tags and their code."""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser

from judge.code_spans import CodeSpan

_INLINE = frozenset(
    "a abbr b bdi bdo big br cite code data del dfn em font i img ins kbd mark q rp rt ruby s samp small span strike "
    "strong sub sup time tt u var wbr".split()
)
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
_CODE_BLOCKS = frozenset(("script", "style", "pre"))
_INLINE_CODE = frozenset(("code", "samp", "tt"))
# A translator adds and drops these freely: line breaks, readings, directions.
_FREE_TAGS = frozenset(("br", "wbr", "ruby", "rt", "rp", "bdi", "bdo"))
_TEXT_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_TEXT_METAS = frozenset(("description", "og:title", "og:description", "twitter:title", "twitter:description"))
_BUTTONS = frozenset(("submit", "button", "reset"))
_SPACE = re.compile(r"[ \t\r\n\f]+")

Attributes = dict[str, str]


@dataclass(slots=True)
class Block:
    """The text from one block's tag to the next, or an attribute's. `label` is that tag, or `img[2]@alt`."""

    label: str
    line: int
    parts: list[str] = field(default_factory=list)
    length: int = 0
    tags: list[str] = field(default_factory=list)
    code: list[CodeSpan] = field(default_factory=list)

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


class PageParser(HTMLParser):
    """`blocks` has one block for each start tag of a block, even if it has no text, and one for other text."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.attributes: list[Block] = []
        self.language = ""
        self._seen: Counter[str] = Counter()
        self._block: Block | None = None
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
        is_code = tag in _CODE_BLOCKS or tag in _INLINE_CODE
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

    def _current(self, label: str = "text") -> Block:
        if self._block is None:
            self._block = Block(label, self.getpos()[0])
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
            block.code.append(CodeSpan(block.length, block.length + len(code), "inline" if is_inline else "block"))
            block.add(code)

    def _add_attributes(self, tag: str, attributes: Attributes) -> None:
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
                block = Block(f"{tag}[{self._seen[tag]}]@{name}", self.getpos()[0])
                block.add(_SPACE.sub(" ", attributes[name]))
                self.attributes.append(block)
