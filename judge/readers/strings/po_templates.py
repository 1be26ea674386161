"""PO files against their template, and against the locales that gettext falls back to."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers.bilingual import po
from judge.readers.folders import files_in, folder_of
from judge.readers.read_options import ReadOptions
from judge.readers.strings.locale_names import is_chosen, locale_of_word, parents_of
from judge.readers.strings.locale_paths import LocalePath, absolute, locate, neighbours
from judge.readers.strings.matching import report_extra
from judge.readers.units import Unit, join, units_of

log = logging.getLogger(__name__)

_TEMPLATE_FOLDERS = ("templates", "pot")


@dataclass(frozen=True, slots=True)
class _Message:
    """gettext looks a message up by its context and its `msgid`."""

    context: str
    msgid: str
    general_source: str
    note: str
    line: int
    is_shown: bool

    @property
    def key(self) -> tuple[str, str]:
        return self.context, self.msgid


class PoFolder:
    """The PO files below one input, which may be a single file."""

    def __init__(self, path: Path, files: Sequence[Path], options: ReadOptions) -> None:
        self._is_folder = path.is_dir()
        self._options = options
        self._files = {file: locate(file, folder_of(path)) for file in files}
        self._locales = {each.locale for each in self._files.values() if each.locale}
        self._templates = _templates(path, options.source) if files else []
        self._messages = cache(self._read_messages)
        self._beside = cache(neighbours)
        self._readings: dict[Path, po.PoReading] = {}

    def read(self, file: Path) -> list[Document]:
        """Nothing for a folder's file that is in the source's own locale, or in one that was not asked for."""
        located = self._files[file]
        is_among_locales = self._is_folder and located.locale is not None and len(self._locales) > 1
        if is_among_locales and not self._is_asked_for(located):
            return []
        reading = po.reading_of(file, self._options, located.locale)
        document = reading.document
        if is_among_locales and document.source_lang == document.target_lang:
            return []
        template = self._template_of(located)
        inherited = self._inherited(located, located.name)
        # Where the locale is a variant of the source's language, gettext shows the `msgid`, which is right.
        may_lack_any = is_among_locales and languages.same(document.source_lang, document.target_lang)
        self._readings[file] = reading
        if not (template or inherited or may_lack_any):
            return [document]

        own = self._messages(file)
        excused = {each.line for each in own if not each.is_shown and (may_lack_any or each.key in inherited)}
        units = [unit for unit in units_of(document) if unit.line not in excused]
        if template:
            in_template = {message.key for message in self._messages(template)}
            extra = [(message.msgid, message.line) for message in own if message.key not in in_template]
            report_extra(extra, file, template.name, "They are judged all the same.")
            if not may_lack_any:
                units += self._missing(template, inherited | {message.key for message in own})
        completed = join(units, (document.source_lang, document.target_lang), "")
        return [completed] if units or not self._is_folder else []

    def give_notices(self) -> None:
        """After all were read, so that twenty locales get one notice of each kind."""
        if assumed := [file for file, reading in self._readings.items() if reading.assumes_english]:
            log.warning(
                "%s: taking the source as English, as gettext does. --source-lang sets another.", _some(assumed)
            )
        if fuzzy := {file: each.fuzzy_entries for file, each in self._readings.items() if each.fuzzy_entries}:
            log.warning(
                "%s: fuzzy entries, which gettext does not show: %s. Of the judges, only rules reports that.",
                _some(list(fuzzy)),
                f"{sum(fuzzy.values()):,}",
            )

    def lacking(self) -> Iterator[tuple[Path, Document]]:
        """After all were read: each file that a locale lacks wholly, with its template's messages as omissions."""
        if not self._is_folder:
            return
        served = {
            (self._files[file].home, self._files[file].locale, self._template_of(self._files[file]))
            for file in self._readings
        }
        for file, reading in self._readings.items():
            located, document = self._files[file], reading.document
            if not located.is_in_locale_folder or languages.same(document.source_lang, document.target_lang):
                continue
            own_template = self._template_of(located)
            for template in self._templates:
                is_of_same_product = own_template is not None and template.parent == own_template.parent
                if not is_of_same_product or (located.home, located.locale, template) in served:
                    continue
                served.add((located.home, located.locale, template))
                expected = file.with_name(f"{template.stem}.po")
                name = Path(located.name).with_name(expected.name).as_posix()
                if units := self._missing(template, self._inherited(located, name)):
                    yield expected, join(units, (document.source_lang, document.target_lang), "")

    def _is_asked_for(self, file: LocalePath) -> bool:
        """A folder such as `hr` may be no locale, so a header that contradicts the path decides."""
        wanted = self._options.target_lang
        if wanted is None or file.locale is None or is_chosen(file.locale, wanted, self._locales):
            return True
        header, _ = po.header_and_entries(file.file, self._options.encoding)
        stated = locale_of_word(header.get("Language", "")) or file.locale
        return not languages.same(stated, file.locale) and languages.same(stated, wanted)

    def _template_of(self, file: LocalePath) -> Path | None:
        """The nearest of the file's name. A file that is named by its locale alone takes the only one there is."""
        source = self._options.source
        is_only_domain = len({each.name for each in self._files.values()}) == 1
        if source in self._templates and is_only_domain:
            return source
        serving = self._templates if source else [each for each in self._templates if _is_above(each, file)]
        stem = Path(file.name).name.removesuffix(".po")
        fitting = [each for each in serving if each.stem == stem] if stem else serving
        if not fitting and is_only_domain and len(serving) == 1:
            fitting = serving
        nearness = {
            each: len(Path(os.path.commonpath([absolute(each), absolute(file.file)])).parts) for each in fitting
        }
        nearest = [each for each in fitting if nearness[each] == max(nearness.values())]
        if len(nearest) > 1:
            raise InputError(
                f"{file.file}: its template could be {nearest[0]} or {nearest[1]}. Name one with --source."
            )
        return nearest[0] if nearest else None

    def _inherited(self, file: LocalePath, name: str) -> set[tuple[str, str]]:
        parents = parents_of(file.locale, by_cldr=False) if file.locale else []
        if not parents:
            return set()
        files = [
            each.file for each in self._beside(file.home, (".po",)) if each.locale in parents and each.name == name
        ]
        return {message.key for parent in files for message in self._messages(parent) if message.is_shown}

    def _missing(self, template: Path, present: set[tuple[str, str]]) -> list[Unit]:
        return [
            Unit(each.context or f"{template.name}:{each.line}", each.general_source, "", note=each.note)
            for each in self._messages(template)
            if each.key not in present
        ]

    def _read_messages(self, file: Path) -> list[_Message]:
        _, entries = po.header_and_entries(file, self._options.encoding)
        return [
            _Message(
                context=entry.getcontext(),
                msgid=str(entry.source),
                general_source=str(entry.source.strings[-1] if entry.hasplural() else entry.source),
                note=entry.getnotes("developer"),
                line=line,
                is_shown=entry.istranslated(),
            )
            for entry, line in entries
        ]


def _some(files: Sequence[Path]) -> str:
    return f"{files[0]} and {len(files) - 1:,} more" if len(files) > 1 else str(files[0])


def _templates(path: Path, source: Path | None) -> list[Path]:
    """What `--source` names may also be the PO files of the source's locale, as Django has them."""
    if source is None:
        return [file for file in files_in(path) if file.suffix.lower() == ".pot"]
    files = files_in(source)
    templates = [file for file in files if file.suffix.lower() == ".pot"]
    return templates or [file for file in files if file.suffix.lower() == ".po"]


def _is_above(template: Path, file: LocalePath) -> bool:
    """A template serves the locales in and below its folder, or below the folder that holds its `templates`."""
    folder = absolute(template).parent
    tops = [folder, *(each.parent for each in (folder, folder.parent) if each.name in _TEMPLATE_FOLDERS)]
    return any(absolute(file.file).is_relative_to(top) for top in tops)
