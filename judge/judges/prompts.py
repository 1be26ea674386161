"""Windows to requests."""

import json
import logging
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from judge import languages
from judge.documents import Span, Window
from judge.judges.protocol import Prefix, Request, estimate_tokens
from judge.judges.templates import Template, defuse, fingerprint
from judge.problems import InputError
from judge.readers import docx
from judge.readers.files import read_text
from judge.settings import Settings
from judge.windows.plan import Plan

log = logging.getLogger(__name__)

Excerpt = tuple[Span, Span]
_JSON = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_MARGIN = 1 / 8
"""The share of an excerpt, at each end, that only gives context to the windows between."""


class Prompter:
    """The template and the brief of one run."""

    def __init__(self, settings: Settings) -> None:
        path, brief = settings.prompt, settings.instructions
        self.template = Template.open(path, settings.encoding) if path else Template.bundled("mqm")
        if "target_segment" not in self.template.variables:
            raise InputError(f"{path}: the template never shows the window. Add {{{{ target_segment }}}}.")
        self.gaps = settings.gaps and "source_segment" in self.template.variables
        if settings.gaps and not self.gaps:
            log.warning("%s does not use source_segment, so there are no gap windows, as with --no-gaps.", path)
        self.instructions, self.instructions_name = "", "none"
        if brief:
            text = docx.read_text(brief) if brief.suffix.lower() == ".docx" else read_text(brief, settings.encoding)
            if not text.strip():
                raise InputError(f"{brief}: the instructions are empty.")
            if "instructions" not in self.template.variables:
                raise InputError(f"{path}: the template has no place for {brief}. Add {{{{ instructions }}}}.")
            self.instructions, self.instructions_name = (
                defuse(text.strip()),
                f"{brief.name}#{fingerprint(text.strip())}",
            )


class DocumentPrompts:
    """The requests of one document. Windows that see the same context share one `Prefix`."""

    def __init__(self, prompter: Prompter, plan: Plan) -> None:
        self._prompter, self._plan = prompter, plan
        self._excerpts: dict[int, Sequence[Excerpt]] = {}
        self._frames: dict[Excerpt, tuple[dict[str, object], Prefix]] = {}
        document = plan.document
        self._whole: Excerpt = ((0, len(document.source)), (0, len(document.translation)))
        self._tokens = self._size(self._whole)

    def request(self, window: Window, context: int, repeat: int = 0) -> Request:
        """`context` is the most tokens of source and translation to show. The window itself is always shown."""
        document, excerpt = self._plan.document, self._excerpt(window, context)
        values, prefix = self._frame(excerpt)
        terms = {term.source: term.describe() for term in window.terms}
        prompt = self._prompter.template.render(
            values
            | {
                "source_segment": defuse(document.source[slice(*window.source)].strip()) if window.gap else "",
                "target_segment": defuse(document.translation[slice(*window.target)].strip()),
                "terminology_dict": defuse(_JSON.encode(terms)),
            }
        )
        if not prompt.startswith(prefix.text):
            prefix = Prefix("")
        smaller = partial(self._smaller, window, context, repeat)
        return Request(prefix, prompt[len(prefix.text) :], repeat, smaller, None if excerpt == self._whole else excerpt)

    def _smaller(self, window: Window, context: int, repeat: int) -> Request | None:
        before, context = self._size(self._excerpt(window, context)), min(context, self._tokens)
        while (context := context // 2) >= 50:
            if self._size(self._excerpt(window, context)) < before:
                return self.request(window, context, repeat)
        return None

    def _size(self, excerpt: Excerpt) -> int:
        document = self._plan.document
        return estimate_tokens(document.source[slice(*excerpt[0])] + document.translation[slice(*excerpt[1])])

    def _excerpt(self, window: Window, context: int) -> Excerpt:
        if self._tokens <= context:
            return self._whole
        if context not in self._excerpts:
            self._excerpts[context] = self._blocks(context)
        return self._excerpts[context][window.index]

    def _blocks(self, context: int) -> list[Excerpt]:
        """Each window's excerpt: a fixed block of windows, with a margin of its neighbours."""
        windows = self._plan.windows
        ends = list(accumulate((self._size((window.source, window.target)) for window in windows), initial=0))
        excerpts: list[Excerpt] = []
        while (first := len(excerpts)) < len(windows):
            last = first + 1
            while last < len(windows) and ends[last + 1] - ends[first] <= context * (1 - 2 * _MARGIN):
                last += 1
            margin = (context - (ends[last] - ends[first])) / 2
            before, after = first, last
            while before and ends[first] - ends[before - 1] <= margin:
                before -= 1
            while after < len(windows) and ends[after + 1] - ends[last] <= margin:
                after += 1
            opening, closing = windows[before], windows[after - 1]
            excerpts += [((opening.source[0], closing.source[1]), (opening.target[0], closing.target[1]))] * (
                last - first
            )
        return excerpts

    def _frame(self, excerpt: Excerpt) -> tuple[dict[str, object], Prefix]:
        if excerpt not in self._frames:
            document, prompter = self._plan.document, self._prompter
            values: dict[str, object] = {
                "src_lang": languages.name(document.source_lang),
                "src": defuse(document.source[slice(*excerpt[0])]),
                "tgt_lang": languages.name(document.target_lang),
                "output_seq": defuse(document.translation[slice(*excerpt[1])]),
                "instructions": prompter.instructions,
                "gaps": prompter.gaps,
                "excerpt": excerpt != self._whole,
            }
            # The prefix is what two quite different windows have in common.
            one, other = (
                prompter.template.render(
                    values | {"source_segment": gap, "target_segment": text, "terminology_dict": text}
                )
                for gap, text in (("", "1"), ("2", "2"))
            )
            self._frames[excerpt] = (values, Prefix(one[: one.rfind("\n", 0, _common_length(one, other)) + 1]))
        return self._frames[excerpt]


def _common_length(one: str, other: str) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if one.startswith(other[low:middle], low) else (low, middle - 1)
    return low
