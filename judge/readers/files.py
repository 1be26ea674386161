"""Find the files below a path, and read one within the size limit: as bytes, or as text. Nothing is guessed."""

import codecs
import io
import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import webencodings

from judge.problems import InputError

MAX_FILE_BYTES = 256 * 2**20
"""Every input is held in memory, several times over once it is parsed."""

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
# Hidden files, and Office's lock files.
_IGNORED_PREFIXES = (".", "~$")
# UTF-16 and ISO-2022-JP can be valid UTF-8 as well.
_SIGNS_OF_NO_TEXT = {"\0": "a NUL", "\x1b$": "an escape of ISO 2022"}
_DOS_END_OF_FILE = "\x1a"
_WORD_JOINERS = re.compile(r"[_\-.:*]")

Key = TypeVar("Key")
Declaration = Callable[[bytes], str | None]
"""Asks a format's parser which encoding the bytes declare."""


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files in order, without those that systems and editors leave."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if not path.is_dir():
        return [path]
    files = []
    for entry in sorted(path.iterdir()):
        if entry.name.startswith(_IGNORED_PREFIXES) or entry.name.lower() in _SYSTEM_FILES:
            continue
        links_back = entry.is_symlink() and path.resolve().is_relative_to(entry.resolve())
        if not links_back and not _is_run_folder(entry):
            files += files_in(entry)
    return files


def _is_run_folder(path: Path) -> bool:
    """One that lies among the input is output, as are the earlier runs that it keeps."""
    return (path / "run.json").is_file() and (path / "windows.jsonl").is_file()


def folder_of(path: Path) -> Path:
    """The folder itself, or the one that holds the file."""
    return path if path.is_dir() else path.parent


def absolute(path: Path) -> Path:
    """Links are not followed, as a link's own name may be a locale's or a system's."""
    return Path(os.path.normpath(path.absolute()))


def relative_path(file: Path) -> str:
    """From the working directory, as logs and code review tools name a file. On another drive, its whole path."""
    same_drive = file.absolute().drive == Path.cwd().drive
    return Path(os.path.relpath(file) if same_drive else file).as_posix()


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            if size <= MAX_FILE_BYTES:
                # A pipe has no size.
                data = file.read(size or MAX_FILE_BYTES + 1)
                size = len(data)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Split the file.")
    return data


def zip_members(path: Path, pattern: str) -> dict[str, bytes]:
    """The contents of the members whose names match the pattern."""
    contents = {}
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            _check_unpacked(sum(member.file_size for member in archive.infolist()), path)
            for member in archive.infolist():
                if re.fullmatch(pattern, member.filename):
                    # A bounded read: the stated size can lie, and then the checksum fails.
                    contents[member.filename] = archive.open(member).read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{path}: damaged, encrypted or in an older format ({error}). Save it again.") from None
    return contents


def tar_member(path: Path, pattern: str) -> bytes:
    """The content of the first file in a .tar.gz archive whose name fits the glob."""
    try:
        with tarfile.open(fileobj=io.BytesIO(read_bytes(path)), mode="r:gz") as archive:
            for member in archive:
                _check_unpacked(member.offset_data + member.size, path)
                if member.isfile() and Path(member.name).match(pattern) and (file := archive.extractfile(member)):
                    return file.read()
    except (tarfile.TarError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a readable .tar.gz archive ({error}).") from None
    raise InputError(f"{path}: the archive holds no {Path(pattern).suffix} file.")


def _check_unpacked(size: int, path: Path) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{path}: unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MB. Split it.")


def read_text(path: Path, encoding: str | None = None, declared: Declaration | None = None) -> str:
    return decode(read_bytes(path), path, encoding, declared)


def decode(data: bytes, place: object, encoding: str | None = None, declared: Declaration | None = None) -> str:
    """Text with `\\n` line ends."""
    text, _ = text_and_encoding(data, place, encoding, declared)
    # Files that were joined keep a byte-order mark at the start of each part.
    text = text.lstrip("\ufeff").replace("\n\ufeff", "\n").removesuffix(_DOS_END_OF_FILE)
    if "\r" not in text:
        return text
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    # A lone carriage return ends a line only in a file that has no other line end.
    return text if "\n" in text else text.replace("\r", "\n")


def text_and_encoding(
    data: bytes, place: object, encoding: str | None, declared: Declaration | None
) -> tuple[str, str]:
    """A byte-order mark decides, then valid UTF-8, then `encoding` or else the declared one."""

    def names() -> Iterator[str]:
        yield "utf-8"
        # Only now, as editors leave a wrong declaration behind when they convert a file.
        yield encoding or (declared and declared(data)) or "utf-8"

    for name in names():
        fallback = _encoding_named(name, place)
        try:
            if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
                # The web's standard has no UTF-32.
                return data.decode("utf-32"), "utf-32"
            text, used = webencodings.decode(data, fallback, "strict")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            cause = f"not valid {error.encoding if error.encoding.startswith('utf') else name}"
            continue
        sign = next((each for each in _SIGNS_OF_NO_TEXT if each in text), None)
        if sign is None:
            return text, name if used is fallback else used.name
        line, cause = line_at(text, text.index(sign)), f"holds {_SIGNS_OF_NO_TEXT[sign]}, so it is not text"
    raise InputError(
        f"{place}, line {line}: {cause}. "
        "Save it as UTF-8, or name its encoding: --encoding cp1252, big5, gb18030, utf-16le or another."
    )


def _encoding_named(name: str, place: object) -> webencodings.Encoding:
    """The web's meaning of a name includes what Windows and Hong Kong add. Python knows further names."""
    if known := webencodings.lookup(name):
        return known
    try:
        # Unlike a look-up, this refuses codecs that give no text, such as `hex`.
        b"x".decode(name, "ignore")
    except (LookupError, ValueError):
        raise InputError(f"{place}: {name!r:.60} is not an encoding. Try cp1252, big5 or gb18030.") from None
    return webencodings.Encoding(name, codecs.lookup(name))


def line_at(text: str, offset: int) -> int:
    """The number of the line that holds the offset, from 1."""
    return text.count("\n", 0, offset) + 1


def split_lines(text: str) -> list[str]:
    """Split at `\\n` alone. `str.splitlines` also splits at U+2028 and others, which shifts all later lines."""
    return text.removesuffix("\n").split("\n") if text else []


def with_plain_line_ends(text: str) -> str:
    """For a text that a file holds escaped, or in a cell."""
    return text.replace("\r\n", "\n")


def label(text: object) -> str:
    """A header or key as it is compared: no case, no width, one space between words."""
    plain = unicodedata.normalize("NFKC", str(text))
    words = _WORD_JOINERS.sub(" ", plain).casefold().split()
    return " ".join(words)


def by_label(names: Mapping[Key, str]) -> dict[str, Key]:
    """Turns a table of meanings, each with its comma-separated labels, into a look-up."""
    return {name: meaning for meaning, listed in names.items() for name in listed.split(", ")}
