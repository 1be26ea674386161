"""Small inputs that several tests share."""

import json
from pathlib import Path

import judge
from judge.readers.units import Unit, join

EXAMPLES = Path(__file__).parents[1] / "examples"
MANUAL = [EXAMPLES / "manual.de.md", "--source", EXAMPLES / "manual.en.md", "--glossary", EXAMPLES / "terms.csv"]
CLEAN = {"errors": [], "quality_score": 100}


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def prose(source, translation, source_lang="en", target_lang="de", terms=None, **names):
    glossary = terms if isinstance(terms, judge.Glossary) else judge.Glossary.of(terms or {})
    return judge.Document(
        source=source,
        translation=translation,
        source_lang=source_lang,
        target_lang=target_lang,
        glossary=glossary,
        **names,
    )


def segmented(*pairs, languages=("en", "de"), doc="0", system="mt"):
    return join((Unit(str(number), *pair) for number, pair in enumerate(pairs, 1)), languages, doc, system)


def sentence_pairs(count, start=100):
    """Sentences of varied length that a number ties to their translations."""
    return [
        (
            f"Pump {n} moves water{' from the lower basin' * (n % 3)} at night{' and rests by day' * (n % 2)}.",
            f"Pumpe {n} fördert nachts Wasser{' aus dem unteren Becken' * (n % 3)}{' und ruht am Tag' * (n % 2)}.",
        )
        for n in range(start, start + count)
    ]


def report(sentences=9, doc=0, **names):
    pairs = sentence_pairs(sentences, 100 + 1000 * doc)
    return prose(" ".join(one for one, _ in pairs), " ".join(other for _, other in pairs), doc=str(doc), **names)


def report_files(documents, sentences):
    """Arguments for `judge run` on folders of such reports."""
    for number in range(documents):
        write(f"en/{number}.txt", report(sentences, number).source)
        write(f"de/{number}.txt", report(sentences, number).translation)
    return ["de", "--source", "en", "--source-lang", "en", "--target-lang", "de"]


def read_reports():
    return judge.read("de", source="en", source_lang="en", target_lang="de")


def error(span="", severity="major", type="mistranslation", category="accuracy", explanation="Wrong."):
    return {
        "error_span": span,
        "explanation": explanation,
        "error_category": category,
        "error_type": type,
        "severity": severity,
    }


def reply(*errors):
    return {"errors": list(errors), "quality_score": 50}


def errors_of(run):
    return [error for each in run.assessments for judgement in each.judgements for error in judgement.errors]


def verdicts(run):
    return [judgement.verdict for each in run.assessments for judgement in each.judgements]
