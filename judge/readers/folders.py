"""Find the files below the paths that a user names."""

import os
from pathlib import Path

from judge.problems import InputError

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
# Hidden files, and Office's lock files.
_IGNORED_PREFIXES = (".", "~$")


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


def relative_path(file: Path) -> str:
    """From the working directory, as logs and code review tools name a file. On another drive, its whole path."""
    same_drive = file.absolute().drive == Path.cwd().drive
    return Path(os.path.relpath(file) if same_drive else file).as_posix()
