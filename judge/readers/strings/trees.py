"""JSON and YAML as trees whose values know their lines. translate-toolkit's stores give none."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml
from yaml.composer import Composer

from judge.problems import InputError
from judge.readers.files import read_text, with_plain_line_ends
from judge.readers.json_files import kind_of, parse_values
from judge.readers.strings.entries import LIST, OBJECT, TEXT, Node, by_distinct_key

_MAX_DEPTH = 50
"""No product nests its strings so deeply, and each level is a recursive call."""
_MAX_GROWTH = 10
"""Aliases may make a file this many times as long. People share a few blocks; a bomb multiplies at each level."""
_FREE_GROWTH = 100_000
"""Characters that aliases may add to a file however short it is."""
# In valid JSON: each key, each scalar, and the start of each object and list.
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[{]|[^\s\[\]{},:"]+')
# YAML 1.2's core schema, in which `no`, `on` and `12:30` are text, and Ruby's symbols.
_YAML_KINDS = {
    "null": r"~|null|Null|NULL|",
    "true or false": r"true|True|TRUE|false|False|FALSE",
    "a number": r"[-+]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]+)?",
    "a symbol": r":[\w.]+",
}


class _YamlLoader(Composer, yaml.CBaseLoader):
    """Parses in C, but composes in Python, where deep nesting is an exception and no crash. A tag is a kind's name."""

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        Composer.__init__(self)


for _kind, _pattern in _YAML_KINDS.items():
    _YamlLoader.add_implicit_resolver(_kind, re.compile(rf"(?:{_pattern})\Z"), None)


def read_json(path: Path, encoding: str | None) -> Node:
    text = read_text(path, encoding)
    lines = _token_lines(text)

    def node(content: Any, depth: int) -> Node:
        """Takes one line for each token of the value."""
        line = next(lines)
        _check_depth(depth, path, line)
        if isinstance(content, list):
            return _list(line, (node(item, depth + 1) for item in content))
        if isinstance(content, tuple):
            keyed = ((next(lines), key, node(value, depth + 1)) for key, value in content)
            members = ((key, replace(member, line=key_line)) for key_line, key, member in keyed)
            return Node(line, kind=OBJECT, members=by_distinct_key(members, path))
        if content is None or isinstance(content, str):
            return Node(line, with_plain_line_ends(content or ""))
        return Node(line, json.dumps(content), kind_of(content))

    # As tuples of pairs, objects keep their repeated keys.
    values = parse_values(text, path, json.JSONDecoder(object_pairs_hook=tuple))
    return _only([node(value.content, 0) for value in values], path, "JSON value. For JSON Lines, give --format jsonl")


def _token_lines(text: str) -> Iterator[int]:
    line, counted = 1, 0
    for token in _JSON_TOKEN.finditer(text):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        yield line


def read_yaml(path: Path, encoding: str | None) -> Node:
    text = read_text(path, encoding)
    room = _MAX_GROWTH * len(text) + _FREE_GROWTH

    def node(parsed: yaml.Node, depth: int) -> Node:
        nonlocal room
        line = parsed.start_mark.line + 1
        _check_depth(depth, path, line)
        room -= 1 + len(parsed.value)
        if room < 0:
            raise InputError(f"{path}, line {line}: aliases make the file over {_MAX_GROWTH} times as long. Use fewer.")
        if isinstance(parsed, yaml.SequenceNode):
            return _list(line, (node(item, depth + 1) for item in parsed.value))
        if isinstance(parsed, yaml.MappingNode):
            pairs = [(node(key, depth + 1), node(value, depth + 1)) for key, value in parsed.value]
            return Node(line, kind=OBJECT, members=_merged(pairs, path))
        if parsed.tag in _YAML_KINDS:
            return Node(line, parsed.value, parsed.tag)
        return Node(line, parsed.value, TEXT if parsed.tag.endswith(":str") else f"a value tagged {parsed.tag:.80}")

    try:
        roots = [node(root, 0) for root in yaml.compose_all(text, _YamlLoader) if root.tag != "null"]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}).") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise InputError(f"{path}, line {line}: not valid YAML ({error.reason}).") from None
    except RecursionError:
        raise InputError(f"{path}: nested more than {_MAX_DEPTH} levels deep. Flatten it.") from None
    return _only(roots, path, "YAML document. Give each a file of its own")


def _merged(pairs: list[tuple[Node, Node]], path: Path) -> dict[str, Node]:
    """A mapping's own members, after those that `<<` brings in."""
    merged: dict[str, Node] = {}
    for key, value in pairs:
        if key.kind in (OBJECT, LIST):
            raise InputError(f"{path}, line {key.line}: a key that is no text. Put it in quotes.")
        if key.text == "<<":
            for block in value.members.values() if value.kind == LIST else [value]:
                if block.kind != OBJECT:
                    raise InputError(f"{path}, line {key.line}: << merges mappings, and this is {block.kind}.")
                merged |= {name: member for name, member in block.members.items() if name not in merged}
    own = ((key.text, replace(_without_null(value), line=key.line)) for key, value in pairs if key.text != "<<")
    return merged | by_distinct_key(own, path)


def _without_null(node: Node) -> Node:
    return Node(node.line) if node.kind == "null" else node


def _list(line: int, items: Iterable[Node]) -> Node:
    return Node(line, kind=LIST, members={f"[{index}]": _without_null(item) for index, item in enumerate(items)})


def _check_depth(depth: int, path: Path, line: int) -> None:
    if depth > _MAX_DEPTH:
        raise InputError(f"{path}, line {line}: nested more than {_MAX_DEPTH} levels deep. Flatten it.")


def _only(roots: list[Node], path: Path, second: str) -> Node:
    """The file's one object. An empty file is an empty one."""
    if len(roots) > 1:
        raise InputError(f"{path}, line {roots[1].line}: a second {second}.")
    if roots and roots[0].kind != OBJECT:
        raise InputError(f"{path}, line {roots[0].line}: expected keys with their strings, found {roots[0].kind}.")
    return roots[0] if roots else Node(1, kind=OBJECT)
