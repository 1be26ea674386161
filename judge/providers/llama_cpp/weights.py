"""The GGUF file behind a model's name."""

import hashlib
import logging
import re
from pathlib import Path

from judge.problems import InputError

log = logging.getLogger(__name__)

_PREFERRED = ("q4_k_m", "q8_0", "f16", "")
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+(:[\w.-]+)?")
_HASHED_BYTES = 2**24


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


def weights_file(model: str) -> Path:
    """For a Hugging Face name, its GGUF file or its converted safetensors. Both are kept in the hub's own cache."""
    if path := _own_file(model):
        return path
    try:
        import huggingface_hub

        from judge.providers.llama_cpp.gguf_conversion import convert
    except ImportError:
        raise InputError(f"local:{model} needs the local extra. In the checkout, run: pip install '.[local]'") from None
    repository, _, wanted = model.partition(":")
    store = huggingface_hub.cached_assets_path(library_name="judge", namespace=repository)
    # The choice is noted, so that a later run needs no network.
    note = Path(store) / f"{re.sub(r'[^A-Za-z0-9_]', '-', wanted) or 'default'}.path"
    if note.is_file() and (known := Path(note.read_text(encoding="utf-8"))).is_file():
        return known
    log.info("local:%s: downloading.", model)
    try:
        names = sorted(huggingface_hub.list_repo_files(repository))
        offered = [name for name in names if name.endswith(".gguf") and "mmproj" not in name]
        if offered or wanted:
            chosen = _choose(offered, wanted, model)
            parts = re.sub(r"-\d{5}-of-", "-*-of-", chosen)
            path = Path(huggingface_hub.snapshot_download(repository, allow_patterns=[parts])) / chosen
        else:
            folder = Path(huggingface_hub.snapshot_download(repository, allow_patterns=["*.json", "*.jinja"]))
            path = Path(store) / f"{folder.name}.gguf"
            convert(
                folder, path, lambda: huggingface_hub.snapshot_download(repository, allow_patterns=["*.safetensors"])
            )
    except InputError as error:
        raise InputError(f"{repository}: {error}") from None
    except Exception as error:
        # The hub's client raises its HTTP library's errors, which differ between its versions.
        cause = (str(error).strip() or type(error).__name__).split("\n")[0]
        raise InputError(
            f"cannot get {repository} from Hugging Face ({cause}). Check the name, or give a GGUF file."
        ) from None
    note.write_text(str(path), encoding="utf-8")
    return path


def _choose(offered: list[str], wanted: str, model: str) -> str:
    for part in (wanted.lower(),) if wanted else _PREFERRED:
        for name in offered:
            if part in name.lower():
                return name
    raise InputError(f"no GGUF file matches {model} (found: {', '.join(offered) or 'none'}).")
