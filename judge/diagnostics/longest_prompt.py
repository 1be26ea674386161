"""Find the longest prompt that a server reads whole, up to what `--context` needs."""

from dataclasses import dataclass, replace

from judge.engine.cut_prompts import TEST_OUTPUT_TOKENS, CutDetector, Reading
from judge.engine.direct import Caller
from judge.engine.work import Stopped
from judge.methods.prompter import Prompter
from judge.methods.window_prompts import DocumentPrompts
from judge.providers.calls import Answer, Call, RejectionKind
from judge.providers.tokens import estimate_tokens
from judge.windows.plan import Plan

# Each step halves the doubt, so these leave a sixteenth of the context.
_MOST_STEPS = 4


@dataclass(slots=True)
class LongestPrompt:
    """`tokens` is by the server's count if it has one, and None if no prompt was shown to be read whole."""

    tokens: int | None = None
    covers_context: bool | None = None
    """None if the test could not be finished."""
    fitting_context: int | None = None
    """The `--context` that gives a prompt of that length."""


async def find_longest_prompt(caller: Caller, prompter: Prompter, planned: Plan) -> LongestPrompt:
    """The prompts show the plan's document several times over."""
    example, window, context = planned.document, planned.windows[0], caller.work.model.context
    example_tokens = estimate_tokens(example.source + example.translation)
    most = max(1, context // example_tokens)
    found, detector = LongestPrompt(), CutDetector()
    fitting, too_many, times = 0, most + 1, most
    for _ in range(1 + _MOST_STEPS):
        document = replace(example, source=example.source * times, translation=example.translation * times)
        prompts = DocumentPrompts(prompter, Plan(document, (window,), (), ()))
        request = prompts.request(window, 2 * context + example_tokens)
        call = Call(request.prompt, prompter.reply_format.schema, TEST_OUTPUT_TOKENS, cache_prefix=True)
        try:
            reading, tokens = await _read(call, caller, detector)
        except Stopped:
            break
        if reading is Reading.UNKNOWN:
            break
        if reading is Reading.WHOLE:
            fitting, found.tokens, found.fitting_context = times, tokens, times * example_tokens
        else:
            too_many = times
        found.covers_context = fitting == most
        times = (fitting + too_many) // 2
        if times == fitting:
            break
    return found


async def _read(call: Call, caller: Caller, detector: CutDetector) -> tuple[Reading, int]:
    outcome = await caller.ask(call)
    if not isinstance(outcome, Answer):
        is_too_long = outcome.kind in (RejectionKind.TOO_LONG, RejectionKind.OUTPUT_TOO_LARGE)
        return Reading.CUT if is_too_long else Reading.UNKNOWN, 0
    if outcome.usage and detector.counts_tokens:
        count = outcome.usage.prompt
        reading = await detector.test(call, count, caller.ask)
        if detector.counts_tokens:
            return reading, count
    with_room = replace(call, max_output_tokens=caller.work.model.first_output_limit(call.schema))
    return await detector.test_with_words(with_room, caller.ask), call.prompt.tokens
