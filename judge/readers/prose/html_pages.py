"""HTML: a segment for each block, or prose where the translation is built otherwise than its source."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lxml import etree

from judge.code_spans import Code, CodeSpan, checksum_of
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.markup import declared_encoding
from judge.readers.prose.html_blocks import Block, PageParser
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

# Each language's page has its own: alternates, fonts, the charset.
_UNPAIRED_LABELS = ("meta", "link", "html", "head", "body", "tbody")
_META_CHARSET = ("string(//meta/@charset)", "substring-after(//meta/@content[contains(., 'charset=')], 'charset=')")
_NO_BLOCK = Block("", 0)


def read(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    source_page, page = _parse(source, options.encoding), _parse(path, options.encoding)
    # A page that was copied from its source often keeps the source's `lang`, so names and flags come first.
    pair = options.pair(path, options.source_lang or source_page.language, options.target_lang or page.language)
    sources, targets = _by_id(source_page), _by_id(page)
    if not any(block.text and not block.is_code for block in sources.values()):
        raise InputError(f"{source}: the source has no text.")
    references = _by_id(_parse(reference, options.encoding)) if reference else None
    difference = _first_difference(_structure(source_page), _structure(page)) if targets else None
    if difference is None:
        return [_segmented(sources, targets, references, pair)]
    log.warning(
        "%s, line %d: its elements differ from those of %s from here on, so it is aligned as prose, "
        "and its inline tags are not checked.",
        *(path, difference, source),
    )
    return [_as_prose(list(sources.values()), list(targets.values()), references, pair)]


def _parse(path: Path, encoding: str | None) -> PageParser:
    text = read_text(path, encoding, _declared_charset)
    try:
        return PageParser(text)
    except (AssertionError, ValueError) as error:
        raise InputError(f"{path}: not readable as HTML ({error!s:.80}).") from None


def _declared_charset(data: bytes) -> str | None:
    page = etree.HTML(data)
    in_meta = () if page is None else (str(page.xpath(path)) for path in _META_CHARSET)
    return next(filter(None, in_meta), None) or declared_encoding(data)


def _structure(page: PageParser) -> list[Block]:
    return [block for block in page.blocks if block.text or block.label not in (*_UNPAIRED_LABELS, "text")]


def _by_id(page: PageParser) -> dict[str, Block]:
    """`p[3]` is the page's third paragraph."""
    seen: Counter[str] = Counter()
    blocks = {}
    for block in _structure(page):
        seen[block.label] += 1
        blocks[f"{block.label}[{seen[block.label]}]"] = block
    return blocks | {block.label: block for block in page.attributes}


def _first_difference(sources: Sequence[Block], targets: Sequence[Block]) -> int | None:
    """The translation's line at which the elements stop being the same."""
    for source, target in zip(sources, targets, strict=False):
        if source.label != target.label:
            return target.line
    if len(sources) == len(targets):
        return None
    return targets[min(len(sources), len(targets) - 1)].line if targets else 1


def _segmented(
    sources: dict[str, Block], targets: dict[str, Block], references: dict[str, Block] | None, pair: LanguagePair
) -> Document:
    units = []
    for id in sources | targets:
        source, target = sources.get(id, _NO_BLOCK), targets.get(id, _NO_BLOCK)
        if source.is_code and source.text.split() == target.text.split():
            continue
        reference = None if references is None else references.get(id, _NO_BLOCK).text
        tags = tuple(source.tags), tuple(target.tags)
        units.append(Unit(id, source.text, target.text, *tags, reference=reference, line=target.line or None))
    document = join(units, pair, "")
    source_code: list[CodeSpan] = []
    target_code: list[CodeSpan] = []
    for segment in document.segments:
        source_code += _moved(sources.get(segment.id, _NO_BLOCK), segment.source[0])
        target_code += _moved(targets.get(segment.id, _NO_BLOCK), segment.target[0])
    checksum = checksum_of(document.source, document.translation)
    return replace(document, code=Code(tuple(source_code), tuple(target_code), checksum))


def _as_prose(
    sources: Sequence[Block], targets: Sequence[Block], references: dict[str, Block] | None, pair: LanguagePair
) -> Document:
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
        reference=None if references is None else _paragraphs(list(references.values()), unchanged)[0],
        code=Code(source_code, target_code, checksum_of(source, translation)),
    )


def _listings(blocks: Sequence[Block]) -> set[tuple[str, ...]]:
    return {tuple(block.text.split()) for block in blocks if block.is_code}


def _paragraphs(blocks: Sequence[Block], left_out: set[tuple[str, ...]]) -> tuple[str, tuple[CodeSpan, ...]]:
    texts = []
    code: list[CodeSpan] = []
    position = 0
    for block in blocks:
        if block.text and not (block.is_code and tuple(block.text.split()) in left_out):
            texts.append(block.text)
            code += _moved(block, position)
            position += len(block.text) + len("\n\n")
    return "\n\n".join(texts), tuple(code)


def _moved(block: Block, offset: int) -> Iterator[CodeSpan]:
    return (replace(span, start=span.start + offset, end=span.end + offset) for span in block.code)
