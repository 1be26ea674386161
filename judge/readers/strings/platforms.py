"""The keyed formats, and how each one's platform looks a string up."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.readers.strings import android, apple_strings, nested, properties
from judge.readers.strings.entries import Catalogue


@dataclass(frozen=True, slots=True)
class Platform:
    """`read` takes the file, the locale of its path and `--encoding`."""

    read: Callable[[Path, str | None, str | None], Catalogue]
    suffixes: tuple[str, ...]
    merges_files: bool = False
    """Whether a string may stand in any file of its locale's folder."""
    inherits_keys: bool = True
    """Whether a regional locale takes single strings from its parent, and not only whole files."""
    inherits_by_cldr: bool = False


PLATFORMS = {
    "json": Platform(nested.read_json_strings, (".json",)),
    "arb": Platform(nested.read_arb, (".arb",)),
    "yaml": Platform(nested.read_yaml_strings, (".yml", ".yaml")),
    "properties": Platform(properties.read, (".properties",)),
    "android": Platform(android.read, (".xml",), merges_files=True, inherits_by_cldr=True),
    "strings": Platform(apple_strings.read, (".strings",), inherits_keys=False),
}
