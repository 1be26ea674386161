"""Strings in JSON and YAML: i18next, Rails, Flutter's ARB, Chrome's and FormatJS's messages, and plain nesting."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from judge import languages
from judge.problems import InputError
from judge.readers.strings.entries import PLURAL_CATEGORIES, Catalogue, Entry, Form, catalogue_of
from judge.readers.strings.locale_names import locale_of_word
from judge.readers.strings.trees import MAX_DEPTH, Node, NoText, read_json, too_deep

_LONGEST_PREFIX = 1000
"""Characters of a group's key. It is repeated in the key of each string of the group."""
_I18NEXT_FORM = re.compile(rf"(?P<stem>.+?)(?P<ordinal>_ordinal)?_(?P<form>{'|'.join(PLURAL_CATEGORIES)})", re.DOTALL)
_DESCRIBING_MEMBERS = {"description", "placeholders"}
# How a locale writes dates and numbers. These are meant to differ from the source's.
_RAILS_SETTING = re.compile(r"(?:date\.order|(?:date|time)\.formats|number\.(?:\w+\.)?format)\b")


def read_json_strings(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    root = _checked(read_json(path, encoding), path)
    if "@@locale" in root.members:
        return _arb(root, path)
    language = _root_locale(root)
    if language and locale and languages.same(language, locale):
        [root] = root.members.values()
    return catalogue_of(_entries(root, "", path), path)


def read_arb(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    return _arb(_checked(read_json(path, encoding), path), path)


def read_yaml_strings(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    """Rails puts all under one key, the locale."""
    # Slow to import, and most runs have no YAML.
    from judge.readers.strings.yaml_trees import read_yaml

    root = _checked(read_yaml(path, encoding), path)
    if len(root.members) > 1 and all(locale_of_word(key) and node.members for key, node in root.members.items()):
        _, second, *_ = root.members.values()
        raise InputError(f"{path}, line {second.line}: a second locale. Give each a file of its own.")
    language = _root_locale(root)
    if language is None:
        return catalogue_of(_entries(root, "", path), path)
    [strings] = root.members.values()
    entries = _entries(strings, "", path) if strings.members else ()
    marked = (replace(each, is_translatable=False) if _RAILS_SETTING.match(each.key) else each for each in entries)
    return catalogue_of(marked, path, language)


def _checked(root: Node, path: Path) -> Node:
    if not isinstance(root.value, dict):
        raise InputError(f"{path}, line {root.line}: expected keys with their strings, found {root.kind}.")
    return root


def _root_locale(root: Node) -> str | None:
    if len(root.members) != 1:
        return None
    [(key, node)] = root.members.items()
    return locale_of_word(key) if node.members or not node.value else None


def _entries(node: Node, key: str, path: Path, depth: int = 0, group: str = "") -> Iterator[Entry]:
    if isinstance(node.value, str | NoText):
        yield replace(_entry(node, key), group=group)
        return
    if depth > MAX_DEPTH:
        raise too_deep(path, node.line)
    if len(key) > _LONGEST_PREFIX:
        raise InputError(f"{path}, line {node.line}: a group's key is longer than {_LONGEST_PREFIX} characters.")
    if isinstance(node.value, list):
        for index, item in enumerate(node.value):
            yield from _entries(item, f"{key}[{index}]", path, depth + 1, key)
    elif key and (described := _described_message(node, key, path)):
        yield described
    else:
        may_be_forms = bool(key) and all(name in PLURAL_CATEGORIES for name in node.value)
        for name, member in node.value.items():
            member_key = f"{key}.{name}" if key else name
            if may_be_forms and isinstance(member.value, str | NoText):
                yield replace(_entry(member, member_key), form=Form(key, name, is_declared=False))
            else:
                yield from _entries(member, member_key, path, depth + 1, key)


def _entry(node: Node, key: str) -> Entry:
    if not isinstance(node.value, str):
        return Entry(key, "", node.line, other_kind=node.kind)
    form = None
    if suffixed := _I18NEXT_FORM.fullmatch(key):
        ordinal = suffixed["ordinal"] or ""
        form = Form(suffixed["stem"] + ordinal, suffixed["form"], ordinal=bool(ordinal), is_declared=False)
    return Entry(key, node.value, node.line, form=form)


def _described_message(node: Node, key: str, path: Path) -> Entry | None:
    """`{"message": …, "description": …}` of a browser extension, or FormatJS's like, whose description is a note.

    Outside an extension's `_locales`, `message` and `description` are strings like any other.
    """
    names = set(node.members) - _DESCRIBING_MEMBERS
    name = "message" if "_locales" in path.absolute().parts else "defaultMessage"
    if names != {name} or not isinstance(node.members[name].value, str):
        return None
    return replace(_entry(node.members[name], key), note=node.text_of("description"))


def _arb(root: Node, path: Path) -> Catalogue:
    entries = []
    for key, node in root.members.items():
        if key.startswith("@"):
            continue
        if not isinstance(node.value, str):
            raise InputError(f"{path}, line {node.line}: {key!r:.80} is {node.kind}, not a text. Make it a string.")
        about = root.members.get(f"@{key}", Node(node.line, {}))
        note = "\n".join(filter(None, (about.text_of("description"), about.text_of("context"))))
        is_text = about.text_of("type") in ("", "text")
        entries.append(Entry(key, node.value, node.line, note=note, is_translatable=is_text))
    return catalogue_of(entries, path, root.text_of("@@locale") or None)
