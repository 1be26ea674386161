"""The GGUF file behind a model's name."""

import hashlib
import re
from pathlib import Path

from judge.problems import InputError

_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+(:[\w.-]+)?")
_HASHED_BYTES = 2**24


def weights_file(model: str) -> Path:
    """A Hugging Face name is downloaded."""
    if path := _own_file(model):
        return path
    try:
        from judge.providers.llama_cpp.hub import fetch
    except ImportError:
        raise InputError(f"local:{model} needs the local extra. In the checkout, run: pip install '.[local]'") from None
    return fetch(model)


def weights_identity(model: str) -> str:
    """The name, or for a file a hash of its size and both ends: reading gigabytes at each start is too slow."""
    path = _own_file(model)
    if path is None:
        return model
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(_HASHED_BYTES)
        file.seek(max(0, size - _HASHED_BYTES))
        tail = file.read()
    return f"{size}:{hashlib.sha256(head + tail).hexdigest()}"


def _own_file(model: str) -> Path | None:
    """None for a Hugging Face name."""
    path = Path(model).expanduser()
    if path.is_file():
        return path
    meant_as_file = model.endswith(".gguf") and ":" not in model
    if meant_as_file or not _HUB_NAME.fullmatch(model):
        raise InputError(f"local:{model}: no such GGUF file. A Hugging Face name looks like OWNER/NAME[:QUANTISATION].")
    return None
