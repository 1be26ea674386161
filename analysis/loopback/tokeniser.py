"""The server's own count of tokens, which on purpose is not the product's estimate."""

import re
from functools import lru_cache

_BYTES_IN_TEN_TOKENS = 37
_CHARACTERS_A_REPLY_TOKEN = 4
# Longer than any one number or date in prose.
_TABLE = re.compile(r"[0-9][-0-9\s.,;:|%+/]{15,}")


def prompt_tokens(text: str) -> int:
    """Prose costs by its bytes, and a table of digits a token a character."""
    document, _, rest = text.rpartition("</translation>")
    in_tables = _table_characters(document) + _table_characters(rest)
    return (len(text.encode()) - in_tables) * 10 // _BYTES_IN_TEN_TOKENS + in_tables


# All windows of a document repeat it, and a benchmark's server must not be what is slow.
@lru_cache(maxsize=1024)
def _table_characters(text: str) -> int:
    return sum(map(len, _TABLE.findall(text)))


def reply_tokens(text: str) -> int:
    return len(text) // _CHARACTERS_A_REPLY_TOKEN


def start_of_reply(text: str, tokens: int) -> str:
    return text[: tokens * _CHARACTERS_A_REPLY_TOKEN]
