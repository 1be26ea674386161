"""Parse JSON Lines whose rows repeat a large object, without parsing it again for each row."""

import json
import re
from dataclasses import dataclass
from typing import Any

_PLAIN_KEY = r'[ \t]*"(?P<key>\w+)"[ \t]*:[ \t]*(?=\S)'
_FIRST_KEY = re.compile(r"\{" + _PLAIN_KEY)
_NEXT_KEY = re.compile(r"[ \t]*," + _PLAIN_KEY)


@dataclass(frozen=True, slots=True)
class _ParsedObject:
    text: str
    content: dict[str, Any]


class RepeatSharingDecoder(json.JSONDecoder):
    """Gives what the standard decoder gives, but rows share an inner object whose text is that of the row before."""

    def __init__(self) -> None:
        super().__init__()
        self._last_by_key: dict[str, _ParsedObject] = {}

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        fields = {}
        end = idx
        member = _FIRST_KEY.match(s, idx)
        while member:
            fields[member["key"]], end = self._value(member["key"], s, member.end())
            member = _NEXT_KEY.match(s, end)
        if fields and s.startswith("}", end):
            return fields, end + 1
        # Any other layout, and any fault, is left to the standard decoder.
        return super().raw_decode(s, idx)

    def _value(self, key: str, text: str, start: int) -> tuple[Any, int]:
        """The value that starts there, and its end."""
        last = self._last_by_key.get(key)
        if last and text.startswith(last.text, start):
            return last.content, start + len(last.text)
        content, end = super().raw_decode(text, start)
        if isinstance(content, dict):
            self._last_by_key[key] = _ParsedObject(text[start:end], content)
        return content, end
