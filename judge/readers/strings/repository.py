"""The locales below an input: one document for each file of the source and each locale."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import absolute, files_in, folder_of, relative_path
from judge.readers.locale_paths import (
    LocalePath,
    is_chosen,
    is_parent,
    locate,
    neighbours,
    serves_in_java,
    serves_on_android,
)
from judge.readers.read_options import ReadOptions, agreed_language
from judge.readers.strings import android, key_values, nested, xml_stores
from judge.readers.strings.entries import Catalogue, Entry
from judge.readers.strings.matching import matched_units
from judge.readers.units import Unit, join

log = logging.getLogger(__name__)

_USUAL_SOURCE_LANGUAGE = "en"


@dataclass(frozen=True, slots=True)
class Platform:
    """How a format is read and its strings are looked up. `read` takes a file, its path's locale and `--encoding`."""

    read: Callable[[Path, str | None, str | None], Catalogue]
    suffixes: tuple[str, ...]
    merges_files: bool = False
    """Whether a string may stand in any file of its locale's folder."""
    inherits_keys: bool = True
    """Whether a regional locale takes single strings from its parent, and not only whole files."""
    serves: Callable[[str, str], bool] = is_parent
    """Whether the first locale's strings are shown where the second lacks them."""


def _read_fluent(path: Path, locale: str | None, encoding: str | None) -> Catalogue:
    # Slow to import, and most runs have no such file.
    from judge.readers.strings import fluent

    return fluent.read(path, locale, encoding)


PLATFORMS = {
    "json": Platform(nested.read_json_strings, (".json",)),
    "arb": Platform(nested.read_arb, (".arb",)),
    "yaml": Platform(nested.read_yaml_strings, (".yml", ".yaml")),
    "properties": Platform(key_values.read_properties, (".properties",), serves=serves_in_java),
    "android": Platform(android.read, (".xml",), merges_files=True, serves=serves_on_android),
    "strings": Platform(key_values.read_strings, (".strings",), inherits_keys=False),
    "stringsdict": Platform(xml_stores.read_stringsdict, (".stringsdict",), inherits_keys=False),
    "resx": Platform(xml_stores.read_resx, (".resx", ".resw"), serves=serves_in_java),
    "fluent": Platform(_read_fluent, (".ftl",)),
}


@dataclass(frozen=True, slots=True)
class _Bundle:
    """All that one system has for one locale. `folder` leads from the input to it, in documents' names."""

    system: str
    folder: Path
    first: LocalePath
    files: dict[str, LocalePath] = field(default_factory=dict)
    """By their sources' names."""


def read(path: Path, formats: Mapping[Path, str], options: ReadOptions) -> list[Document]:
    """`formats` has all that can be read below `path`. The documents have their names."""
    documents: list[Document] = []
    unpaired: list[Path] = []
    for format, platform in PLATFORMS.items():
        product = _Product(path, platform, options)
        documents += product.documents([locate(file, folder_of(path)) for file in formats if formats[file] == format])
        unpaired += product.unpaired
    if unpaired and not documents and all(format in PLATFORMS for format in formats.values()):
        if options.source:
            raise InputError(f"{unpaired[0]}: {options.source} has no source for it, of its name and format.")
        raise InputError(f"{unpaired[0]}: no source found for it. Give --source, or --source-lang if it lies beside.")
    for file in unpaired:
        log.warning("%s: skipped, as it has no source of its name.", file)
    return documents


class _Product:
    """The files of one platform below one input. If that is a folder, a source with no file is an omission."""

    def __init__(self, path: Path, platform: Platform, options: ReadOptions) -> None:
        self._path = path
        self._platform = platform
        self._options = options
        self._beside = cache(partial(neighbours, suffixes=platform.suffixes))
        self._sources_at = cache(self._find_sources)
        self._source_language_at = cache(self._find_source_language)
        self._catalogue = cache(self._read)
        self._source_entries = cache(self._read_source)
        self.unpaired: list[Path] = []

    def documents(self, files: Sequence[LocalePath]) -> Iterator[Document]:
        bundles = self._bundles(files)
        given = self._options.target_lang
        locales = {bundle.first.locale for bundle in bundles if bundle.first.locale}
        for bundle in bundles:
            locale = bundle.first.locale
            if locale and self._path.is_dir() and not is_chosen(locale, given, locales):
                continue
            is_only_variant = sum(languages.same(each, locale or each) for each in locales) <= 1
            target_lang = self._language(bundle.first, given if is_only_variant else None, "target")
            source_lang = self._source_language_at(self._options.source or bundle.first.home)
            if target_lang != source_lang or not self._path.is_dir():
                yield from self._documents_of(bundle, source_lang, target_lang)

    def _sources(self, file: LocalePath) -> dict[str, LocalePath]:
        """The sources, by name, that serve the file's locale: what `--source` names, or else those beside it."""
        return self._sources_at(self._options.source or file.home)

    def _find_sources(self, place: Path) -> dict[str, LocalePath]:
        if self._options.source is None:
            return self._of_source_locale(self._beside(place), place)
        is_forced = self._options.format and not place.is_dir()
        paths = [file for file in files_in(place) if is_forced or file.suffix.lower() in self._platform.suffixes]
        files = [locate(file, folder_of(place)) for file in paths]
        if not place.is_dir():
            return _by_name(files)
        if self._platform.merges_files:
            files = [file for file in files if file.is_in_locale_folder] or files
        top = absolute(place)
        for index, file in enumerate(files):
            if file.home.is_relative_to(top):
                files[index] = replace(file, name=file.without_locale.relative_to(top).as_posix())
        if len({file.locale for file in files}) > 1:
            return self._of_source_locale(files, place)
        return _by_name(file for file in files if not file.qualifier)

    def _of_source_locale(self, files: Sequence[LocalePath], place: Path) -> dict[str, LocalePath]:
        """The default strings, which name no locale, or else those in the source's language."""
        files = [file for file in files if not file.qualifier]
        translated = {file.name for file in files if file.locale}
        if not translated:
            return _by_name(files)
        # Settings have no locale either: `application.properties`, `package.json`.
        defaults = _by_name(
            each for each in files if not each.locale and (each.is_in_locale_folder or each.name in translated)
        )
        wanted = self._options.source_lang or _USUAL_SOURCE_LANGUAGE
        # `values-en-rGB` beside `values` is a translation of it.
        is_exact = defaults and self._platform.merges_files
        own = (
            wanted if is_exact else languages.closest(wanted, filter(None, (file.locale for file in files)), str(place))
        )
        return defaults | _by_name(file for file in files if own and file.locale == own and file.name not in defaults)

    def _bundles(self, files: Sequence[LocalePath]) -> list[_Bundle]:
        if self._path.is_dir():
            # `values-land` has the default strings for another screen.
            files = [each for each in files if each.locale or not each.is_in_locale_folder]
            files = [each for each in files if not _is_same_file(each, self._sources(each).get(each.name))]
        names = {each: _matching_name(each, self._sources(each)) for each in files}
        is_one_source = self._options.source is not None and not self._options.source.is_dir()
        # With one source, files of other names are other systems, unless the folder is a product's with many files.
        are_systems = is_one_source and not any(names.values())
        bundles: dict[tuple[object, ...], _Bundle] = {}
        for file, name in names.items():
            sources = self._sources(file)
            if sources and are_systems:
                [name] = sources
            elif sources and self._platform.merges_files and not is_one_source:
                name = name or file.name
            if name is None or _is_same_file(file, sources.get(name)):
                self.unpaired.append(file.file)
                continue
            system, folder = self._names(file, name, is_a_system=are_systems)
            bundle = bundles.setdefault((system, folder, file.locale, file.qualifier), _Bundle(system, folder, file))
            _add(bundle.files, name, file)
        return list(bundles.values())

    def _names(self, file: LocalePath, name: str, *, is_a_system: bool) -> tuple[str, Path]:
        """The system, and the folder in its documents' names.

        With `--source`, leading folders that the source lacks are systems. Without, they are parts of one product.
        """
        top = absolute(folder_of(self._path))
        top = top if file.home.is_relative_to(top) else file.home
        if is_a_system:
            above = file.without_locale.parent / ("" if file.name.startswith(".") else Path(file.name).stem)
        else:
            above = file.without_locale.parents[len(Path(name).parts) - 1]
        below = above.relative_to(top) if above.is_relative_to(top) else Path()
        return (below.as_posix(), Path()) if self._options.source and below.parts else (top.name, below)

    def _read(self, file: LocalePath) -> Catalogue:
        """A file that was copied from another locale may still state that one, and then replaces its strings."""
        catalogue = self._platform.read(file.file, file.locale, self._options.encoding)
        stated = catalogue.language
        if stated and not languages.same(languages.tag(stated, str(file.file)), file.locale or languages.tag(stated)):
            raise InputError(f"{file.file}: it states {stated}, but its path says {file.locale}. Correct one of them.")
        return catalogue

    def _read_source(self, file: LocalePath) -> Sequence[Entry]:
        entries = self._catalogue(file).entries
        if settings := [entry for entry in entries if entry.other_kind and entry.is_translatable]:
            notice = "%s, line %d: %.80r is %s. Values that are no text are left out (%d in all)."
            log.warning(notice, file.file, settings[0].line, settings[0].key, settings[0].other_kind, len(settings))
        return entries

    def _language(self, file: LocalePath, given: str | None, side: str) -> str:
        """A path is weaker evidence than a flag: `hr/a.json` may be about human resources."""
        stated = self._catalogue(file).language
        if given and not stated and not languages.same(file.locale or given, given):
            return given
        return agreed_language(file.file, file.locale or stated, given, side)

    def _find_source_language(self, place: Path) -> str:
        sources, given = list(self._sources_at(place).values()), self._options.source_lang
        stating = next((each for each in sources if each.locale or self._catalogue(each).language), None)
        language = self._language(stating, given, "source") if stating else given or _USUAL_SOURCE_LANGUAGE
        if not given and not (stating and self._options.source):
            notice = "%s: taking the source as %s. --source-lang sets another."
            log.warning(notice, sources[0].file, languages.name(language))
        return language

    def _documents_of(self, bundle: _Bundle, source_lang: str, target_lang: str) -> Iterator[Document]:
        first, sources = bundle.first, self._sources(bundle.first)
        for name, source in self._sources_by_file(bundle).items():
            file = bundle.files.get(name)
            if file is None and not self._path.is_dir():
                continue
            place = file.file if file else _expected_path(bundle, sources[name])
            target = self._catalogue(file).entries if file else ()
            inherits = file is None or self._platform.inherits_keys
            inherited = self._inherited(first.home, file.name if file else name, target_lang) if inherits else []
            if languages.same(source_lang, target_lang):
                # Apple shows the key of a string that it lacks, and that may be the text.
                inherited += [entry for entry in source if inherits or entry.key == entry.text]
            # A folder for some screens holds only what differs.
            units = matched_units(source, target, place, target_lang, inherited, may_lack_any=bool(first.qualifier))
            if units and self._options.reference:
                units = self._with_references(units, self._options.reference, name, target_lang)
            # `de.json` has no name but its locale, and takes that of its source.
            doc = Path(name).with_name(sources[name].file.name) if Path(name).name.startswith(".") else Path(name)
            document = join(units, (source_lang, target_lang), (bundle.folder / first.qualifier / doc).as_posix())
            if document.segments:
                yield replace(document, system=bundle.system or "translation", file=relative_path(place))

    def _sources_by_file(self, bundle: _Bundle) -> Mapping[str, Sequence[Entry]]:
        """Where files are merged, a string's source goes with the file that has its translation."""
        first = bundle.first
        sources = {name: self._source_entries(file) for name, file in self._sources(first).items()}
        if not self._platform.merges_files or (len(bundle.files) == 1 and not first.is_in_locale_folder):
            return sources
        own = [
            each
            for each in self._beside(first.home)
            if (each.locale, each.qualifier) == (first.locale, first.qualifier)
        ]
        files = {each.name: each for each in own} | bundle.files
        holders = {_resource(entry): name for name, file in files.items() for entry in self._catalogue(file).entries}
        moved: dict[str, list[Entry]] = defaultdict(list)
        for name, entries in sources.items():
            for entry in entries:
                moved[holders.get(_resource(entry), name)].append(entry)
        return {name: moved[name] for name in (*bundle.files, *sources)}

    def _inherited(self, home: Path, name: str, locale: str) -> list[Entry]:
        """What the platform would show from other locales."""
        others = (file for file in self._beside(home) if file.locale != locale and not file.qualifier)
        files = [file for file in others if file.locale and self._platform.serves(file.locale, locale)]
        serving = [file for file in files if self._platform.merges_files or file.name == name]
        return [entry for file in serving for entry in self._catalogue(file).entries]

    def _with_references(self, units: list[Unit], path: Path, name: str, locale: str) -> list[Unit]:
        """`name` is that of the units' source. A string that the reference lacks has an empty one."""
        files = [locate(file, folder_of(path)) for file in files_in(path)]
        if path.is_dir():
            files = [file for file in files if file.name == name and file.locale in (locale, None)]
        if not files:
            raise InputError(f"{path}: has no {name} for {locale}.")
        entries = self._catalogue(max(files, key=lambda file: file.locale is not None)).entries
        plurals = {entry.form.message: entry.text for entry in entries if entry.form and entry.form.name == "other"}
        texts = plurals | {entry.key: entry.text for entry in entries}
        return [replace(unit, reference=texts.get(unit.id, "")) for unit in units]


def _by_name(files: Iterable[LocalePath]) -> dict[str, LocalePath]:
    by_name: dict[str, LocalePath] = {}
    for file in files:
        _add(by_name, file.name, file)
    return by_name


def _add(files: dict[str, LocalePath], name: str, file: LocalePath) -> None:
    if files.setdefault(name, file) is not file:
        raise InputError(f"{file.file} and {files[name].file} are the same locale's file. Keep one.")


def _is_same_file(one: LocalePath, other: LocalePath | None) -> bool:
    return other is not None and absolute(one.file) == absolute(other.file)


def _matching_name(translation: LocalePath, sources: dict[str, LocalePath]) -> str | None:
    """The longest of the sources' names in which the translation's path ends, if it covers the translation's name."""
    parts = translation.without_locale.parts
    endings = ("/".join(parts[start:]) for start in range(1, len(translation.home.parts) + 1))
    return next((ending for ending in endings if ending in sources), None)


def _resource(entry: Entry) -> str:
    """An array or a plural stands whole in one file."""
    return entry.key.partition("[")[0]


def _expected_path(bundle: _Bundle, source: LocalePath) -> Path:
    """Where the missing file of a locale belongs, going by one that it has."""
    sibling_name, sibling = next(iter(bundle.files.items()))
    if sibling.is_in_locale_folder:
        return sibling.home / absolute(sibling.file).relative_to(sibling.home).parts[0] / source.name
    folder = sibling.without_locale.parents[len(Path(sibling_name).parts) - 1]
    if source.in_name and sibling.in_name:
        stem = source.in_name.before + sibling.in_name.word + source.in_name.after
    else:
        mark = sibling.in_name and (sibling.in_name.before[-1:] or "_") + sibling.in_name.word
        stem = Path(source.name).stem + (mark or "")
    return folder / Path(source.name).with_name(stem + source.file.suffix)
