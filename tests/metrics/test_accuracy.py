from dataclasses import replace

import pytest

import judge
from judge.metrics.corpus import corpora
from tests.samples import prose, segmented


def accuracy(document):
    return corpora([document])[0].row["proper_term_accuracy"]


def test_a_document_earns_the_share_of_occurrences_that_it_renders():
    document = prose("Fund fund fund fund.", "Fonds Kasse fonds Topf.", terms={"fund": ["Fonds", "Kasse"]})
    assert accuracy(document) == 3 / 4


def test_a_document_earns_nothing_for_surplus_renderings():
    assert accuracy(prose("Bank.", "Bank Bank.", terms={"bank": "Bank"})) == 1


def test_a_term_that_the_reference_does_not_render_is_not_counted():
    document = prose("Bank. Party.", "Bank. Fest.", terms={"bank": "Bank", "art": "Kunst"}, reference="Bank. Feier.")
    assert accuracy(document) == 1


def test_a_sentence_matches_by_the_surface_or_the_lemma():
    document = segmented(("Two houses.", "Zwei Häuser."), ("A house.", "Ein Heim."), ("A tree.", "Ein Baum."))
    assert accuracy(replace(document, glossary=judge.Glossary.of({"house": "Haus"}))) == 0.5


@pytest.mark.parametrize("as_segment", [True, False])
def test_thousands_of_terms_in_one_text_are_each_counted(as_segment):
    terms = {f"part{number}x": f"Teil{number}x" for number in range(3000)}
    source = " ".join(terms)
    every_third = " ".join(list(terms.values())[::3])
    document = segmented((source, every_third)) if as_segment else prose(source, every_third)
    assert accuracy(replace(document, glossary=judge.Glossary.of(terms))) == 1 / 3
