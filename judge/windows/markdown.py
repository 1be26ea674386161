"""Markdown and MDX as structure: the blocks of a text, and the parts of it that are no language."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from judge.documents import Mark, MarkKind, Span, trim

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

BlockKind = Literal["heading", "row", "item", "paragraph", "code"]

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n(?:#.*\n)*(?:[\w-]+ *[:=].*\n)(?:.*\n){0,200}?\1 *(?=\n|\Z)")
# Under a component of MDX and an admonition of MkDocs, indented text is no code.
_INDENTS_PROSE = re.compile(r'^ *(?:<[A-Z][a-z][\w.]*[\s>]|(?:!!!|\?\?\?\+?) \w|=== ")', re.MULTILINE)
_MDX_STATEMENT = re.compile(r"import\s(?:[^;]{1,500}?\sfrom\s)?['\"]|export (?:const|default|function|let) ")
_LIST_MARKERS = re.compile(r"(?:[\s>]*+(?:\d{1,9}[.)]|[-+*])(?=\s|$))+")
_WRAP = re.compile(r"(?<!  )(?<!\\)\n(?![ \t>]*(?:\[[^\]\n]+\]:|:::|[<|]))[ \t>]*")
_BACKTICKS = re.compile(r"`+")
_CELL_BORDER = re.compile(r"(?<!\\)\|")

_LINK_TEXT = r"(?:[^\[\]\\]|\\.|\[[^\[\]]{0,300}\]){0,1000}+"
_ATTRIBUTES = r"""(?:[^<>"'{}]|"[^"]{0,3000}"|'[^']{0,3000}'|\{(?:[^{}]|\{[^{}]{0,500}\}){0,1000}+\}){0,1000}+"""
_MARKUP = re.compile(
    rf"""
      \\[\\`<\[\]{{]
    | (?P<backticks>`+)
    | (?P<comment><!--|\{{\s?/\*)
    | (?P<formula>\$\$ (?:[^$\n]|\n(?![ ]*\n)){{1,3000}}+ \$\$)
    | < (?P<closes>/)? (?P<tag>[A-Za-z][\w.-]{{0,40}}) (?P<attributes>\s{_ATTRIBUTES})? (?P<alone>/)? >
    | \{{(?:\{{[<%]|%)-? \s* (?P<ends>/|end)? (?P<shortcode>[\w-]{{1,40}})
      (?:[^{{}}%>]|[%>](?!\}})){{0,1000}}+ [%>]\}}\}}?
    | ^[ \t]* (?P<admonition>:::++) [ ]?+ (?P<keyword>[\w-]*+) (?!\.\w)
    | ^[ \t>]* \[ (?P<defined>\^[^\]\s]{{1,100}}) \]:
    | ^[ \t>]* \[ (?P<defined_link>[^\]\n]{{1,200}}) \]: [ \t]* <? (?P<defined_address>[^\s<>]*) >?
      (?:[ \t]+["'(].*)? [ \t]*$
    | \[ (?P<note>\^[^\]\s]{{1,100}}) \]
    | !\[ (?P<attribute>[^\[\]\n]{{1,1000}}) (?=\][(\[])
    | (?P<bracket>!?\[) (?={_LINK_TEXT}\][(\[])
    | \]\( \s? <? (?P<address>(?:[^\s()<>]|\([^\s()]{{0,200}}\)){{0,2000}}+) >? (?:\s+["'][^\n]{{0,300}}?["'])? \s? \)
    | \]\[ (?P<label>(?!\^)[^\[\]\n]{{0,200}}) \]
    | <? (?P<bare>https?://(?:(?![<>"`|\\\[\]])[!-~])*[A-Za-z\d/]) >?
    | (?P<layout>
          (?<=[)\s])\{{\s?(?:[#:]\s?[\w.#]|\.\w)[^{{}}\n]{{0,200}}\}}    # the id or class of a heading or link
        | ^[ \t>]*+(?:(?=.*\|)(?=.*-)[ |:-]++|(?:={{3,}}+|-{{3,}}+)[ ]?)$    # under a table's head or a heading
        | ^[ \t]*(?:!!!|\?\?\?\+?|///)[ ]?[\w-]* | \[![A-Z]+\]     # an admonition's keyword
        | ^:::[ ]\S+ (?:\n[ ]{{2}}.*)*     # the documentation of a program's object
        | (?<![\w:]):[a-z][a-z_-]{{1,40}}:(?![\w:])     # an emoji
        | &(?:lt|gt|amp|quot|nbsp);
      )
    """,
    re.VERBOSE | re.MULTILINE,
)
_KINDS: dict[str, MarkKind] = {"defined": "definition", "note": "label", "label": "label", "bracket": "bracket"}
_CLOSERS = {"<": re.compile("-->"), "{": re.compile(r"\*/\s?\}")}
_CODE_ELEMENT = re.compile(r"script|style|pre|code|samp|highlight|Math|MathBlock|(?:Code|Console|Terminal)Block\w*")
_LANGUAGES = {"script": "js", "style": "css"}
_ATTRIBUTE = re.compile(
    r"""(?<![\w-])(?:(?P<address>href|src|to)|alt|title|text|caption|label|description|placeholder|aria-label)"""
    r"""=(?P<quote>["'])(?P<value>.+?)(?P=quote)""",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Block:
    start: int
    end: int
    kind: BlockKind
    size: int = 0
    """A heading's level, or how many cells a row has."""


def parse(text: str) -> tuple[tuple[Block, ...], tuple[Mark, ...]]:
    """Both in order. Of two marks that overlap, as a list's number does with code on its line, the second is cut."""
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    starts[-1] = len(text)
    body = text = text.replace("\r\n", " \n").replace("\r", " ")
    found = []
    if front_matter := _FRONT_MATTER.match(text):
        # Its keys and most of its values are settings.
        found.append(Mark(0, front_matter.end(), "settings"))
        body = "\n" * front_matter[0].count("\n") + body[front_matter.end() :]

    blocks: list[Block] = []
    tokens = _parser(indented_code=not _INDENTS_PROSE.search(body)).parse(body)
    for index, token in enumerate(tokens):
        if token.map is not None:
            lines = starts[token.map[0] : token.map[1] + 1]
            block = _block(text, token, tokens[index - 1], lines)
            blocks += [block] if block else []
            found += _block_marks(text, token, block, lines)

    position = front_matter.end() if front_matter else 0
    for code in (*(block for block in blocks if block.kind == "code"), Block(len(text), len(text), "code")):
        found += _InlineScan(text, position, code.start).marks()
        position = code.end
    marks: list[Mark] = []
    for mark in sorted(found, key=lambda mark: mark.start):
        start = max(mark.start, marks[-1].end if marks else 0)
        if start < mark.end:
            marks.append(Mark(start, mark.end, mark.kind, mark.value))
    return tuple(blocks), tuple(marks)


@cache
def _parser(indented_code: bool) -> "MarkdownIt":
    # Slow to import, and most runs have no Markdown.
    from markdown_it import MarkdownIt

    # It gives no offsets within a line, so inline markup and definitions are left to `_InlineScan`.
    parser = MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])
    return parser if indented_code else parser.disable("code")


def _block(text: str, token: "Token", before: "Token", lines: Sequence[int]) -> Block | None:
    """`lines` has the starts of the token's lines, and its end."""
    start, end = lines[0], lines[-1]
    if token.type in ("fence", "code_block") or (token.type == "paragraph_open" and _MDX_STATEMENT.match(text, start)):
        return Block(start, end, "code")
    if token.type == "heading_open":
        return Block(start, end, "heading", int(token.tag[1]))
    if token.type == "tr_open":
        return Block(start, end, "row", len(_CELL_BORDER.findall(text[start:end].strip(" \n>").strip("|"))) + 1)
    if token.type in ("paragraph_open", "html_block"):
        return Block(start, end, "item" if before.type == "list_item_open" else "paragraph")
    return None


def _block_marks(text: str, token: "Token", block: Block | None, lines: Sequence[int]) -> Iterator[Mark]:
    if token.type == "fence":
        code_end = lines[min(1 + token.content.count("\n"), len(lines) - 1)]
        yield Mark(text.index(token.markup, lines[0]), lines[1], "layout")
        yield from _code(text, (lines[1], code_end), language=next(iter(re.findall(r"[\w+#-]+", token.info)), ""))
        yield Mark(code_end, lines[-1], "layout")
    elif block and block.kind == "code":
        yield from _code(text, (block.start, block.end), language="" if token.type == "code_block" else "js")
    elif token.type == "paragraph_open":
        yield from (Mark(*wrap.span(), "wrap") for wrap in _WRAP.finditer(text, lines[0], lines[-1] - 1))
    elif token.type == "list_item_open" and (marker := _LIST_MARKERS.match(text, lines[0], lines[1])):
        yield Mark(lines[0], marker.end(), "layout")


def _code(text: str, span: Span, language: str) -> Iterator[Mark]:
    if text[slice(*span)].strip():
        yield Mark(*trim(text, span), "block", language)


class _InlineScan:
    """Reads the text between two code blocks from left to right, in linear time."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text = text
        self._position = start
        self._end = end
        self._unclosed: set[re.Pattern[str]] = set()
        self._backticks_by_length: dict[int, list[int]] = defaultdict(list)
        for run in _BACKTICKS.finditer(text, start, end):
            self._backticks_by_length[len(run[0])].append(run.end())
        self._blank_lines = [*(line.start() for line in re.compile(r"\n\s*\n").finditer(text, start, end)), end]

    def marks(self) -> Iterator[Mark]:
        while match := _MARKUP.search(self._text, self._position, self._end):
            self._position = match.end()
            yield from self._marks_of(match)

    def _marks_of(self, match: re.Match[str]) -> Iterator[Mark]:
        if match["backticks"]:
            yield from self._inline_code(match)
        elif match["tag"] or match["shortcode"]:
            yield from self._element(match)
        elif match["admonition"]:
            yield Mark(*match.span(), "tag", "<:::>" if match["keyword"] else "</:::>")
        elif match["formula"]:
            yield Mark(*match.span(), "block", "math")
        elif match["comment"]:
            if closer := self._skip_past(_CLOSERS[match[0][0]]):
                yield Mark(match.start(), closer.end(), "layout")
        elif match["attribute"]:
            yield Mark(match.start(), match.start("attribute"), "bracket")
            yield Mark(*match.span("attribute"), "attribute")
        elif match["defined_link"]:
            yield Mark(match.start(), match.end("defined_link"), "definition", match["defined_link"].casefold())
            yield Mark(match.end("defined_link"), match.end(), "address", match["defined_address"])
        elif group := next((name for name in ("address", "bare") if match[name]), None):
            yield Mark(match.start(), match.start(group), "layout")
            yield Mark(*match.span(group), "address", match[group])
            yield Mark(match.end(group), match.end(), "layout")
        elif match.lastgroup:
            yield Mark(*match.span(), _KINDS.get(match.lastgroup, "layout"), match[match.lastgroup].casefold())

    def _inline_code(self, opener: re.Match[str]) -> Iterator[Mark]:
        """It runs from backticks to the next run of as many in its paragraph."""
        length = len(opener[0])
        ends = self._backticks_by_length[length]
        index = bisect_right(ends, opener.end())
        if index < len(ends) and ends[index] <= self._blank_lines[bisect_right(self._blank_lines, opener.start())]:
            self._position = ends[index]
            code = self._text[opener.end() : self._position - length]
            yield Mark(opener.start(), self._position, "inline", " ".join(code.split()))

    def _element(self, tag: re.Match[str]) -> Iterator[Mark]:
        """A tag or a template's shortcode, around the attributes that are text or addresses. Code is taken whole."""
        name, position = tag["tag"] or tag["shortcode"], tag.end("tag" if tag["tag"] else "shortcode")
        closes = "/" if tag["closes"] or tag["ends"] else ""
        is_code = _CODE_ELEMENT.fullmatch(name) and not (closes or tag["alone"])
        if is_code and (closer := self._skip_past(re.compile(rf"</{name}>|\{{\{{?[<%]-? ?(?:/|end){name}[^}}]*\}}+"))):
            code = self._text[tag.end() : closer.start()]
            if name.startswith("Math"):
                yield Mark(tag.start(), closer.end(), "layout")
            elif name in ("code", "samp"):
                yield Mark(tag.start(), closer.end(), "inline", " ".join(code.split()))
            else:
                yield Mark(*tag.span(), "layout")
                yield from _code(self._text, (tag.end(), closer.start()), _LANGUAGES.get(name, ""))
                yield Mark(*closer.span(), "layout")
            return
        yield Mark(tag.start(), position, "tag", f"<{closes}{name}{tag['alone'] or ''}>")
        for attribute in _ATTRIBUTE.finditer(self._text, position, tag.end()):
            yield Mark(position, attribute.start("value"), "layout")
            yield Mark(*attribute.span("value"), "address" if attribute["address"] else "attribute", attribute["value"])
            position = attribute.end("value")
        yield Mark(position, tag.end(), "layout")

    def _skip_past(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        closer = None if pattern in self._unclosed else pattern.search(self._text, self._position, self._end)
        if closer:
            self._position = closer.end()
        else:
            self._unclosed.add(pattern)
        return closer


def shows_asterisks(block: str) -> bool:
    """Whether some `**` in it is rendered as it is, as one is beside a space or between punctuation and a letter."""
    from markdown_it import MarkdownIt

    [inline] = MarkdownIt().parseInline(block)
    return any("**" in each.content for each in inline.children or () if each.type == "text")
