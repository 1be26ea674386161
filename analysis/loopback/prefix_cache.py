"""Which tokens of a prompt are read from the provider's cache, and which are written to it."""

import time
from dataclasses import dataclass

from loopback.state import CachedPrefix, Call, State

_LIFETIME_SECONDS = 300
_LEAST_TOKENS = 1024
# Automatic caching goes in blocks of this many tokens.
_BLOCK_TOKENS = 128


@dataclass(frozen=True, slots=True)
class CacheUse:
    read: int = 0
    written: int = 0
    """Only where writing has a price of its own."""


@dataclass(frozen=True, slots=True)
class _Cacheable:
    identity: int
    tokens: int


def readable_tokens(call: Call, state: State, anthropic: bool) -> int:
    prefix = _cacheable(call, _mark(call, anthropic))
    return prefix.tokens if _hits(state.prefixes.get(prefix.identity), call, state) else 0


def use_cache(call: Call, state: State, anthropic: bool) -> CacheUse:
    """Call this as the reply goes out. A prefix can be read only by calls that arrive after that."""
    mark = _mark(call, anthropic)
    prefix = _cacheable(call, mark)
    entry = state.prefixes.get(prefix.identity)
    now = time.monotonic()
    read = 0
    if entry is None or now - entry.used_at > _LIFETIME_SECONDS:
        state.prefixes[prefix.identity] = CachedPrefix(written_at=now, used_at=now)
    elif _hits(entry, call, state):
        read = prefix.tokens
        entry.used_at = now
        entry.reads.append(call.at)
    if mark is None:
        return CacheUse(read)
    only_the_marked = mark == "cache_control" or call.body.get("prompt_cache_options", {}).get("mode") == "explicit"
    cached_up_to = prefix.tokens if only_the_marked or call.tokens < _LEAST_TOKENS else call.tokens
    return CacheUse(read, cached_up_to - read)


def _mark(call: Call, anthropic: bool) -> str | None:
    return "cache_control" if anthropic else call.model.cache_mark


def _cacheable(call: Call, mark: str | None) -> _Cacheable:
    text = _marked_text(call, mark) if mark else call.prompt[: call.prompt.rfind("</translation>") + 1]
    tokens = call.tokens_of(text)
    if tokens < _LEAST_TOKENS:
        tokens = 0
    elif mark is None:
        tokens -= tokens % _BLOCK_TOKENS
    schema = call.body.get("response_format") or call.body.get("output_config")
    return _Cacheable(hash((call.body["model"], call.body.get("prompt_cache_key"), repr(schema), text)), tokens)


def _marked_text(call: Call, mark: str) -> str:
    content = call.body["messages"][0]["content"]
    blocks = [] if isinstance(content, str) else content
    last_marked = max((index for index, block in enumerate(blocks) if mark in block), default=-1)
    return "".join(block["text"] for block in blocks[: last_marked + 1])


def _hits(entry: CachedPrefix | None, call: Call, state: State) -> bool:
    if entry is None or not entry.written_at <= call.at < entry.used_at + _LIFETIME_SECONDS:
        return False
    return state.prefix_rpm is None or sum(call.at - at < 60 for at in entry.reads) < state.prefix_rpm
