"""The inline markup of XLIFF and TMX: text is kept, tags are listed beside it."""

import re
from collections.abc import Iterator, Mapping

from judge.documents import Ends
from judge.readers.markup import XML, Element, all_text, children, inherited, name
from judge.readers.units import Unit

# Tags around text, tags that stand alone, and one half of a pair that stands alone.
_ENCLOSING = {"g", "pc", "hi"}
_PLACEHOLDERS = {"x", "ph", "ut"}
_HALVES = {"bx", "ex", "bpt", "ept", "it", "sc", "ec"}
_IDENTIFYING_ATTRIBUTES = ("id", "startRef", "x", "ctype", "type")
# A longer code would drown the sentence around it.
_LONGEST_SHOWN_CODE = 40
_INDENTATION = re.compile(r"\A\s*\n\s*|(?<=\S)[^\S\n]*+\n\s*+\Z")


def unit(id: str, source: Element | None, target: Element | None, codes: Mapping[str, str] | None = None) -> Unit:
    """A side that is None is empty. `codes` is XLIFF 2's original data, by id."""
    source_tags: list[str] = []
    target_tags: list[str] = []
    source_text = "" if source is None else "".join(_texts(source, source_tags, codes or {}))
    target_text = "" if target is None else "".join(_texts(target, target_tags, codes or {}))
    ends = Ends.of(_as_shown(source_text, source), _as_shown(target_text, target))
    return Unit(id, source_text, target_text, tuple(source_tags), tuple(target_tags), ends=ends)


def _as_shown(text: str, element: Element | None) -> str:
    """Without `xml:space="preserve"`, a line break at an end only lays out the XML."""
    if element is None or "\n" not in text or inherited(element, f"{XML}space") == "preserve":
        return text
    return _INDENTATION.sub("", text)


def _texts(element: Element, tags: list[str], codes: Mapping[str, str]) -> Iterator[str]:
    """The bits of the element's text. Its tags are added to `tags`."""
    yield element.text or ""
    for inner in children(element):
        kind = name(inner)
        if kind == "cp":
            yield _code_point(inner.get("hex", ""))
        elif kind in _PLACEHOLDERS or kind in _HALVES:
            code = _code(inner, codes)
            tags.append(code or _description(inner))
            yield _stand_in(inner, code) if kind in _PLACEHOLDERS else ""
            yield from (f" {all_text(embedded)} " for embedded in children(inner, "sub"))
        elif inner.get("mtype") != "x-sdl-deleted":
            if kind in _ENCLOSING:
                tags.append(codes.get(inner.get("dataRefStart", "")) or _description(inner))
            yield from _texts(inner, tags, codes)
        yield inner.tail or ""


def _code(element: Element, codes: Mapping[str, str]) -> str:
    """The original format's code that a tag stands for, without the translatable text inside it."""
    if reference := element.get("dataRef"):
        return codes.get(reference, "")
    return "".join([element.text or "", *(inner.tail or "" for inner in element)]).strip()


def _description(element: Element) -> str:
    """`<g id="1">`, for a tag that has no code."""
    attributes = [f' {key}="{element.get(key)}"' for key in _IDENTIFYING_ATTRIBUTES if element.get(key)]
    return f"<{name(element)}{''.join(attributes)}>"


def _stand_in(element: Element, code: str) -> str:
    """What shows in the text for a placeholder, so that the sentence has no unexplained hole."""
    is_line_break = element.get("ctype") == "lb" or element.get("subType") == "xlf:lb"
    if is_line_break:
        return "\n"
    shown = element.get("equiv-text") or element.get("equiv") or code
    if shown and "<" not in shown and len(shown) <= _LONGEST_SHOWN_CODE:
        return shown
    id = element.get("id") or element.get("x") or "tag"
    return "{" + id + "}"


def _code_point(hex_digits: str) -> str:
    try:
        return chr(int(hex_digits, 16))
    except (ValueError, OverflowError):
        return "\ufffd"
