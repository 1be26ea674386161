"""Make up a reply, and wrap it as each provider does."""

import json
import random
import time
import zlib
from typing import Any

from loopback.state import Call, Refusal, State, Stopped

_KINDS = [("accuracy", "mistranslation")] * 8 + [("terminology", "terminology_mismatch")] * 5
_KINDS += [("style", "awkward phrasing")] * 4 + [
    ("fluency", "grammar"),
    ("fluency", "punctuation"),
    ("accuracy", "addition"),
]
_WHY = "Simulated: the loopback provider made this up from a hash of the window, at about the length of a real one."
_CACHE_SECONDS, _MIN_CACHED = 300, 1024


def made_up(call: Call) -> dict[str, Any]:
    """The same for the same model and window, unless the call samples."""
    segment, sampled = call.tag("target_segment"), call.body.get("temperature", 0) > 0
    if call.tag("source_segment"):
        omission = {"error_span": "", "explanation": _WHY, "error_category": "accuracy", "error_type": "omission"}
        return {"errors": [omission | {"severity": "critical"}], "quality_score": 0}
    chance = random.Random(zlib.crc32(segment.encode()) + call.tries * sampled)
    errors = []
    for _ in range(chance.choice((0, 1, 1, 2, 3)) if segment else 0):
        start, (category, type) = chance.randrange(len(segment)), chance.choice(_KINDS)
        span, severity = (
            segment[start : start + 12].strip(),
            chance.choices(("minor", "major", "critical"), (65, 32, 3))[0],
        )
        # Models differ: each misses its own share of the errors.
        if zlib.crc32(f"{call.body['model']}{span}".encode()) % 10 < (5 if "gpt-5" in call.body["model"] else 9):
            errors.append(
                {
                    "error_span": span,
                    "explanation": _WHY,
                    "error_category": category,
                    "error_type": type,
                    "severity": severity,
                }
            )
    return {"errors": errors, "quality_score": 100 - 10 * len(errors)}


def prefix_of(call: Call, anthropic: bool) -> tuple[int, int]:
    """The cacheable prefix's identity and tokens. Anthropic caches only what is marked; OpenAI routes by key."""
    if anthropic:
        blocks = call.body["messages"][0]["content"]
        marked = max((index for index, block in enumerate(blocks) if "cache_control" in block), default=-1)
        text = "".join(block["text"] for block in blocks[: marked + 1])
    else:
        text = call.prompt[: call.prompt.rfind("</translation>") + 1]
    tokens = len(text.encode()) * 10 // 37
    identity = hash((call.body["model"], call.body.get("prompt_cache_key"), text))
    return identity, 0 if tokens < _MIN_CACHED else tokens if anthropic else tokens // 128 * 128


def complete(call: Call, state: State, anthropic: bool) -> dict[str, Any]:
    """Call this as the reply goes out. A prefix can be read only by calls that arrive after that."""
    answer = state.answer(call)
    answer = made_up(call) if answer is None else answer
    how = answer.how if isinstance(answer, Stopped) else "stop"
    text = answer.text if isinstance(answer, Stopped) else answer if isinstance(answer, str) else json.dumps(answer)
    (identity, size), now = prefix_of(call, anthropic), time.monotonic()
    written = state.prefixes.get(identity)
    hit = written is not None and written <= call.at < written + _CACHE_SECONDS
    if written is None or now - written > _CACHE_SECONDS:
        state.prefixes[identity] = now
    tokens, cached, output = min(call.tokens, state.truncate_at or call.tokens), size * hit, len(text) // 4
    state.figures.update(answered=1, prompt_tokens=tokens, cached_tokens=cached, output_tokens=output)
    state.times.append(now)
    if anthropic:
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": call.body["model"],
            "content": [{"type": "thinking", "thinking": "{}", "signature": "s"}, {"type": "text", "text": text}],
            "stop_reason": {"stop": "end_turn", "length": "max_tokens"}.get(how, "refusal"),
            "usage": {
                "input_tokens": tokens - size,
                "output_tokens": output,
                "cache_read_input_tokens": cached,
                "cache_creation_input_tokens": size - cached,
            },
        }
    message = {
        "role": "assistant",
        "content": text,
        "refusal": "I cannot help with that." if how == "refusal" else None,
    }
    reason = {"filter": "content_filter", "length": "length"}.get(how, "stop")
    usage = {"prompt_tokens": tokens, "completion_tokens": output, "total_tokens": tokens + output}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": call.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": usage | {"prompt_tokens_details": {"cached_tokens": cached}} if state.report_usage else None,
    }


def error_body(refusal: Refusal, anthropic: bool) -> dict[str, Any]:
    if anthropic:
        return {"type": "error", "error": {"type": refusal.code, "message": refusal.message}}
    return {"error": {"message": refusal.message, "type": refusal.code, "code": refusal.code, "param": None}}


def receive(body: dict[str, Any], headers: dict[str, str], state: State) -> Call:
    contents = (message["content"] for message in body["messages"])
    prompt = "".join(each if isinstance(each, str) else "".join(part["text"] for part in each) for each in contents)
    identity = hash((body["model"], prompt))
    call = Call(body, headers, prompt, time.monotonic(), state.tries[identity])
    state.tries[identity] += 1
    state.figures["calls"] += 1
    if state.keep_calls:
        state.calls.append(call)
    return call
