"""Translations whose source is another file: prose, Word documents and parallel lines."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from judge import languages
from judge.documents import Document
from judge.problems import InputError
from judge.readers import docx
from judge.readers.files import read_text, split_lines
from judge.readers.read_options import ReadOptions
from judge.readers.units import Unit, join


def read_prose(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    def text(file: Path) -> str:
        return docx.read_text(file) if file.suffix.lower() == ".docx" else read_text(file, options.encoding)

    source_lang, target_lang = _languages(path, source, options)
    document = Document(
        source=text(source),
        translation=text(path),
        source_lang=source_lang,
        target_lang=target_lang,
        system="",
        doc="",
        reference=text(reference) if reference else None,
    )
    if not document.source.strip():
        raise InputError(f"{source}: the source has no text.")
    return [document]


def read_lines(path: Path, source: Path, reference: Path | None, options: ReadOptions) -> list[Document]:
    """Line n of each file is segment n. `options.doc_ids` gives each line's document, in its last column."""
    pair = _languages(path, source, options)
    sources = split_lines(read_text(source, options.encoding))
    while sources and not sources[-1].strip():
        sources.pop()

    def parallel(file: Path) -> list[str]:
        lines = split_lines(read_text(file, options.encoding))
        while len(lines) > len(sources) and not lines[-1].strip():
            lines.pop()
        if len(lines) != len(sources):
            raise InputError(
                f"{file}, line {min(len(lines), len(sources)) + 1}: it has {len(lines)} lines, but {source} has "
                f"{len(sources)}. Make them parallel, or use --format text to have the sentences aligned."
            )
        return lines

    references: Sequence[str | None] = parallel(reference) if reference else [None] * len(sources)
    docs = parallel(options.doc_ids) if options.doc_ids else [""] * len(sources)
    groups: dict[str, list[Unit]] = defaultdict(list)
    for number, (from_, to, gold, doc) in enumerate(zip(sources, parallel(path), references, docs, strict=True), 1):
        groups[doc.strip().split("\t")[-1]].append(Unit(str(number), from_, to, reference=gold))
    return [join(units, pair, doc) for doc, units in groups.items()]


def _marked_language(path: Path) -> str | None:
    """`de` for `manual.de.txt` and for `news.de`."""
    for suffix in reversed(path.suffixes[-2:]):
        code = suffix[1:]
        if len(code.replace("_", "-").split("-")[0]) == 2 and code.lower() != "mt":
            if language := languages.recognise(code):
                return language
    return None


def _languages(path: Path, source: Path, options: ReadOptions) -> tuple[str, str]:
    # A name is weaker evidence than a flag, so it is read only when there is none.
    return options.pair(
        path,
        None if options.source_lang else _marked_language(source),
        None if options.target_lang else _marked_language(path),
    )


def stem(path: Path) -> str:
    """The name that a file shares with its translations: `manual` for `manual.de.txt`."""
    bare = Path(path.stem)
    return bare.stem if _marked_language(Path("x" + bare.suffix)) else path.stem


def counterparts(
    files: Sequence[Path], root: Path, others: Sequence[Path], folder: Path
) -> dict[Path, tuple[str, Path]]:
    """Pair the files below `root` with the `others` below `folder`, by path and stem.

    Leading folders that `folder` lacks name a system, which is returned with each counterpart.
    """

    def key(file: Path, top: Path) -> tuple[str, ...]:
        return (*file.relative_to(top).parent.parts, stem(file))

    index: dict[tuple[str, ...], Path] = {}
    for other in others:
        if (twin := index.setdefault(tuple(map(str.casefold, key(other, folder))), other)) != other:
            raise InputError(f"{other} and {twin} would pair with the same translation. Rename one.")
    paired = {}
    for file in files:
        parts = key(file, root)
        folded = tuple(map(str.casefold, parts))
        depth = next((depth for depth in range(len(parts)) if folded[depth:] in index), None)
        if depth is None:
            raise InputError(f"{file}: no file of that name in {folder}. Give both the same name.")
        paired[file] = ("/".join(parts[:depth]), index[folded[depth:]])
    return paired
