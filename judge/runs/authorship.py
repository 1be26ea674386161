"""Tell the files that judge wrote from a user's, by their content, so that earlier releases' files count too."""

import csv
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from judge import escaping
from judge.problems import InputError
from judge.runs.writing import writing

Recogniser = Callable[[Path], bool]
"""Whether judge wrote a file as this kind of output. It may raise `OSError` or `ValueError` for one of another kind."""

PLOT_SOFTWARE = "judge, with Matplotlib"
LATEX_MARK = "% Written by judge, which replaces it with each report."
# Holds the header of the widest table.
_HEAD_BYTES = 65536


def is_ours(path: Path, recognise: Recogniser) -> bool:
    try:
        return path.is_file() and recognise(path)
    except (OSError, ValueError, LookupError, RecursionError, csv.Error, zipfile.BadZipFile):
        return False


def refuse_to_overwrite(files: Mapping[Path, Recogniser]) -> None:
    """Raises `InputError` if one of the paths is taken by anything but an empty file or judge's own output."""
    for path, recognise in files.items():
        with writing(path):
            is_free = not path.exists() or (path.is_file() and path.stat().st_size == 0)
            in_the_way = [parent for parent in path.parents if parent.is_file()]
        if in_the_way:
            raise InputError(f"{in_the_way[0]} is a file, where a folder is needed. Move it, or give another --out.")
        if not is_free and not is_ours(path, recognise):
            raise InputError(
                f"{path} would be overwritten, and judge did not write it as this output. "
                "Move it, or give another --out."
            )


def beginning_with(pattern: str) -> Recogniser:
    """For text that matches the regular expression from its start."""
    return lambda path: re.match(pattern, _head(path)) is not None


def _head(path: Path) -> str:
    """Git and editors change line ends and byte order marks unasked."""
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def table_files(folder: Path, names: Iterable[str]) -> dict[Path, Recogniser]:
    kinds = {"tex": _is_latex_table, "md": _is_markdown_table, "csv": _is_csv_table}
    return {folder / f"{name}.{suffix}": recognise for name in names for suffix, recognise in kinds.items()}


is_latex = beginning_with(re.escape(LATEX_MARK))
# Those of 0.1 have no mark.
_is_latex_table = beginning_with(
    re.escape(LATEX_MARK) + r"|\\begin\{table\*\}\n\\centering\n.*\n\\providecommand\{\\resizebox\}"
)
_is_markdown_table = beginning_with(r".+\.\n\n\| .+ \|\n\|(?: :-- \|| --: \|)+\n")


def _is_csv_table(path: Path) -> bool:
    """A CSV file bears no mark, so the same table in another format must vouch for it."""
    markdown = path.with_suffix(".md")
    if not is_ours(markdown, _is_markdown_table):
        return is_ours(path.with_suffix(".tex"), _is_latex_table)
    header = next(csv.reader(_head(path).splitlines()))
    bounds = {f"{title} {bound}" for title in header for bound in ("low", "high")}
    titles = [title for title in header if title not in bounds]
    return _letters("".join(titles)) == _letters(_head(markdown).splitlines()[2])


def _letters(text: str) -> str:
    """What is left whatever the format's escapes."""
    return "".join(filter(str.isalnum, re.sub(r"&#?\w+;", "", text)))


def plot_files(folder: Path, names: Iterable[str]) -> dict[Path, Recogniser]:
    kinds = {"png": _is_png_plot, "pdf": _is_pdf_plot}
    stems = map(escaping.file_name, names)
    return {folder / f"{stem}.{suffix}": recognise for stem in stems for suffix, recognise in kinds.items()}


def _is_pdf_plot(path: Path) -> bool:
    """Matplotlib dates a PDF unless it is told not to."""
    content = path.read_bytes()
    return b"/Producer (Matplotlib" in content and b"/CreationDate" not in content


def _is_png_plot(path: Path) -> bool:
    """Those of 0.1 name only Matplotlib, so their PDF must vouch for them."""
    head = _head(path)
    if f"Software\0{PLOT_SOFTWARE}" in head:
        return True
    return "Software\0Matplotlib" in head and is_ours(path.with_suffix(".pdf"), _is_pdf_plot)


def glossary_text(entries: Mapping[str, list[str]]) -> str:
    return json.dumps(entries, ensure_ascii=False, indent=1, sort_keys=True) + "\n"


def is_glossary(path: Path) -> bool:
    """Whether the file is laid out to the last character as `judge terms` does it."""
    text = path.read_text(encoding="utf-8")
    entries = json.loads(text)
    has_lists = isinstance(entries, dict) and all(isinstance(each, list) for each in entries.values())
    return has_lists and text == glossary_text(entries)
