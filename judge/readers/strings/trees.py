"""JSON as a tree whose values know their lines. YAML gives the same tree."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.json_files import kind_of, parse_values, with_plain_line_ends
from judge.readers.strings.entries import repeated_key

MAX_DEPTH = 50
"""No product nests its strings so deeply, and each level is a recursive call."""

# In valid JSON: each key, each scalar, and the start of each object and list.
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[{]|[^\s\[\]{},:"\ufeff]+')


@dataclass(frozen=True, slots=True)
class NoText:
    """A number, a boolean or the like. `kind` names it for a message."""

    kind: str
    written: str


@dataclass(frozen=True, slots=True)
class Node:
    """`line` is that of the value's key, if it has one. Null is an empty text."""

    line: int
    value: "str | NoText | list[Node] | dict[str, Node]"

    @property
    def members(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    def members_of(self, key: str) -> "dict[str, Node]":
        return self.members[key].members if key in self.members else {}

    def text_of(self, key: str) -> str:
        """Empty if there is no such member, or it is no text."""
        member = self.members.get(key)
        return member.value if member and isinstance(member.value, str) else ""

    def written(self, key: str) -> str:
        """A member that is a number or a boolean, as it is written."""
        member = self.members.get(key)
        return member.value.written if member and isinstance(member.value, NoText) else ""

    @property
    def kind(self) -> str:
        return self.value.kind if isinstance(self.value, NoText) else kind_of(self.value)


def too_deep(path: Path, line: int) -> InputError:
    return InputError(f"{path}, line {line}: nested more than {MAX_DEPTH} levels deep. Flatten it.")


def read_json(path: Path, encoding: str | None) -> Node:
    """An empty file is an empty object."""
    text = read_text(path, encoding)
    # As tuples of pairs, objects keep their repeated keys.
    values = parse_values(text, path, json.JSONDecoder(object_pairs_hook=tuple))
    if len(values) > 1:
        raise InputError(f"{path}, line {values[1].line}: a second JSON value. For JSON Lines, give --format jsonl.")
    return _node(values[0].content, _token_lines(text), path, depth=0) if values else Node(1, {})


def _token_lines(text: str) -> Iterator[int]:
    line, counted = 1, 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", counted, token.start())
        counted = token.start()
        yield line


def _node(content: Any, lines: Iterator[int], path: Path, depth: int) -> Node:
    """Takes from `lines` one for each token of the value."""
    line = next(lines)
    if depth > MAX_DEPTH:
        raise too_deep(path, line)
    if isinstance(content, list):
        return Node(line, [_node(item, lines, path, depth + 1) for item in content])
    if isinstance(content, tuple):
        members: dict[str, Node] = {}
        for key, value in content:
            key_line = next(lines)
            if key in members:
                raise repeated_key(key, path, key_line, members[key].line)
            members[key] = Node(key_line, _node(value, lines, path, depth + 1).value)
        return Node(line, members)
    if content is None or isinstance(content, str):
        return Node(line, with_plain_line_ends(content or ""))
    return Node(line, NoText(kind_of(content), json.dumps(content)))
