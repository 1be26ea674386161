"""A run's method, with the template and the brief that its flags give."""

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from judge.documents import Document
from judge.engine.requests import InvalidReply, ReplyFormat
from judge.methods.bundled import bundled_method
from judge.methods.examples import Examples
from judge.methods.method import Method, MethodSettings, Reply
from judge.methods.method_files import read_method
from judge.methods.mqm_method import EsaMethod, MqmMethod
from judge.methods.templates import Template
from judge.methods.user_errors import checked_errors, checked_quality_score, failure_reason
from judge.mqm import Typology
from judge.problems import InputError
from judge.providers.calls import ReplySchema
from judge.quiet_repeats import warn_once
from judge.readers.files import read_text
from judge.readers.prose.plain_text import prose_text
from judge.settings import PathName, Settings
from judge.signature import fingerprint

log = logging.getLogger(__name__)

_TYPICAL_REPLY_TOKENS = 200
# One sentence has a third of the errors of three, and the same JSON around them.
_TYPICAL_REPLY_TOKENS_FOR_ONE = 80
# For a server that is held to a length: more errors than this in three sentences are a loop.
_MOST_ERRORS = 12
_LONGEST_ERROR_TOKENS = 400
_PARTS: dict[str, Any] = {"name": str, "typology": Typology, "template": str, "schema": Mapping, "parse": Callable}


class Prompter:
    """`settings` are the given ones, with the method's where none is given."""

    def __init__(self, method: Method | PathName, settings: Settings) -> None:
        self.method = _chosen(method)
        own: MethodSettings = getattr(self.method, "settings", MethodSettings())
        self.result = own.result
        settings = _with_defaults(settings, own)
        self.template = _template(self.method, settings)
        if isinstance(self.method, MqmMethod):
            # The reply's fields follow the template.
            self.method = replace(self.method, template=self.template.text)
        self.reply_format = ReplyFormat(_schema(self.method, settings.window), partial(_checked_reply, self.method))
        self.gaps = settings.gaps and self.template.uses("source_segment", "window_source")
        if settings.gaps and not self.gaps:
            consequence = "so there are no gap windows, as with --no-gaps"
            warn_once(log, f"{self.template.place} does not use source_segment, {consequence}.")
        self.settings = replace(settings, gaps=self.gaps)
        self.shows_context = self.template.uses("src", "output_seq", "reference")
        self.shows_reference = self.template.uses("reference", "window_reference")
        self.examples: Examples | None = None
        self.instructions = ""
        self.instructions_name: str | None = None
        if settings.instructions:
            self._add_instructions(settings.instructions, settings.encoding)

    def reference_fingerprint(self, documents: Sequence[Document]) -> str | None:
        """None unless the prompt shows references."""
        if not self.shows_reference:
            return None
        references = sorted({document.reference for document in documents if document.reference is not None})
        return fingerprint(ascii(references)) if references else "none"

    def check_references(self, documents: Sequence[Document]) -> None:
        lacking = sum(document.reference is None for document in documents) if self.shows_reference else 0
        if lacking:
            detail = f", which {lacking:,} of {len(documents):,} documents lack. Give --reference."
            warn_once(log, f"{self.template.place} shows the reference", detail)

    def show_examples(self, examples: Examples) -> None:
        if not self.template.uses("examples"):
            advice = "Use the method fsp, esa or lqa, or add {{ examples }} to your own prompt."
            raise InputError(f"{self.template.place}: has no place for --examples. {advice}")
        self.examples = examples

    def _add_instructions(self, path: Path, encoding: str | None) -> None:
        text = prose_text(path, encoding).strip()
        if not text:
            raise InputError(f"{path}: the instructions are empty.")
        if "instructions" not in self.template.variables:
            raise InputError(f"{self.template.place}: has no place for {path}. Add {{{{ instructions }}}}.")
        self.instructions = self.template.escaped(text)
        self.instructions_name = f"{path.name}#{fingerprint(text)}"


def _checked_reply(method: Method, text: str) -> Reply:
    """A method's `parse`, which raises nothing but `InvalidReply`: a fault in it fails a window, not the run."""
    try:
        reply = method.parse(text)
        # Our own parser has validated its errors already.
        if type(method) in (MqmMethod, EsaMethod):
            return reply
        if not isinstance(reply, Reply):
            raise TypeError(f"parse returns a judge.Reply, and this one returned {type(reply).__name__}")
        return Reply(checked_errors(reply.errors, method.typology), checked_quality_score(reply.quality_score))
    except InvalidReply:
        raise
    except Exception as error:
        notice = f"the method {method.name} could not parse the reply: "
        warn_once(log, notice, failure_reason(error), error)
        raise InvalidReply(notice + failure_reason(error)) from error


def _chosen(method: Method | PathName) -> Method:
    if isinstance(method, os.PathLike) or (isinstance(method, str) and method.lower().endswith(".toml")):
        return read_method(Path(method))
    if isinstance(method, str):
        return bundled_method(method)
    if isinstance(method, type):
        raise InputError(f"The method {method.__name__} is a class. Give an instance: {method.__name__}(...).")
    for part, kind in _PARTS.items():
        if not isinstance(getattr(method, part, None), kind):
            raise InputError(
                f"{method!r:.60} is not a method, as it has no {part} that is a {kind.__name__}. "
                "Give a name or a judge.Method."
            )
    return method


def _with_defaults(settings: Settings, own: MethodSettings) -> Settings:
    names = ("window", "cuts", "gaps", "terms", "document_terms", "delivery", "as_wmt25")
    defaults = {name: getattr(own, name) for name in names}
    if settings.document_terms:
        defaults["terms"] = True
    if not settings.terms or defaults["terms"] is False:
        defaults["document_terms"] = False
    return Settings.of(**defaults | settings.as_given(), method_context=own.context)


def _template(method: Method, settings: Settings) -> Template:
    if settings.prompt:
        template = Template(read_text(settings.prompt, settings.encoding), settings.prompt)
    else:
        template = Template(method.template, f"The template of {method.name}")
    if "target_segment" not in template.variables:
        raise InputError(f"{template.place}: never shows the window. Add {{{{ target_segment }}}}.")
    if template.always_shows("source_segment"):
        warn_once(
            log,
            f"{template.place} shows source_segment in every prompt, but only a gap has one: it is empty for all other "
            "windows. For the window's source, use window_source.",
        )
    return template


def _schema(method: Method, window: int) -> ReplySchema:
    return ReplySchema(
        name="mqm",
        json=dict(method.schema),
        typical_tokens=_TYPICAL_REPLY_TOKENS if window > 1 else _TYPICAL_REPLY_TOKENS_FOR_ONE,
        max_items=_MOST_ERRORS,
        item_tokens=_LONGEST_ERROR_TOKENS,
    )
