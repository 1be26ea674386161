"""Know each export again, so that only an earlier one is overwritten."""

import hashlib
import re
import zipfile
from pathlib import Path

from judge.runs.authorship import beginning_with

is_error_list = beginning_with("judge,system,mode,doc,segment,source,translation,span,category,type,severity,")
is_score_list = beginning_with(r"(?:\S+\t){1,2}(?:None|-?\d+\.\d{6})\n")
is_campaign = beginning_with(r'\{\n "campaign_id": "judge-')
is_xliff = beginning_with(
    r"<\?xml version='1.0' encoding='UTF-8'\?>\n"
    r'<xliff xmlns="[^"]+" xmlns:its=.* its:version="2.0">\n  <file id="f1"'
)
is_sarif = beginning_with(r'\{\s*"version": "2.1.0",\s*"runs": \[\s*\{\s*"tool": \{\s*"driver": \{\s*"name": "judge"')
is_junit = beginning_with(r"<\?xml [^>]*>\n<testsuites name=\"judge\"")

_has_ratings_header = beginning_with("system\tdoc\tdocSegId\tglobalSegId\trater\t")
_OWN_RATING = re.compile(r'\t(?:No-error\t\{\}|\{"note": .*, "segment_id": .*\})$')


def is_ratings(path: Path) -> bool:
    """People's ratings have the same header, and other metadata."""
    with path.open(encoding="utf-8") as lines:
        next(lines, "")
        return _has_ratings_header(path) and all(map(_OWN_RATING.search, lines))


def is_workbook(path: Path) -> bool:
    """XlsxWriter calls itself Excel 12. A program that saves the workbook again, as for a signature, does not."""
    with zipfile.ZipFile(path) as workbook:
        properties = workbook.read("docProps/app.xml")
    sheets = b"<vt:lpstr>Scorecard</vt:lpstr><vt:lpstr>Errors</vt:lpstr>"
    return sheets in properties and b"<AppVersion>12.0000<" in properties


def digest_file(copy: Path) -> Path:
    return copy.with_name(f".{copy.name}.sha256")


def is_digest_file(path: Path) -> bool:
    return path.name.startswith(".") and path.suffix == ".sha256"


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_untouched_copy(path: Path) -> bool:
    """A copy with notes looks like the translator's own file, and she may have corrected it. So its digest is kept."""
    return is_digest_file(path) or digest_file(path).read_text(encoding="ascii") == digest_of(path.read_bytes())
