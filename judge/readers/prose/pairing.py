"""Give each file that holds only a translation its source, its reference, its languages and its names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge import languages
from judge.problems import InputError
from judge.readers.files import folder_of
from judge.readers.language_marks import MALTESE, likely_language, locale_of_word, plain_language
from judge.readers.locale_paths import locate
from judge.readers.read_options import ReadOptions


@dataclass(frozen=True, slots=True)
class PairedFile:
    """`options` has the languages that the files' names give, where the user gave none."""

    translation: Path
    source: Path
    reference: Path | None
    system: str
    doc: str
    options: ReadOptions


class _Counterparts:
    """A folder of sources or references. It remembers which of its files each system has a translation for."""

    def __init__(self, folder: Path, files: Sequence[Path], language: str | None) -> None:
        self._folder = folder
        self._files = files
        self._translated: dict[str, set[Path]] = defaultdict(set)
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for file in files:
            for stem in _stems(file, language):
                self._by_name[_key(*file.relative_to(folder).parent.parts, stem)].append(file)

    def find(self, translation: Path, root: Path, target_lang: str | None, wanted: str | None) -> tuple[Path, str]:
        """The file of the same path and name, and the leading folders that it lacks. Of several, it is `wanted`'s."""
        folders = translation.relative_to(root).parent.parts
        for stem in _stems(translation, target_lang):
            for depth in range(len(folders) + 1):
                if candidates := self._by_name.get(_key(*folders[depth:], stem)):
                    system = "/".join(folders[:depth])
                    self._translated[system].update(candidates)
                    return _choose(candidates, wanted), system
        raise InputError(f"{translation}: no file of that name in {self._folder}. Give both the same name.")

    def check_all_translated(self, root: Path, options: ReadOptions) -> None:
        """A source that a system leaves out would otherwise cost it nothing."""
        for system, translated in self._translated.items():
            if missing := [file for file in set(self._files) - translated if not options.ignores(file)]:
                raise InputError(
                    f"{min(missing)}: has no translation in {root / system}. "
                    "Add one (an empty file counts as an omission), or leave it out with --ignore."
                )


def paired_files(
    path: Path,
    inputs: Sequence[Path],
    formats: Mapping[Path, str],
    sides: Mapping[Path, Sequence[Path]],
    options: ReadOptions,
) -> Iterator[PairedFile]:
    """`formats` has the translations below `path`, and `sides` the files below `--source` and `--reference`."""
    if options.source is None:
        raise InputError(f"{next(iter(formats))}: holds only the translation. Give the original with --source.")
    root, given = folder_of(path), options.target_lang
    sources, references = (
        _Counterparts(folder, sides[folder], language) if folder and folder.is_dir() else None
        for folder, language in ((options.source, options.source_lang), (options.reference, given))
    )
    # Several translations of one source are several systems. Inputs of one name are told apart by their folders.
    has_namesake = sum(_name(other, given) == _name(path, given) for other in inputs) > 1
    top = root.resolve().parent if has_namesake else root.resolve()
    # A name is weaker evidence than a flag, so its variant counts only where the flag cannot tell files apart.
    variants = {file: mark for file in (*formats, *inputs) if (mark := _mark(file)) and languages.base(mark) == given}
    names = {(file.parent, _name(file, given)) for file in variants}
    variants = variants if len(names) < len(variants) else {}
    for file, format in formats.items():
        if sources:
            try:
                source, system = sources.find(file, root, given, options.source_lang)
            except InputError:
                if options.ignores(file):
                    continue
                raise
        else:
            source, system = options.source, (file.parent.resolve().relative_to(top) / _name(file, given)).as_posix()
        found = options
        # SGML states its languages itself.
        if format != "sgml":
            source_lang = options.source_lang or _language(source, folder_of(options.source), "source", options)
            target_lang = variants.get(file, given) if given else _language(file, root, "target", options)
            found = replace(options, source_lang=source_lang, target_lang=target_lang)
            if target_lang and not given and not _mark(file):
                # The locales of a product are one system.
                system = "/".join(part for part in system.split("/") if locale_of_word(part) != target_lang)
        reference = references.find(file, root, given, found.target_lang)[0] if references else options.reference
        doc = source.relative_to(folder_of(options.source)).with_name(_name(source, options.source_lang))
        yield PairedFile(file, source, reference, system or root.resolve().name, doc.as_posix(), found)
    for folder in (sources, references):
        if folder and path.is_dir():
            folder.check_all_translated(root, options)


def _language(file: Path, top: Path, side: str, options: ReadOptions) -> str | None:
    """The file's mark, or else the locale in its path: `de/a.html`, `de.srt`, `film_de.vtt`."""
    if plain := _mark(file, rare=False):
        return plain
    language = _mark(file) or locate(file, top).locale
    if language is None or language == MALTESE:
        return None
    options.announce(file, language, side)
    return language


def _mark(path: Path, *, rare: bool = True) -> str | None:
    """`de` for `manual.de.txt` and for `news.de`, or else a likely language: `udm` for `manual.udm.txt`."""
    words = [suffix[1:] for suffix in reversed(path.suffixes[-2:])]
    plain = next(filter(None, map(plain_language, words)), None)
    return plain or next(filter(None, map(likely_language, words if rare else ())), None)


def _stems(path: Path, given: str | None) -> list[str]:
    """The name without its suffix and a plain mark, and then without any other mark of the file's language."""
    inner = Path(path.stem)
    word = inner.suffix[1:]
    if not word or plain_language(word):
        return [inner.stem]
    language = languages.recognise(word) if given else likely_language(word)
    own = given or _mark(path)
    return [path.stem, inner.stem] if language and own and languages.same(language, own) else [path.stem]


def _name(path: Path, given: str | None) -> str:
    """A file's name in ids. A mark that is not plain stays in it, unless the language rests on it or is rare."""
    stems = _stems(path, given)
    return stems[0] if given and languages.is_common(given) else stems[-1]


def _key(*parts: str) -> str:
    return "/".join(parts).casefold()


def _choose(candidates: list[Path], wanted: str | None) -> Path:
    if wanted and len(candidates) > 1:
        language = languages.closest(wanted, filter(None, map(_mark, candidates)), str(candidates[0]))
        candidates = [file for file in candidates if language and _mark(file) == language] or candidates
    if len(candidates) > 1:
        raise InputError(f"{candidates[1]} and {candidates[0]} would pair with the same translation. Rename one.")
    return candidates[0]
