"""Give a notice once, however many windows, calls or steps of a training loop bring it up."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_given: ContextVar[set[str]] = ContextVar("given")


@contextmanager
def each_notice_once(given: set[str]) -> Iterator[None]:
    """Within it, `given` holds the notices not to give again. Of nested ones, the outermost counts."""
    token = _given.set(_given.get(given))
    try:
        yield
    finally:
        _given.reset(token)


def warn_once(log: logging.Logger, notice: str, detail: str = "", error: BaseException | None = None) -> None:
    """A notice with another `detail` or `error` is still the same notice."""
    given = _given.get(set())
    if notice not in given:
        given.add(notice)
        log.warning("%s%s", notice, detail, exc_info=error)
