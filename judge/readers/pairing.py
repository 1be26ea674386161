"""Give each file that holds only a translation its source, its reference, its languages and its names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge import languages
from judge.problems import InputError
from judge.readers.counterparts import CounterpartFolder
from judge.readers.files import files_in, folder_of
from judge.readers.formats import PAIRED, STATES_LANGUAGES, format_of
from judge.readers.language_marks import announce, mark, plain_mark, plain_stem, short_stem
from judge.readers.read_options import ReadOptions
from judge.readers.strings.locale_names import MALTESE, locale_of_word
from judge.readers.strings.locale_paths import locate


@dataclass(frozen=True, slots=True, kw_only=True)
class PairedFile:
    """`options` has the languages that the files' names give, where the user gave none."""

    translation: Path
    format: str
    source: Path
    reference: Path | None
    system: str
    doc: str
    options: ReadOptions


class Pairing:
    """Pairs the translations of one call of `read`."""

    def __init__(self, inputs: Sequence[Path], translations: Sequence[Path], options: ReadOptions) -> None:
        """`inputs` are the paths that the user named, and `translations` all the files to be paired below them."""
        self._inputs = inputs
        self._options = options
        self._names_give_variants = _differ_by_variant(translations, options.target_lang)
        self._announced: set[str] = set()

    def pair(self, path: Path, formats: Mapping[Path, str]) -> list[PairedFile]:
        """`formats` has the translations below one of the inputs."""
        options = self._options
        if options.source is None:
            raise InputError(f"{next(iter(formats))}: holds only the translation. Give the original with --source.")
        root = folder_of(path)
        sources = self._folder(options.source, options.source_lang)
        references = self._folder(options.reference, options.target_lang)

        paired = []
        for file, format in formats.items():
            target_lang = self._target_language(file, format)
            if sources:
                counterpart = sources.find(file, root, options.target_lang, options.source_lang)
                source = counterpart.file
                system = counterpart.system or root.resolve().name
                doc_folder = source.relative_to(options.source).parent
            else:
                source = options.source
                system = self._system_of(file, format, path)
                doc_folder = Path()
            if target_lang is None and (target_lang := self._path_language(file, root, format, "target")):
                system = _without_locale(system, target_lang) or root.resolve().name
            reference = options.reference
            if references:
                reference = references.find(file, root, options.target_lang, target_lang).file
            source_lang = options.source_lang or self._marked_language(source, format, "source")
            source_lang = source_lang or self._path_language(source, folder_of(options.source), format, "source")
            paired.append(
                PairedFile(
                    translation=file,
                    format=format,
                    source=source,
                    reference=reference,
                    system=system,
                    doc=(doc_folder / _name(source, format, options.source_lang)).as_posix(),
                    options=replace(options, source_lang=source_lang, target_lang=target_lang),
                )
            )
        for folder in (sources, references):
            if folder and path.is_dir():
                folder.check_all_translated(root)
        return paired

    def _folder(self, path: Path | None, language: str | None) -> CounterpartFolder | None:
        if path is None or not path.is_dir():
            return None
        readable = [file for file in files_in(path) if format_of(file, self._options) in PAIRED]
        return CounterpartFolder(path, readable, language)

    def _system_of(self, file: Path, format: str, path: Path) -> str:
        """Several translations of one source are several systems, each named by its path."""
        given = self._options.target_lang
        input_name = _name(path, format, given)
        namesakes = [other for other in self._inputs if _name(other, format, given) == input_name]
        top = folder_of(path).resolve()
        if len(namesakes) > 1:
            # Only their folders tell these inputs apart.
            top = top.parent
        return (file.parent.resolve().relative_to(top) / _name(file, format, given)).as_posix()

    def _target_language(self, file: Path, format: str) -> str | None:
        given = self._options.target_lang
        if given is None:
            return self._marked_language(file, format, "target")
        # A name is weaker evidence than a flag, so it counts only where the flag cannot tell files apart.
        variant = _variant_mark(file, given) if self._names_give_variants else None
        return variant or given

    def _marked_language(self, file: Path, format: str, side: str) -> str | None:
        if format in STATES_LANGUAGES:
            return None
        language = mark(file)
        if language and not plain_mark(file) and language not in self._announced:
            self._announced.add(language)
            announce(file, language, side)
        return language

    def _path_language(self, file: Path, top: Path, format: str, side: str) -> str | None:
        """Where nothing else names one: `de/a.html`, `de.srt`, `film_de.vtt`."""
        language = None if format in STATES_LANGUAGES else locate(file, top).locale
        if language == MALTESE:
            return None
        if language and language not in self._announced:
            self._announced.add(language)
            announce(file, language, side)
        return language


def _without_locale(system: str, locale: str) -> str:
    """The locales of a product are one system."""
    return "/".join(part for part in system.split("/") if locale_of_word(part) != locale)


def _name(path: Path, format: str, given: str | None) -> str:
    """A file's name in ids. A mark that is not plain stays in it, unless the language rests on it or is rare."""
    if format in STATES_LANGUAGES or (given and languages.is_common(given)):
        return plain_stem(path)
    return short_stem(path, given)


def _variant_mark(file: Path, given: str) -> str | None:
    """`pt-BR` for `manual.pt-BR.md`, if `given` is `pt`."""
    marked = mark(file)
    return marked if marked and languages.base(marked) == given else None


def _differ_by_variant(files: Sequence[Path], given: str | None) -> bool:
    """Whether the names of some files differ only in their variant of the given language."""
    if given is None:
        return False
    variants_by_name: dict[Path, set[str]] = defaultdict(set)
    for file in files:
        if variant := _variant_mark(file, given):
            variants_by_name[file.parent / short_stem(file, given)].add(variant)
    return any(len(variants) > 1 for variants in variants_by_name.values())
