"""ZIP and .tar.gz archives, unpacked in memory and within the size limit."""

import io
import re
import tarfile
import zipfile
import zlib
from pathlib import PurePosixPath

from judge.problems import InputError
from judge.readers.files import MAX_FILE_BYTES

_GZIP_SIGNATURE = b"\x1f\x8b"


def zip_members(data: bytes, place: object, pattern: str) -> dict[str, bytes]:
    """The contents of the members whose names match the pattern."""
    contents = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            _check_size(sum(member.file_size for member in members), place)
            for member in members:
                if re.fullmatch(pattern, member.filename):
                    with archive.open(member) as file:
                        # A bounded read: the stated size can lie, and then the checksum fails.
                        contents[member.filename] = file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{place}: damaged, encrypted or in an older format ({error}). Save it again.") from None
    return contents


def is_gzip(data: bytes) -> bool:
    return data.startswith(_GZIP_SIGNATURE)


def first_tar_member(data: bytes, place: object, suffix: str) -> bytes | None:
    """The content of the first file with the suffix that is not hidden."""
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:gz") as archive:
            for member in archive:
                _check_size(member.offset_data + member.size, place)
                name = PurePosixPath(member.name).name
                is_wanted = member.isfile() and name.endswith(suffix) and not name.startswith(".")
                if is_wanted and (file := archive.extractfile(member)):
                    return file.read()
    except (tarfile.TarError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"{place}: not a readable .tar.gz archive ({error}).") from None
    return None


def _check_size(size: int, place: object) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"{place}: unpacks to more than the limit of {MAX_FILE_BYTES // 2**20} MB. Split it.")
