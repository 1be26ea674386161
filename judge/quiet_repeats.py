"""A function that is called in a training loop gives each notice once, not at every step."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Those whose notices are about the judge and the method, and so are the same at every call.
_LOGGERS = ("judge.engine.engine", "judge.judges.rules_judge", "judge.methods.prompter", "judge.methods.method_files")

_is_quiet = ContextVar("is_quiet", default=False)
_given: set[str] = set()


def _is_news(record: logging.LogRecord) -> bool:
    if not _is_quiet.get():
        return True
    message = record.getMessage()
    is_news = message not in _given
    _given.add(message)
    return is_news


@contextmanager
def each_notice_once() -> Iterator[None]:
    for name in _LOGGERS:
        logging.getLogger(name).addFilter(_is_news)
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)
