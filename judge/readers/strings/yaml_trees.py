"""YAML as a tree, built from the parser's events so that nothing is constructed or expanded without a limit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from judge.problems import InputError
from judge.readers.files import line_at, read_text
from judge.readers.strings.entries import repeated_key
from judge.readers.strings.trees import MAX_DEPTH, Node, NoText, too_deep

_MAX_GROWTH = 10
"""Aliases may make a file this many times as long. People share a few blocks; a bomb multiplies at each level."""
_FREE_GROWTH = 100_000
"""Characters that aliases may add to a file however short it is."""

# YAML 1.2's core schema, in which `no`, `on` and `12:30` are text.
_NULL = re.compile(r"~|null|Null|NULL|")
_BOOLEAN = re.compile(r"true|True|TRUE|false|False|FALSE")
_NUMBER = re.compile(r"[-+]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]+)?")
_RUBY_SYMBOL = re.compile(r":[\w.]+")
_TEXT_TAGS = ("!", "tag:yaml.org,2002:str")
_MERGE_KEY = "<<"


def read_yaml(path: Path, encoding: str | None) -> Node:
    """An empty file is an empty mapping."""
    text = read_text(path, encoding)
    try:
        return _TreeBuilder(text, path).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}).") from None
    except yaml.reader.ReaderError as error:
        before = text.encode()[: error.position].decode(errors="ignore")
        raise InputError(f"{path}, line {line_at(before, len(before))}: not valid YAML ({error.reason}).") from None


@dataclass(frozen=True, slots=True)
class _Anchored:
    node: Node
    size: int


class _TreeBuilder:
    def __init__(self, text: str, path: Path) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, Loader=yaml.CSafeLoader)
        self._path = path
        self._anchors: dict[str, _Anchored] = {}
        self._size = 0
        self._max_size = _MAX_GROWTH * len(text) + _FREE_GROWTH

    def document(self) -> Node:
        roots = (self._node(event, depth=0) for event in self._events if isinstance(event, yaml.NodeEvent))
        filled = [root for root in roots if root.value != ""]
        if len(filled) > 1:
            raise self._refusal(filled[1].line, "a second YAML document. Give each a file of its own.")
        return filled[0] if filled else Node(1, {})

    def _node(self, event: yaml.Event, depth: int) -> Node:
        line = _line_of(event)
        if depth > MAX_DEPTH:
            raise too_deep(self._path, line)
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(str(event.anchor), line)
        size_before = self._size
        self._size += 1
        if isinstance(event, yaml.ScalarEvent):
            self._size += len(event.value)
            node = Node(line, _scalar(event))
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node(line, [self._node(item, depth + 1) for item in self._until_end()])
        else:
            node = Node(line, self._mapping(depth))
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            self._anchors[event.anchor] = _Anchored(node, self._size - size_before)
        return node

    def _until_end(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for key in self._until_end():
            line = _line_of(key)
            if not isinstance(key, yaml.ScalarEvent):
                raise self._refusal(line, "a key that is no text. Put it in quotes.")
            self._size += len(key.value)
            node = self._node(next(self._events), depth + 1)
            if key.value == _MERGE_KEY and not key.style:
                for block in node.value if isinstance(node.value, list) else [node]:
                    if not isinstance(block.value, dict):
                        raise self._refusal(line, f"<< merges mappings, and this is {block.kind}.")
                    for name, member in block.value.items():
                        merged.setdefault(name, member)
            elif key.value in own:
                raise repeated_key(key.value, self._path, line, own[key.value].line)
            else:
                own[key.value] = Node(line, node.value)
        return merged | own

    def _aliased(self, anchor: str, line: int) -> Node:
        if anchor not in self._anchors:
            raise self._refusal(line, f"the alias *{anchor:.80} names nothing that ends before it.")
        self._size += self._anchors[anchor].size
        if self._size > self._max_size:
            raise self._refusal(line, f"aliases make the file more than {_MAX_GROWTH} times as long. Use fewer.")
        return Node(line, self._anchors[anchor].node.value)

    def _refusal(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._path}, line {line}: {cause}")


def _line_of(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _scalar(event: yaml.ScalarEvent) -> str | NoText:
    if event.tag and event.tag not in _TEXT_TAGS:
        return NoText(f"a value tagged {event.tag:.80}", event.value)
    if event.style or event.tag:
        return event.value
    if _BOOLEAN.fullmatch(event.value):
        return NoText("true or false", event.value)
    if _NUMBER.fullmatch(event.value):
        return NoText("a number", event.value)
    if _RUBY_SYMBOL.fullmatch(event.value):
        return NoText("a symbol", event.value)
    return "" if _NULL.fullmatch(event.value) else event.value
