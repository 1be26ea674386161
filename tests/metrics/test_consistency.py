from judge.metrics.consistency import UNKNOWN, by_glossary
from judge.terminology.term_passages import paragraph_links, term_passages
from tests.samples import prose


def renderings(document):
    found = term_passages(document, "simplemma")
    return [candidate.text for passage in found for candidate in by_glossary(passage, "simplemma")]


def test_the_longest_rendering_is_taken():
    assert renderings(prose("The fund.", "Die Pensionskasse.", terms={"fund": ["Kasse", "Pensionskasse"]})) == [
        "Pensionskasse"
    ]


def test_an_inflected_rendering_is_recognised():
    assert renderings(prose("Two houses.", "Zwei Häuser.", terms={"house": "Haus"})) == ["Haus"]


def test_each_paragraph_gives_a_candidate():
    document = prose("A fund.\n\nThe fund.", "Ein Fonds.\n \nDer Topf.", terms={"fund": "Fonds"})
    assert renderings(document) == ["Fonds", UNKNOWN]


def test_blank_lines_at_the_end_make_no_paragraph():
    blank_lines = "\n" * 20_000
    document = prose("One.\n\nTwo." + blank_lines, "Eins.\n\nZwei." + blank_lines)
    assert [document.source[slice(*link.source)].strip() for link in paragraph_links(document, "simplemma")] == [
        "One.",
        "Two.",
    ]
