"""Qt Linguist's `.ts` files. Each numerus form is a segment."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.documents import Document, Ends, PluralForm
from judge.readers.files import files_in, folder_of
from judge.readers.locale_paths import locate, neighbours
from judge.readers.markup import Element, all_text, child, children, descendants, line_of, read_xml
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join

_Messages = dict[tuple[str, str], list[Unit]]
"""Each message's forms, by what Qt looks it up by: its id, or else its context and its source."""


def read(path: Path, options: ReadOptions) -> list[Document]:
    """None for a template or the source's own file, or for a language that `--target-lang` does not choose."""
    root = read_xml(path, options.encoding, "ts")
    source_lang = root.get("sourcelanguage") or options.source_lang or "en"
    stated = root.get("language") or locate(path, path.parent).locale
    is_unwanted = stated and options.target_lang and not languages.same(languages.tag(stated), options.target_lang)
    is_blank = not any(all_text(each).strip() for each in descendants(root, "translation"))
    if is_unwanted or (is_blank and not stated and not options.target_lang):
        return []
    pair = options.pair(path, source_lang, stated)
    template = _template_of(path, pair.source, options)
    messages = _messages(root, pair.target)
    originals = _messages(read_xml(template, options.encoding, "ts"), pair.source) if template else {}
    units = []
    for key, forms in (originals | messages).items():
        if key not in messages:
            forms = [replace(forms[-1], target="", line=None, plural=None, state="", ends=None)]
        # With ids, `<source>` may be empty, and the text that of the source's own file.
        units += [replace(unit, source=unit.source or originals.get(key, forms)[-1].target) for unit in forms]
    if languages.same(*pair):
        # Qt shows the source where there is no translation.
        units = [unit for unit in units if unit.target and pair.source != pair.target]
    return [join(units, pair, "")] if units else []


def _template_of(path: Path, source_lang: str, options: ReadOptions) -> Path | None:
    """The file of the same name in the source's language or in none. It shows which messages are lacking."""
    own, source = locate(path, path.parent), options.source
    if source and source.is_file():
        return source
    files = [locate(file, folder_of(source)) for file in files_in(source)] if source else neighbours(own.home, (".ts",))
    namesakes = (each for each in files if each.name == own.name and each.locale != own.locale)
    return next((each.file for each in namesakes if languages.same(each.locale or source_lang, source_lang)), None)


def _messages(root: Element, language: str) -> _Messages:
    # Slow to import, and most runs have no such file.
    from translate.lang.data import qt_plural_tags
    from translate.storage.ts2 import tsunit

    form_count = len(qt_plural_tags.get(languages.base(language), ()))
    messages: _Messages = {}
    for element in descendants(root, "message"):
        message = tsunit.createfromxmlElement(element)
        if message.isobsolete():
            continue
        id, source = element.get("id", ""), _text(child(element, "source"))
        key = (id, "") if id else (message.getcontext(), source)
        unit = Unit(
            id or f"{message.getcontextname() or ''}/{len(messages) + 1}",
            source,
            "",
            note="\n".join(filter(None, (all_text(child(element, "comment")), message.getnotes("developer")))),
            line=line_of(element),
            state="review" if message.isfuzzy() else "",
        )
        messages.setdefault(key, []).extend(_forms(unit, child(element, "translation"), form_count))
    return messages


def _forms(unit: Unit, translation: Element | None, count: int) -> Iterator[Unit]:
    """As in `lrelease`, a form is empty if the language has it and the file does not."""
    forms = [] if translation is None else list(map(_text, children(translation, "numerusform")))
    if not forms:
        yield replace(unit, target=_text(translation), ends=Ends.of(unit.source, _text(translation)))
        return
    for index, form in enumerate(forms + [""] * (count - len(forms))):
        plural = PluralForm(unit.id, str(index), general_source=unit.source)
        yield replace(unit, id=f"{unit.id}[{index}]", target=form, plural=plural, formats=("qt-plural-format",))


def _text(element: Element | None) -> str:
    """Of several lengths, the first and longest. The store would give only the white space between them."""
    variant = None if element is None else child(element, "lengthvariant")
    return all_text(element if variant is None else variant)
