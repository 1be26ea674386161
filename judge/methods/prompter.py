"""A run's method, with the template and the brief that its flags give."""

import logging
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from judge.engine.requests import InvalidReply, ReplyFormat
from judge.methods.bundled import bundled_method
from judge.methods.checking import checked_errors, checked_quality_score, failure_reason
from judge.methods.method import Method, Reply
from judge.methods.mqm_method import MqmMethod
from judge.methods.templates import Template, escape_tags
from judge.mqm import Typology
from judge.problems import InputError
from judge.providers.calls import ReplySchema
from judge.readers import docx
from judge.readers.files import read_text
from judge.settings import Settings
from judge.signature import fingerprint

log = logging.getLogger(__name__)

_TYPICAL_REPLY_TOKENS = 200
# For a server that is held to a length: more errors than this in three sentences are a loop.
_MOST_ERRORS = 12
_LONGEST_ERROR_TOKENS = 400
_METHOD_PARTS: dict[str, Any] = {
    "name": str,
    "typology": Typology,
    "template": str,
    "schema": Mapping,
    "parse": Callable,
}


class Prompter:
    def __init__(self, method: Method | str, settings: Settings) -> None:
        self.method = bundled_method(method) if isinstance(method, str) else _checked_method(method)
        self.template = _template(self.method, settings)
        self.reply_format = ReplyFormat(_schema(self.method), _CheckedParser(self.method))
        self.gaps = settings.gaps and "source_segment" in self.template.variables
        if settings.gaps and not self.gaps:
            place = self.template.place
            log.warning("%s does not use source_segment, so there are no gap windows, as with --no-gaps.", place)
        self.instructions = ""
        self.instructions_name: str | None = None
        if settings.instructions:
            self._add_instructions(settings.instructions, settings.encoding)

    def _add_instructions(self, path: Path, encoding: str | None) -> None:
        text = docx.read_text(path) if path.suffix.lower() == ".docx" else read_text(path, encoding)
        text = text.strip()
        if not text:
            raise InputError(f"{path}: the instructions are empty.")
        if "instructions" not in self.template.variables:
            raise InputError(f"{self.template.place}: has no place for {path}. Add {{{{ instructions }}}}.")
        self.instructions = escape_tags(text)
        self.instructions_name = f"{path.name}#{fingerprint(text)}"


class _CheckedParser:
    """A method's `parse`, which raises nothing but `InvalidReply`: a fault in it fails a window, not the run."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._has_warned = False

    def __call__(self, text: str) -> Reply:
        try:
            return self._checked(self._method.parse(text))
        except InvalidReply:
            raise
        except Exception as error:
            reason = f"the method {self._method.name} could not parse the reply: {failure_reason(error)}"
            if not self._has_warned:
                self._has_warned = True
                log.warning("%s", reason, exc_info=error)
            raise InvalidReply(reason) from error

    def _checked(self, reply: Reply) -> Reply:
        # Our own parser has validated its errors already.
        if type(self._method) is MqmMethod:
            return reply
        if not isinstance(reply, Reply):
            raise TypeError(f"parse returns a judge.Reply, and this one returned {type(reply).__name__}")
        return Reply(checked_errors(reply.errors, self._method.typology), checked_quality_score(reply.quality_score))


def _checked_method(method: Method) -> Method:
    if isinstance(method, type):
        raise InputError(f"The method {method.__name__} is a class. Give an instance: {method.__name__}(...).")
    for part, kind in _METHOD_PARTS.items():
        if not isinstance(getattr(method, part, None), kind):
            raise InputError(
                f"{method!r:.60} is not a method, as it has no {part} that is a {kind.__name__}. "
                "Give a name or a judge.Method."
            )
    return method


def _template(method: Method, settings: Settings) -> Template:
    if settings.prompt:
        template = Template(read_text(settings.prompt, settings.encoding), settings.prompt)
    else:
        template = Template(method.template, f"The template of {method.name}")
    if "target_segment" not in template.variables:
        raise InputError(f"{template.place}: never shows the window. Add {{{{ target_segment }}}}.")
    return template


def _schema(method: Method) -> ReplySchema:
    json: dict[str, Any] = dict(method.schema)
    return ReplySchema(
        name="mqm",
        json=json,
        typical_tokens=_TYPICAL_REPLY_TOKENS,
        max_items=_MOST_ERRORS,
        item_tokens=_LONGEST_ERROR_TOKENS,
    )
