"""Read the locales below an input: one document for each file of the source and each locale."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers.files import relative_path
from judge.readers.read_options import ReadOptions, agreed_language
from judge.readers.strings.bundles import Bundle, bundled
from judge.readers.strings.entries import Catalogue, Entry
from judge.readers.strings.locale_names import is_chosen, parents_of
from judge.readers.strings.locale_paths import LocalePath, absolute
from judge.readers.strings.matching import Matching, translated_names
from judge.readers.strings.platforms import PLATFORMS, Platform
from judge.readers.strings.references import with_references
from judge.readers.strings.sources import USUAL_SOURCE_LANGUAGE, SourceFinder
from judge.readers.units import join

log = logging.getLogger(__name__)


def read(path: Path, formats: Mapping[Path, str], options: ReadOptions) -> list[Document]:
    """`formats` has all that can be read below `path`. The documents have their names."""
    documents: list[Document] = []
    unpaired: list[Path] = []
    for format, platform in PLATFORMS.items():
        files = [file for file in formats if formats[file] == format]
        finder = SourceFinder(platform, options)
        bundling = bundled(path, files, platform, finder, options)
        unpaired += bundling.unpaired
        documents += _PlatformReader(platform, finder, options).documents(bundling.bundles)
    if unpaired and not documents and all(format in PLATFORMS for format in formats.values()):
        if options.source:
            raise InputError(f"{unpaired[0]}: {options.source} has no source for it, of its name and format.")
        raise InputError(f"{unpaired[0]}: no source found for it. Give --source, or --source-lang if it lies beside.")
    for file in unpaired:
        log.warning("%s: skipped, as it has no source of its name.", file)
    return documents


class _PlatformReader:
    def __init__(self, platform: Platform, finder: SourceFinder, options: ReadOptions) -> None:
        self._platform = platform
        self._finder = finder
        self._options = options
        self._catalogue = cache(self._read)
        self._source = cache(self._read_source)
        self._announced: set[Path] = set()

    def documents(self, bundles: list[Bundle]) -> Iterator[Document]:
        locales = {bundle.first.locale for bundle in bundles if bundle.first.locale}
        for bundle in bundles:
            locale = bundle.first.locale
            if locale and bundle.is_whole and not is_chosen(locale, self._options.target_lang, locales):
                continue
            is_only_variant = sum(languages.same(each, locale or each) for each in locales) <= 1
            yield from self._documents_of(bundle, self._options.target_lang if is_only_variant else None)

    def _read(self, file: LocalePath) -> Catalogue:
        return self._platform.read(file.file, file.locale, self._options.encoding)

    def _read_source(self, file: LocalePath) -> Catalogue:
        catalogue = self._catalogue(file)
        if settings := [entry for entry in catalogue.entries if entry.other_kind and entry.is_translatable]:
            first = settings[0]
            message = "%s, line %d: %.80r is %s. Values that are no text are left out (%d in all)."
            log.warning(message, file.file, first.line, first.key, first.other_kind, len(settings))
        return catalogue

    def _documents_of(self, bundle: Bundle, given_language: str | None) -> Iterator[Document]:
        first = bundle.first
        target_lang = self._target_language(bundle, given_language)
        source_lang = self._source_language(bundle)
        if bundle.is_whole and target_lang == source_lang:
            return
        # A variant of the source's language, or one for some screens, holds only what differs.
        may_lack_any = bool(first.qualifier) or languages.same(source_lang, target_lang)
        for name, source in self._sources_by_file(bundle).items():
            file = bundle.files.get(name)
            if file is None and not bundle.is_whole:
                continue
            place = file.file if file else _expected_path(bundle, name)
            matching = Matching(source, self._catalogue(file) if file else Catalogue(), place, target_lang)
            inherited = self._inherited(first, file.name if file else name, target_lang, has_file=file is not None)
            units = matching.units(inherited, may_lack_any=may_lack_any)
            units = with_references(units, name, target_lang, self._platform, self._options)
            document = join(units, (source_lang, target_lang), _doc_name(bundle, name), bundle.system or "translation")
            if document.segments:
                yield replace(document, file=relative_path(place))

    def _target_language(self, bundle: Bundle, given: str | None) -> str:
        languages_stated = [self._language_of(file, given) for file in bundle.files.values()]
        return agreed_language(bundle.first.file, languages_stated[0], given, "target")

    def _source_language(self, bundle: Bundle) -> str:
        sources = list(bundle.sources.values())
        stated = next(filter(None, (self._language_of(each, self._options.source_lang) for each in sources)), None)
        is_assumed = stated is None or not self._options.source
        if is_assumed and not self._options.source_lang and sources[0].home not in self._announced:
            self._announced.add(sources[0].home)
            name = languages.name(stated or USUAL_SOURCE_LANGUAGE)
            log.warning("%s: taking the source as %s. --source-lang sets another.", sources[0].file, name)
        given = self._options.source_lang or (None if stated else USUAL_SOURCE_LANGUAGE)
        return agreed_language(sources[0].file, stated, given, "source")

    def _language_of(self, file: LocalePath, given: str | None) -> str | None:
        """A file that was copied from another locale may still state that one, and then replaces its strings.

        A path is weaker evidence than a flag: `hr/a.json` may be about human resources.
        """
        stated = self._catalogue(file).language
        if stated is None:
            return file.locale if not given or languages.same(file.locale or given, given) else None
        language = languages.tag(stated, str(file.file))
        if file.locale and not languages.same(language, file.locale):
            raise InputError(f"{file.file}: it states {stated}, but its path says {file.locale}. Correct one of them.")
        return file.locale or language

    def _sources_by_file(self, bundle: Bundle) -> dict[str, Catalogue]:
        """Where files are merged, a string's source goes with the file that has its translation."""
        catalogues = {name: self._source(file) for name, file in bundle.sources.items()}
        if not self._platform.merges_files or (len(bundle.files) == 1 and not bundle.first.is_in_locale_folder):
            return catalogues
        first = bundle.first
        own = [each for each in self._finder.beside(first.home) if each.locale == first.locale]
        files = {each.name: each for each in own if each.qualifier == first.qualifier} | bundle.files
        holders = {_resource(entry): name for name, file in files.items() for entry in self._catalogue(file).entries}
        entries: dict[str, list[Entry]] = defaultdict(list, {name: [] for name in bundle.files})
        for name, catalogue in catalogues.items():
            for entry in catalogue.entries:
                entries[holders.get(_resource(entry), name)].append(entry)
        wanted = [name for name in entries if name in catalogues or name in bundle.files]
        return {name: Catalogue(tuple(entries[name])) for name in wanted}

    def _inherited(self, own: LocalePath, name: str, locale: str, *, has_file: bool) -> set[str]:
        """What the locale's parents translate, and the platform would show."""
        parents = parents_of(locale, by_cldr=self._platform.inherits_by_cldr)
        inherited: set[str] = set()
        if not parents or (has_file and not self._platform.inherits_keys):
            return inherited
        for file in self._finder.beside(own.home):
            is_same_file = self._platform.merges_files or file.name == name
            if file.locale in parents and is_same_file and not file.qualifier:
                inherited |= translated_names(self._catalogue(file))
        return inherited


def _resource(entry: Entry) -> str:
    """An array or a plural stands whole in one file."""
    return entry.key.partition("[")[0]


def _doc_name(bundle: Bundle, name: str) -> str:
    """`de.json` has no name but its locale, and takes that of its source."""
    path = Path(name)
    named = path.with_name(bundle.sources[name].file.name) if path.name.startswith(".") else path
    return (bundle.folder / bundle.first.qualifier / named).as_posix()


def _expected_path(bundle: Bundle, name: str) -> Path:
    """Where the locale's missing file belongs, or else its source."""
    first = bundle.first
    if not first.is_in_locale_folder:
        return bundle.sources[name].file
    locale_folder = absolute(first.file).relative_to(first.home).parts[0]
    return first.home / locale_folder / name
