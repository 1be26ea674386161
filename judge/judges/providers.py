"""Open a judge's provider. An SDK is imported only when there is something to ask."""

import hashlib
import json

from judge.judges import local
from judge.judges.protocol import Provider, Task
from judge.judges.specs import Spec


def identity(spec: Spec, task: Task) -> str:
    """A hash of all but the prompt that decides a reply."""
    model = local.model_identity(spec.model) if spec.provider == "local" else spec.model
    parts = [spec.provider, spec.endpoint, model, spec.parameters, task.schema]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def check(spec: Spec) -> None:
    """Raise `InputError` for what would stop the judge before its first call."""
    if spec.provider == "local":
        local.server_program()
    spec.key()


async def connect(spec: Spec, task: Task) -> Provider:
    if spec.provider == "anthropic":
        from judge.judges.anthropic_messages import AnthropicMessages

        return AnthropicMessages(spec, task, spec.key())
    if spec.provider == "local":
        return await local.LocalServer.start(spec, task)
    from judge.judges.openai_chat import OpenAIChat

    return OpenAIChat(spec, task, spec.key())
