"""Convert a plain Llama model's safetensors to GGUF.

llama.cpp's own converter knows many more architectures, but it needs PyTorch and is in none of its packages.
"""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from judge.problems import InputError

# The tokeniser's splitting steps, and llama.cpp's name for them.
_SPLITTERS = {("Digits", "ByteLevel"): "smollm", ("ByteLevel",): "gpt-2"}


def convert(folder: Path, path: Path, download_weights: Callable[[], object]) -> None:
    """The weights are downloaded into `folder` only once its settings show that they can be converted."""
    config, tokenizer, extras = (_json(folder / f"{name}.json") for name in ("config", "tokenizer", "tokenizer_config"))
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(step.get("type") for step in splitter.get("pretokenizers", [splitter]))
    if config.get("model_type") != "llama" or config.get("rope_scaling") or steps not in _SPLITTERS:
        raise InputError(
            "it has no GGUF file, and only plain Llama models such as SmolLM2 are converted here. "
            "Name a GGUF build of it, or convert it with llama.cpp's convert_hf_to_gguf.py."
        )
    download_weights()
    partial = path.with_suffix(f".{os.getpid()}.partial")
    writer = gguf.GGUFWriter(partial, "llama", use_temp_file=True)
    heads = {"q_proj": config["num_attention_heads"]}
    heads["k_proj"] = config.get("num_key_value_heads", heads["q_proj"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(float(config.get("rope_theta", 10_000)))
    _add_vocabulary(writer, config, tokenizer, _SPLITTERS[steps])
    template = folder / "chat_template.jinja"
    if chat := extras.get("chat_template") or (template.is_file() and template.read_text(encoding="utf-8")):
        writer.add_chat_template(chat)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, values in _tensors(folder):
        if count := heads.get(name.split(".")[-2]):
            # Rotary pairs are half a head apart in these files, and neighbours in llama.cpp.
            values = values.reshape(count, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)
        if ours := names.get_name(name, try_suffixes=(".weight", ".bias")):
            writer.add_tensor(ours, values.astype(np.float16 if values.ndim == 2 else np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(path)


def _json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else {}


def _add_vocabulary(writer: Any, config: Any, tokenizer: Any, splitter: str) -> None:
    added = tokenizer.get("added_tokens", [])
    tokens = {id: text for text, id in tokenizer["model"]["vocab"].items()} | {t["id"]: t["content"] for t in added}
    special = {token["id"] for token in added if token["special"]}
    ids = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list([tokens.get(id, f"[PAD{id}]") for id in ids])
    writer.add_token_types([gguf.TokenType.CONTROL if id in special else gguf.TokenType.NORMAL for id in ids])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(int(np.ravel(config["eos_token_id"])[-1]))
    writer.add_add_bos_token(False)


def _tensors(folder: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    # The safetensors library cannot give bfloat16 to numpy. The format is a length, a JSON header and the bytes.
    for path in sorted(folder.glob("*.safetensors")):
        data = np.memmap(path, dtype=np.uint8, mode="r")
        start = 8 + int(data[:8].view("<u8")[0])
        for name, entry in json.loads(data[8:start].tobytes()).items():
            if name != "__metadata__":
                raw = np.asarray(data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]])
                if entry["dtype"] == "BF16":
                    values = (raw.view("<u2").astype(np.uint32) << 16).view(np.float32)
                else:
                    values = raw.view({"F16": "<f2", "F32": "<f4"}[entry["dtype"]])
                yield name, values.reshape(entry["shape"])
