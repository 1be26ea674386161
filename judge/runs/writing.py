"""Write files so that a crash or a full disk leaves the old one whole."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic_core import to_json

from judge.escaping import csv_text as csv_text
from judge.problems import InputError, StorageError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written ({error.strerror or error}). Free some space or give another --out."
        ) from None


def check_writable(folder: Path) -> None:
    with writing(folder):
        if folder.is_file():
            raise InputError(f"{folder} is a file, where a folder is needed. Give another --out.")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\0" * 65536)


def write_files(files: dict[Path, Iterable[bytes]]) -> None:
    """No file is replaced until all have been written."""
    partials = {path: path.with_name(f".{path.name}.{os.getpid()}.partial") for path in files}
    try:
        for path, chunks in files.items():
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with partials[path].open("wb") as file:
                    file.writelines(chunks)
        for path, partial in partials.items():
            with writing(path):
                partial.replace(path)
    finally:
        for partial in partials.values():
            with suppress(OSError):
                partial.unlink()


def write_file(path: Path, content: str | bytes) -> Path:
    write_files({path: [content.encode() if isinstance(content, str) else content]})
    return path


def json_line(row: object) -> bytes:
    """Readable UTF-8, except for the characters at which `str.splitlines` would break the line."""
    line = to_json(row)
    for character in "\x85\u2028\u2029":
        line = line.replace(character.encode(), b"\\u%04x" % ord(character))
    return line + b"\n"
