"""Find the files below the paths that a user names."""

from pathlib import Path

from judge.problems import InputError

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def files_in(path: Path) -> list[Path]:
    """The file itself, or a folder's files in order, without hidden ones and Office's lock files."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if not path.is_dir():
        return [path]
    found = []
    for entry in sorted(path.iterdir()):
        if entry.name.startswith((".", "~$")) or entry.name.lower() in _CLUTTER:
            continue
        if not (entry.is_symlink() and path.resolve().is_relative_to(entry.resolve())):
            found += files_in(entry)
    return found
