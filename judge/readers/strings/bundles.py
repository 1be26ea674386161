"""Group the files below an input into bundles: all that one system has for one locale."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judge.problems import InputError
from judge.readers.files import folder_of
from judge.readers.read_options import ReadOptions
from judge.readers.strings.locale_paths import LocalePath, absolute, locate
from judge.readers.strings.platforms import Platform
from judge.readers.strings.sources import SourceFinder, matching_name


@dataclass(frozen=True, slots=True, kw_only=True)
class Bundle:
    """`sources` and `files` are by the sources' names. `folder` leads from the input to them, in documents' names."""

    system: str
    folder: Path
    sources: dict[str, LocalePath]
    files: dict[str, LocalePath] = field(default_factory=dict)
    is_whole: bool
    """Whether the user named all of the locale, so that a source with no file is an omission."""

    @property
    def first(self) -> LocalePath:
        return next(iter(self.files.values()))


@dataclass(frozen=True, slots=True)
class Bundling:
    """`unpaired` are the files of a locale that have no source."""

    bundles: list[Bundle]
    unpaired: list[Path]


def bundled(
    path: Path, files: Sequence[Path], platform: Platform, finder: SourceFinder, options: ReadOptions
) -> Bundling:
    """`files` are the platform's files below `path`, which the user named."""
    located = [locate(file, folder_of(path)) for file in files]
    if path.is_dir():
        located = [each for each in located if _may_be_translation(each, finder)]
    names = {each: matching_name(each, finder.for_home(each.home)) for each in located}
    is_one_source = options.source is not None and not options.source.is_dir()
    # With one source, files of other names are other systems, unless the folder is a product's with many files.
    pairs_any_name = is_one_source and not any(names.values())

    bundles: dict[tuple[object, ...], Bundle] = {}
    unpaired = []
    for each, name in names.items():
        sources = finder.for_home(each.home)
        is_by_name = name is not None
        if name is None and sources and pairs_any_name:
            [name] = sources
        elif name is None and sources and platform.merges_files and not is_one_source:
            name = each.name
        if name is None or (name in sources and absolute(sources[name].file) == absolute(each.file)):
            unpaired.append(each.file)
            continue
        has_own_name = pairs_any_name and not is_by_name
        system, folder = _names(each, name, path, options, has_own_name)
        key = (system, folder, each.locale, each.qualifier)
        bundle = bundles.setdefault(key, Bundle(system=system, folder=folder, sources=sources, is_whole=path.is_dir()))
        if name in bundle.files:
            raise InputError(f"{each.file} and {bundle.files[name].file} are the same locale's file. Keep one.")
        bundle.files[name] = each
    return Bundling(list(bundles.values()), unpaired)


def _may_be_translation(file: LocalePath, finder: SourceFinder) -> bool:
    """Not the source itself, nor the default strings for another screen, such as `values-land`."""
    if file.locale is None and file.is_in_locale_folder:
        return False
    source = finder.for_home(file.home).get(file.name)
    return source is None or absolute(source.file) != absolute(file.file)


def _names(file: LocalePath, name: str, path: Path, options: ReadOptions, has_own_name: bool) -> tuple[str, Path]:
    """The system, and the folder in its documents' names.

    With `--source`, leading folders that the source lacks are systems. Without, they are parts of one product.
    """
    top = absolute(folder_of(path))
    if not file.home.is_relative_to(top):
        top = file.home
    if has_own_name:
        stem = Path(file.name).stem if not file.name.startswith(".") else ""
        below = file.without_locale.parent.relative_to(top) / stem
        return below.as_posix() if below.parts else top.name, Path()
    above_name = file.without_locale.parents[len(Path(name).parts) - 1]
    below = above_name.relative_to(top) if above_name.is_relative_to(top) else Path()
    if options.source and below.parts:
        return below.as_posix(), Path()
    return top.name, below
