"""Count what `rules` raises on strings that products ship, where nearly every alarm is false.

python analysis/shipped_strings.py DATA [--list]      # DATA holds strings/; Django's PO files come with its package

--list prints each major or critical error, to be read. Empty targets are real, and are left out.
"""

import logging
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib import metadata
from pathlib import Path

import judge


def django_catalogues() -> list[Path]:
    paths = [Path(str(file.locate())) for file in metadata.files("django") or () if file.suffix == ".po"]
    return sorted(path for path in paths if not locale_of(path).startswith("en"))


def locale_of(catalogue: Path) -> str:
    return catalogue.parents[1].name


def products(data: Path) -> Iterator[tuple[str, list[judge.Document]]]:
    strings = data / "strings"
    for name, pattern in (("dotnet", "*.xlf"), ("focus-ios", "*/*.xliff"), ("symfony", "*.xlf")):
        yield name, [each for path in sorted((strings / name).glob(pattern)) for each in read(path)]
    yield "android", read(strings / "android")
    yield "rails", read(strings / "rails")
    source = strings / "semver/spec.en.md"
    pages = sorted(set(source.parent.glob("spec.*.md")) - {source})
    yield "semver", [each for path in pages for each in read(path, source=source)]
    yield "django", [each for path in django_catalogues() for each in read(path)]


def read(path: Path, **options: object) -> list[judge.Document]:
    try:
        documents = judge.read(path, **options)  # type: ignore[arg-type]
    except judge.InputError as error:
        print(f"Not read: {error}")
        return []
    return [replace(each, doc=f"{'/'.join(path.parts[-5:])} {each.doc}") for each in documents]


def main(data: Path, lists: bool) -> None:
    logging.getLogger("judge").setLevel(logging.ERROR)
    for name, documents in products(data):
        run = judge.evaluate(documents, "rules")
        translated = sum(each.target[0] < each.target[1] for document in documents for each in document.segments)
        serious: Counter[str | None] = Counter()
        minor = 0
        for assessment in run.assessments:
            for error in (error for judgement in assessment.judgements for error in judgement.errors):
                minor += error.severity == "minor"
                if error.severity != "minor" and error.check != "missing":
                    serious[error.check] += 1
                    if lists:
                        print(listed(error, assessment.document))
        languages = len({document.target_lang for document in documents})
        print(
            f"{name}: {translated:,} translated segments in {languages} locales; {minor} minor errors; "
            f"{serious.total()} major or critical: {dict(serious.most_common())}"
        )


def listed(error: judge.MqmError, document: judge.Document) -> str:
    source, target = document.source[slice(*error.source_place or (0, 0))], error.span
    if segment := next((each for each in document.segments if each.id == error.segment), None):
        source, target = document.source[slice(*segment.source)], document.translation[slice(*segment.target)]
    return f"{error.check}\t{document.target_lang}\t{error.segment}\t{error.explanation}\t{source!r}\t{target!r}"


if __name__ == "__main__":
    is_valid = len(sys.argv) > 1 and sys.argv[2:] in ([], ["--list"])
    main(Path(sys.argv[1]), "--list" in sys.argv) if is_valid else sys.exit(__doc__)
