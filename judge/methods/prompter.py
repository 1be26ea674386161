"""A run's method, with the template and the brief that its flags give."""

import logging
from pathlib import Path
from typing import Any

from judge.engine.requests import ReplyFormat
from judge.methods.bundled import bundled_method
from judge.methods.method import Method
from judge.methods.templates import Template, escape_tags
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


class Prompter:
    def __init__(self, method: Method | str, settings: Settings) -> None:
        self.method = bundled_method(method) if isinstance(method, str) else method
        self.template = _template(self.method, settings)
        self.reply_format = ReplyFormat(_schema(self.method), self.method.parse)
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
