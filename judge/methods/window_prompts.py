"""Windows to requests."""

import json
import re
from dataclasses import dataclass
from itertools import takewhile

from judge import languages
from judge.documents import Link, Segment, Span, Window
from judge.engine.requests import Request
from judge.methods.error_labels import names_an_omission
from judge.methods.example_text import shown_examples
from judge.methods.excerpts import Excerpts, References
from judge.methods.grounding import has_words_in
from judge.methods.method import Reply
from judge.methods.mqm_method import EsaMethod, MqmMethod, is_poor, unfounded
from judge.methods.prompter import Prompter
from judge.mqm import MQM_TYPOLOGY
from judge.providers.calls import NO_PREFIX, Prefix, Prompt
from judge.segments import segments_in
from judge.windows.plan import Plan

_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_LEAST_CONTEXT_TOKENS = 50
_EXAMPLES_SHARE = 0.3
"""A window's examples may have this share of the tokens that the document may have."""
_ORGANISERS_NAMES = {"zh-Hant-HK": "Traditional Chinese (Hong Kong)"}
_PLACEHOLDER = re.compile(r"\{[^{}\n]{0,40}\}|%[\d$.(]*[a-zA-Z@]")
_TEXT_NAMES = {
    "src": "source document",
    "output_seq": "translated document",
    "reference": "reference",
    "window_source": "source of the window",
    "target_segment": "translation in the window",
    "terminology_dict": "glossary entries",
    "segment_texts": "segments",
    **dict.fromkeys(("src_lang", "src_locale"), "source language"),
    **dict.fromkeys(("tgt_lang", "tgt_locale"), "target language"),
}
_OFTEN_EMPTY = ("source_segment", "segments", "segment_texts", "examples")
_WINDOW_VARIABLES = (*_OFTEN_EMPTY, "window_source", "window_reference", "target_segment", "terminology_dict")


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class WindowRequest(Request):
    """`context` is the most tokens of source and translation that it was allowed to show."""

    prompts: "DocumentPrompts"
    window: Window
    context: int

    @property
    def excerpt(self) -> Link | None:
        """What it shows, unless that is the whole document."""
        shown = self.prompts.excerpts.around(self.window, self.context)
        if not self.prompts.shows_context:
            shown = Link(self.window.source, self.window.target)
        return None if shown == self.prompts.excerpts.whole else shown

    def check(self, value: Reply) -> None:
        self.prompts.check(value, self.window)

    def smaller(self) -> "WindowRequest | None":
        if not self.prompts.shows_context:
            return None
        excerpts = self.prompts.excerpts
        shown = excerpts.tokens(excerpts.around(self.window, self.context))
        examples = self.prompts.examples(self.window, self.context)
        context = (self.context if examples else min(self.context, excerpts.whole_tokens)) // 2
        while context >= _LEAST_CONTEXT_TOKENS:
            has_fewer_examples = len(self.prompts.examples(self.window, context)) < len(examples)
            if has_fewer_examples or excerpts.tokens(excerpts.around(self.window, context)) < shown:
                return self.prompts.request(self.window, context, self.repeat, self.rank)
            context //= 2
        return None


class DocumentPrompts:
    """The requests of one document. Windows that see the same excerpt share one `Prefix`."""

    def __init__(self, prompter: Prompter, plan: Plan) -> None:
        self.excerpts = Excerpts(plan.document, plan.windows)
        self.shows_context = prompter.shows_context
        self._references = References(plan.document, prompter.settings.lemmatizer)
        self._prompter = prompter
        self._escaped = prompter.template.escaped
        self._document = plan.document
        self._examples = prompter.examples and prompter.examples.of(plan)
        self._contents = _contents(plan, bool(self._examples))
        self._frames: dict[Link, tuple[dict[str, object], Prefix]] = {}
        """What the windows of each excerpt have in common: the template's values, and the start of the prompt."""

    def request(self, window: Window, context: int, repeat: int = 0, rank: int = 0) -> WindowRequest:
        excerpt = self.excerpts.around(window, context)
        if excerpt not in self._frames:
            self._frames[excerpt] = self._frame(excerpt)
        values, shared = self._frames[excerpt]
        text = self._prompter.template.render(values | self._window_values(window, context))
        prefix = shared if text.startswith(shared.text) else NO_PREFIX
        prompt = Prompt(prefix, text[len(prefix.text) :])
        return WindowRequest(prompt, repeat, rank, prompts=self, window=window, context=context)

    def specimen(self) -> str:
        """This document's prompt, with a name in braces in the place of each text."""
        unused = {"source_segment"} | {name for name in ("segments", "examples") if not self._contents[name]}
        unused |= {"segment_texts"} if "segments" in unused else set()
        names = {
            name: "" if name in unused else f"{{{_TEXT_NAMES.get(name, name)}}}"
            for name in _TEXT_NAMES.keys() | _WINDOW_VARIABLES
        }
        values, _ = self._frame(self.excerpts.whole)
        return self._prompter.template.render(values | names)

    def check(self, reply: Reply, window: Window) -> None:
        """A poor score needs an omission, or an error that is found in the text. A user's own parser knows best.

        So does a reply that has no score, and quotes no word.
        """
        method = self._prompter.method
        quotes_words = any(each.span[:1].isalnum() for each in reply.errors)
        is_blank = reply.quality_score is None and reply.errors and not quotes_words
        if not isinstance(method, MqmMethod) or not (is_poor(reply) or is_blank):
            return
        # Without types, any item that has no span looks like an omission.
        _, translation = self._document.texts_of(window)
        tells_omissions = not isinstance(method, EsaMethod) or not translation.strip()
        has_omission = tells_omissions and any(names_an_omission(error.type) for error in reply.errors)
        if not has_omission and not has_words_in(reply.errors, self._document, window):
            raise unfounded(reply)

    def examples(self, window: Window, context: int) -> str:
        examples = self._examples.get(window.index) if self._examples else None
        if not examples:
            return ""
        return shown_examples(examples, self._prompter.method.typology, context * _EXAMPLES_SHARE)

    def _window_values(self, window: Window, context: int) -> dict[str, object]:
        source = self._escaped(self._document.source[slice(*window.source)].strip())
        terms = {term.source: term.describe() for term in window.terms}
        return {
            "source_segment": source if window.gap else "",
            "window_source": source,
            "segments": self._segments("segments", window),
            "segment_texts": self._segments("segment_texts", window),
            "examples": self.examples(window, context),
            "window_reference": self._reference("window_reference", window.source),
            "target_segment": self._escaped(self._document.translation[slice(*window.target)].strip()),
            "terminology_dict": self._escaped(_JSON.encode(terms)),
        }

    def _segments(self, variable: str, window: Window) -> str:
        """A line of JSON for each. Without its facts, a window's only segment would add nothing."""
        segments = segments_in(self._document, window) if self._prompter.template.uses(variable) else ()
        with_facts = variable == "segments"
        lines = []
        for segment in segments if with_facts or len(segments) > 1 else ():
            source, translation = self._document.texts_of(segment)
            facts = facts_of(segment) if with_facts else {}
            lines.append(_JSON.encode({"id": segment.id, "source": source, "translation": translation, **facts}))
        return self._escaped("\n".join(lines))

    def _reference(self, variable: str, source: Span) -> str:
        """Aligning a reference takes time, so it is done only for a template that shows it."""
        return self._escaped(self._references.of(source).strip()) if self._prompter.template.uses(variable) else ""

    def _frame(self, excerpt: Link) -> tuple[dict[str, object], Prefix]:
        document, prompter = self._document, self._prompter
        tags = (document.source_lang, document.target_lang)
        locales = [_ORGANISERS_NAMES.get(tag) or languages.name(tag) for tag in document.locales or tags]
        names = locales if prompter.settings.as_wmt25 else list(map(languages.name, tags))
        values: dict[str, object] = {
            "src_lang": names[0],
            "src_locale": locales[0],
            "src": self._escaped(document.source[slice(*excerpt.source)]),
            "tgt_lang": names[1],
            "tgt_locale": locales[1],
            "output_seq": self._escaped(document.translation[slice(*excerpt.target)]),
            "reference": self._reference("reference", excerpt.source),
            "instructions": prompter.instructions,
            "typology": prompter.method.typology.types,
            "own_typology": prompter.method.typology != MQM_TYPOLOGY,
            "suggestions": getattr(prompter.method, "suggestions", False),
            "gaps": prompter.gaps,
            "excerpt": excerpt != self.excerpts.whole,
            "has": self._contents,
        }
        # The prefix is the whole lines that two quite different windows have in common.
        one = prompter.template.render(values | dict.fromkeys(_WINDOW_VARIABLES, "1") | dict.fromkeys(_OFTEN_EMPTY, ""))
        two = prompter.template.render(values | dict.fromkeys(_WINDOW_VARIABLES, "2"))
        shared = takewhile(
            lambda lines: lines[0] == lines[1], zip(one.split("\n")[:-1], two.split("\n")[:-1], strict=False)
        )
        return values, Prefix("".join(f"{line}\n" for line, _ in shared))


def _contents(plan: Plan, has_examples: bool) -> dict[str, bool]:
    """What a prompt may need a rule for. These are of the whole document, so that its prompts start alike."""
    # Windows that show all of the document's terms share one tuple.
    terms = [term for each in {id(window.terms): window.terms for window in plan.windows}.values() for term in each]
    return {
        "terms": bool(terms),
        "term_rules": any(term.forbidden or term.deprecated or term.keep or term.note for term in terms),
        "placeholders": _PLACEHOLDER.search(plan.document.source) is not None,
        "segments": len(plan.document.segments) > len(plan.windows),
        "examples": has_examples,
    }


def facts_of(segment: Segment) -> dict[str, object]:
    """Only those that it has. Where one side has tags, that the other has none is a fact too."""
    facts: dict[str, object] = {
        "key": segment.key,
        "note": segment.note,
        "max_length": segment.max_length,
        "plural_form": segment.plural and segment.plural.form,
    }
    facts = {name: value for name, value in facts.items() if value}
    if segment.source_tags or segment.target_tags:
        facts |= {"source_tags": segment.source_tags, "translation_tags": segment.target_tags}
    return facts
