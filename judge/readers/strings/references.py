"""Give units the texts that `--reference` has under their keys."""

from dataclasses import replace

from judge.problems import InputError
from judge.readers.files import files_in, folder_of
from judge.readers.read_options import ReadOptions
from judge.readers.strings.locale_paths import locate
from judge.readers.strings.platforms import Platform
from judge.readers.units import Unit


def with_references(units: list[Unit], name: str, locale: str, platform: Platform, options: ReadOptions) -> list[Unit]:
    """`name` is that of the units' source. A string that the reference lacks has an empty one."""
    path = options.reference
    if path is None or not units:
        return units
    files = [locate(file, folder_of(path)) for file in files_in(path)]
    if path.is_dir():
        files = [file for file in files if file.name == name and file.locale in (locale, None)]
    if not files:
        raise InputError(f"{path}: has no {name} for {locale}.")
    chosen = max(files, key=lambda file: file.locale is not None)
    texts = {}
    for entry in platform.read(chosen.file, chosen.locale, options.encoding).entries:
        texts[entry.key] = entry.text
        if entry.form and entry.form.name == "other":
            texts.setdefault(entry.form.message, entry.text)
    return [replace(unit, reference=texts.get(unit.id, "")) for unit in units]
