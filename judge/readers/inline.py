"""The inline markup of XLIFF and TMX: text is kept, tags are listed beside it."""

from collections.abc import Mapping

from judge.readers.markup import Element, all_text, children, name
from judge.readers.units import Unit

_PAIRED = {"g", "pc", "hi"}
_STANDALONE = {"x", "ph", "ut"}
_HALVES = {"bx", "ex", "bpt", "ept", "it", "sc", "ec"}


def unit(id: str, source: Element | None, target: Element | None, codes: Mapping[str, str] | None = None) -> Unit:
    """`codes` is XLIFF 2's original data, by id."""
    sides: list[tuple[list[str], list[str]]] = [([], []), ([], [])]
    for element, (text, tags) in zip((source, target), sides, strict=True):
        if element is not None:
            _collect(element, codes or {}, text, tags)
    (source_text, source_tags), (target_text, target_tags) = sides
    return Unit(id, "".join(source_text), "".join(target_text), tuple(source_tags), tuple(target_tags))


def _collect(element: Element, codes: Mapping[str, str], text: list[str], tags: list[str]) -> None:
    text.append(element.text or "")
    for inner in element:
        kind = name(inner)
        if kind == "cp":
            text.append(_code_point(inner.get("hex", "")))
        elif kind in _STANDALONE or kind in _HALVES:
            code = _code(inner, codes)
            tags.append(code or _label(inner))
            if kind in _STANDALONE:
                text.append(_stand_in(inner, code))
            for embedded in children(inner, "sub"):
                text.append(f" {all_text(embedded)} ")
        elif inner.get("mtype") != "x-sdl-deleted":
            if kind in _PAIRED:
                tags.append(_code(inner, codes) or _label(inner))
            _collect(inner, codes, text, tags)
        text.append(inner.tail or "")


def _code(element: Element, codes: Mapping[str, str]) -> str:
    """The original format's code that a tag stands for, without the translatable text inside it."""
    if reference := element.get("dataRef") or element.get("dataRefStart"):
        return codes.get(reference, "")
    if name(element) in _PAIRED:
        return ""
    return ((element.text or "") + "".join(inner.tail or "" for inner in element)).strip()


def _label(element: Element) -> str:
    keys = ("id", "startRef", "x", "ctype", "type")
    return f"<{name(element)}" + "".join(f' {key}="{element.get(key)}"' for key in keys if element.get(key)) + ">"


def _stand_in(element: Element, code: str) -> str:
    """What shows in the text for a placeholder, so that the sentence has no unexplained hole."""
    if element.get("ctype") == "lb" or element.get("subType") == "xlf:lb":
        return "\n"
    shown = element.get("equiv-text") or element.get("equiv") or code
    if shown and "<" not in shown and len(shown) <= 40:
        return shown
    return "{" + (element.get("id") or element.get("x") or "tag") + "}"


def _code_point(digits: str) -> str:
    try:
        return chr(int(digits, 16))
    except (ValueError, OverflowError):
        return "\ufffd"
