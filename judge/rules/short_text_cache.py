"""A cache that does not keep huge texts, or what was found in them, alive."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

TextFunction = TypeVar("TextFunction", bound=Callable[..., Any])


def cached_if_short(entries: int, max_length: int) -> Callable[[TextFunction], TextFunction]:
    """`lru_cache` for a function of a text and other positional arguments. Longer texts pass it by."""

    def decorate(function: TextFunction) -> TextFunction:
        cached = lru_cache(entries)(function)

        @wraps(function)
        def call(text: str, *others: Any) -> Any:
            return cached(text, *others) if len(text) <= max_length else function(text, *others)

        return cast(TextFunction, call)

    return decorate
