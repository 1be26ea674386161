"""Java's `.properties`."""

from collections.abc import Iterator
from pathlib import Path

from judge.problems import InputError
from judge.readers.files import read_text
from judge.readers.strings.entries import Catalogue, Entry, catalogue_of, with_whole_characters


def read(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    """Java itself reads a file that is not UTF-8 as Latin-1."""
    return catalogue_of(_entries(read_text(path, encoding or "latin-1"), path), path)


def _entries(text: str, path: Path) -> Iterator[Entry]:
    """The comments right above a string are its note."""
    # Slow to import, and most runs have no such file.
    import javaproperties

    line = 1
    comments: list[str] = []
    try:
        for element in javaproperties.parse(text):
            if isinstance(element, javaproperties.KeyValue):
                key, value = with_whole_characters(element.key), with_whole_characters(element.value)
                formats = ("java-format",) if "{0" in value else ()
                yield Entry(key, value, line, note="\n".join(comments), formats=formats)
            if isinstance(element, javaproperties.Comment):
                comments.append(element.value.strip())
            else:
                comments = []
            line += element.source.count("\n")
    except javaproperties.InvalidUEscapeError as error:
        raise InputError(
            f"{path}, line {line}: {error.escape} is no escape. Write four hex digits after \\u."
        ) from None
