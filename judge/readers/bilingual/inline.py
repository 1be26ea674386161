"""The inline markup of XLIFF and TMX: text is kept, tags are listed beside it."""

import re
from collections.abc import Mapping

from judge.messages import Ends
from judge.readers.markup import Element, all_text, children, name
from judge.readers.units import Unit

# Tags around text, tags that stand alone, and one half of a pair that stands alone.
_ENCLOSING = {"g", "pc", "hi"}
_PLACEHOLDERS = {"x", "ph", "ut"}
_HALVES = {"bx", "ex", "bpt", "ept", "it", "sc", "ec"}
_IDENTIFYING_ATTRIBUTES = ("id", "startRef", "x", "ctype", "type")
# A longer code would drown the sentence around it.
_LONGEST_SHOWN_CODE = 40
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_INDENTATION = re.compile(r"\A\s*\n\s*|(?<=\S)[^\S\n]*+\n\s*+\Z")


def unit(id: str, source: Element | None, target: Element | None, codes: Mapping[str, str] | None = None) -> Unit:
    """A side that is None is empty. `codes` is XLIFF 2's original data, by id."""
    source_content = _InlineContent(source, codes or {})
    target_content = _InlineContent(target, codes or {})
    source_text, target_text = source_content.text, target_content.text
    ends = Ends.of(_as_shown(source_text, source), _as_shown(target_text, target))
    return Unit(id, source_text, target_text, tuple(source_content.tags), tuple(target_content.tags), ends=ends)


def _as_shown(text: str, element: Element | None) -> str:
    """Without `xml:space="preserve"`, a line break at an end only lays out the XML."""
    if element is None or "\n" not in text:
        return text
    spacing = next((each.get(_XML_SPACE) for each in (element, *element.iterancestors()) if each.get(_XML_SPACE)), None)
    return text if spacing == "preserve" else _INDENTATION.sub("", text)


class _InlineContent:
    """The text and the tags of one side of a unit."""

    def __init__(self, element: Element | None, codes: Mapping[str, str]) -> None:
        self._codes = codes
        self._texts: list[str] = []
        self.tags: list[str] = []
        if element is not None:
            self._add_content(element)

    @property
    def text(self) -> str:
        return "".join(self._texts)

    def _add_content(self, element: Element) -> None:
        self._texts.append(element.text or "")
        for inner in children(element):
            self._add_element(inner)
            self._texts.append(inner.tail or "")

    def _add_element(self, element: Element) -> None:
        kind = name(element)
        if kind == "cp":
            self._texts.append(_code_point(element.get("hex", "")))
        elif kind in _PLACEHOLDERS or kind in _HALVES:
            code = self._code(element)
            self.tags.append(code or _description(element))
            if kind in _PLACEHOLDERS:
                self._texts.append(_stand_in(element, code))
            for embedded in children(element, "sub"):
                self._texts.append(f" {all_text(embedded)} ")
        elif element.get("mtype") != "x-sdl-deleted":
            if kind in _ENCLOSING:
                self.tags.append(self._code(element) or _description(element))
            self._add_content(element)

    def _code(self, element: Element) -> str:
        """The original format's code that a tag stands for, without the translatable text inside it."""
        reference = element.get("dataRef") or element.get("dataRefStart")
        if reference:
            return self._codes.get(reference, "")
        if name(element) in _ENCLOSING:
            return ""
        own_texts = [element.text or "", *(inner.tail or "" for inner in element)]
        return "".join(own_texts).strip()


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
