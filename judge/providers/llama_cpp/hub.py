"""A GGUF file for a Hugging Face name."""

import logging
import re
from pathlib import Path

import huggingface_hub

from judge.problems import InputError
from judge.providers.llama_cpp.gguf_conversion import convert

log = logging.getLogger(__name__)

_PREFERRED = ("q4_k_m", "q8_0", "f16", "")


def fetch(model: str) -> Path:
    """Download the repository's GGUF file, or convert its safetensors. Both are kept in the hub's own cache."""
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
