"""The SGML of the WMT21 Terminology task: tokenised segments with `<term>` tags."""

import html
import re
from dataclasses import dataclass
from pathlib import Path

from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

_TAG = re.compile(r"<(/?)(srcset|refset|tstset|doc|seg|term)\b((?:[^>\"]|\"[^\"]*\")*+)>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"(\w+)\s*=\s*(?:\"([^\"]*)\"|'([^']*)')")


@dataclass(frozen=True, slots=True)
class TaggedTerm:
    """Tokens `start` to `end` of a segment, and the renderings that the terminology allows there."""

    start: int
    end: int
    source: str
    renderings: tuple[str, ...]
    inflected: bool


@dataclass(frozen=True, slots=True)
class TaggedSegment:
    tokens: tuple[str, ...]
    terms: tuple[TaggedTerm, ...]


@dataclass(frozen=True, slots=True)
class TaggedFile:
    """`segments` is keyed by document and segment id. `attributes` are those of the set and its first document."""

    segments: dict[tuple[str, str], TaggedSegment]
    attributes: dict[str, str]


def parse(path: Path, encoding: str | None = None) -> TaggedFile:
    # These files are not well-formed XML: `&` and `<` stand bare in the text.
    text = read_text(path, encoding)
    segments: dict[tuple[str, str], TaggedSegment] = {}
    header: dict[str, str] = {}
    doc, position = "", 0
    id: str | None = None
    tokens: list[str] = []
    terms: list[TaggedTerm] = []
    opened: list[tuple[int, dict[str, str]]] = []

    def fault(cause: str) -> InputError:
        line = text.count("\n", 0, position) + 1
        return InputError(f"{path}, line {line}: {cause}.")

    for tag in _TAG.finditer(text):
        tokens += html.unescape(text[position : tag.start()]).split()
        position = tag.end()
        attributes = {key.lower(): html.unescape(one or other) for key, one, other in _ATTRIBUTE.findall(tag[3])}
        match tag[1] + tag[2].lower():
            case "seg":
                if id is not None or (doc, attributes.get("id", "")) in segments:
                    raise fault("a segment is repeated, or the one before it is not closed")
                id, tokens, terms = attributes.get("id", ""), [], []
            case "/seg":
                if id is None or opened:
                    raise fault("the <seg> and <term> tags do not pair up")
                segments[doc, id] = TaggedSegment(tuple(tokens), tuple(sorted(terms, key=lambda term: term.start)))
                id = None
            case "term":
                opened.append((len(tokens), attributes))
            case "/term":
                if not opened:
                    raise fault("</term> closes nothing")
                start, term = opened.pop()
                renderings = tuple(filter(None, map(str.strip, term.get("tgt", "").split("|"))))
                inflected = "tgt_lemma" in term.get("type", "")
                terms.append(TaggedTerm(start, len(tokens), term.get("src", ""), renderings, inflected))
            case _:
                doc = attributes.get("docid", doc)
                header = attributes | header
    if id is not None or not segments:
        raise fault("a segment is not closed" if segments or id else "no <seg> elements")
    return TaggedFile(segments, header)


def parallel(path: Path, other: Path, encoding: str | None) -> tuple[TaggedFile, TaggedFile]:
    """Two files, which must have the same segments."""
    one, two = parse(path, encoding), parse(other, encoding)
    for doc, id in sorted(one.segments.keys() ^ two.segments.keys()):
        raise InputError(f"{path} and {other} differ: only one has segment {id} of document {doc}.")
    return one, two


def read(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    output, sources = parallel(path, source, options.encoding)
    references = parallel(path, reference, options.encoding)[1].segments if reference else {}
    stated = sources.attributes.get("srclang", "any")
    pair = options.pair(
        path, sources.attributes.get("origlang") if stated == "any" else stated, output.attributes.get("trglang")
    )
    docs: dict[str, list[Unit]] = {}
    for key, segment in sources.segments.items():
        gold = " ".join(references[key].tokens) if references else None
        unit = Unit(key[1], " ".join(segment.tokens), " ".join(output.segments[key].tokens), reference=gold)
        docs.setdefault(key[0], []).append(unit)
    return [join(units, pair, doc, output.attributes.get("sysid", "")) for doc, units in docs.items()]
