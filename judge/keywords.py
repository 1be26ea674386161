"""An unknown keyword is bad input, as an unknown flag is."""

import difflib
import functools
import inspect
from collections.abc import Callable, Coroutine
from typing import Any

from judge.blocking import Arguments, Value
from judge.problems import InputError


def refusing_unknown_keywords(
    function: Callable[Arguments, Coroutine[Any, Any, Value]],
) -> Callable[Arguments, Coroutine[Any, Any, Value]]:
    """Raises `InputError` in place of Python's `TypeError`. A keyword that is None counts as not given."""
    known = list(inspect.signature(function).parameters)

    @functools.wraps(function)
    async def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
        for name in [name for name in kwargs if name not in known]:
            if kwargs.pop(name) is not None:
                (closest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
                raise InputError(f"There is no setting {name}. The closest is {closest}.")
        return await function(*args, **kwargs)

    return checked
