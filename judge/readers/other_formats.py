"""The formats that are known and not read. As parallel lines, their syntax would be judged as text."""

import mimetypes
from contextlib import suppress
from functools import cache
from pathlib import Path

from judge.readers.files import by_label
from judge.readers.language_marks import plain_language

_NAME_BY_SUFFIX = by_label(
    {
        "PDF": "pdf",
        "a word processor's file": "doc, docm, dot, dotx, rtf, odt, ott, fodt, pages, wpd",
        "a spreadsheet": "xls, xlsb, xltx, ods, fods, numbers",
        "a presentation": "ppt, pptx, pptm, ppsx, potx, odp, odg, vsdx",
        "a publishing format": "idml, icml, indd, mif, epub, mobi, xps",
        "an image": "png, jpg, jpeg, gif, svg, webp, psd",
        "an archive": "zip, 7z, rar, bz2, xz, zst, jar, apk, ipa, xcloc, sdlppx, sdlrpx, mqxlz, xlz",
        "a gettext template": "pot",
        "a compiled catalogue": "mo, gmo, qm, resources, nib",
        "a term base or a memory": "tbx, utx, qph, sdltm, sdltb",
        "a localisation format": "toml, ini, php, rc, dtd, lang, catkeys, wxl, xaml, plist, storyboard, xib, json5, "
        "jsonc, xtb, xmb, grd, ttx, txml, sdf, isl",
        "a subtitle format": "ass, ssa, sub, sbv, ttml, dfxp, stl, scc",
        "a markup format": "adoc, asciidoc, dita, ditamap, tex, org, textile, wiki, rmd, qmd, ipynb",
        "TypeScript, or at least no file of Qt's": "ts",
        "program code": "js, jsx, tsx, vue, svelte, java, rb",
    }
)
_NAME_BY_START = {b"%PDF-": "PDF", b"{\\rtf": "RTF", b"<?xml": "XML", b"PK\3\4": "an archive"}
_START_BYTES = 256
# Far more often the source's lines, or those of system A, than what `mimetypes` takes them for.
_OF_LINES = ("src", "a", "o", "t")


def other_format(path: Path) -> str | None:
    """Its name, if the file's suffix or its start shows one. `hyp.pl` is Polish, and no Perl."""
    suffix = path.suffix.lower().removeprefix(".")
    name = _NAME_BY_SUFFIX.get(suffix)
    if not name and suffix not in _OF_LINES and not plain_language(suffix):
        name = _media_types().get(f".{suffix}")
    start = first_bytes(path)
    return name or next((name for sign, name in _NAME_BY_START.items() if start.startswith(sign)), None)


def first_bytes(path: Path) -> bytes:
    """Of its text, in any Unicode encoding. None of a pipe, which can be read only once."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_START_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return b""


@cache
def _media_types() -> dict[str, str]:
    """Python's own list. The system's would differ from one machine to the next."""
    common, standard = mimetypes.MimeTypes().types_map
    return common | standard
