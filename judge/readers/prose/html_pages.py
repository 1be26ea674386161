"""HTML: a segment for each block, or prose where the translation is built otherwise than its source."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from lxml import etree

from judge.code_spans import Code, CodeSpan, checksum_of
from judge.documents import Document
from judge.languages import LanguagePair
from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.markup import declared_encoding
from judge.readers.prose.html_blocks import Block, PageParser
from judge.readers.prose.pairing import PairedFile
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

# Each language's page has its own: alternates, fonts, the charset.
_UNPAIRED_LABELS = ("meta", "link", "html", "head", "body", "tbody")
_META_CHARSET = ("string(//meta/@charset)", "substring-after(//meta/@content[contains(., 'charset=')], 'charset=')")
_NO_BLOCK = Block("", 0)

_Blocks = dict[str, Block]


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


def _by_id(page: PageParser) -> _Blocks:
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
    source_code: list[CodeSpan] = []
    target_code: list[CodeSpan] = []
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


def _paragraphs(blocks: _Blocks, left_out: set[tuple[str, ...]]) -> tuple[str, tuple[CodeSpan, ...]]:
    texts = []
    code: list[CodeSpan] = []
    position = 0
    for block in blocks.values():
        if block.text and not (block.is_code and tuple(block.text.split()) in left_out):
            texts.append(block.text)
            code += _moved(block, position)
            position += len(block.text) + len("\n\n")
    return "\n\n".join(texts), tuple(code)


def _moved(block: Block, offset: int) -> Iterator[CodeSpan]:
    return (replace(span, start=span.start + offset, end=span.end + offset) for span in block.code)
