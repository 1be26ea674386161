"""Which terms fail, and whether the glossary helped, on examples that can be counted by hand."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

import judge
from judge.rules.renderings import PhraseSearch
from tests.reviews.deliveries import as_prose, as_segments

GLOSSARY = judge.Glossary.of({"valve": "Ventil", "safety valve": "Sicherheitsventil", "pump": "Pumpe"})
PAIRS = [
    ("Open the valve and close the other valves.", "Öffnen Sie das Ventil und schließen Sie die anderen Ventile."),
    ("Then check the safety valve.", "Prüfen Sie dann den Nothahn."),
    ("Clean the valve and the pump.", "Reinigen Sie den Hahn und den Motor."),
    ("Call the foreman.", "Rufen Sie den Meister."),
]
FINDINGS = {
    "Nothahn": ("major", "Wrong."),
    "Hahn": ("minor", "The glossary has Ventil."),
    "Motor": ("critical", 'This is not what "pump" means.'),
    "Meister": ("minor", "The trade says Vorarbeiter."),
}


def reviser(document, window):
    words = document.translation[slice(*window.target)].replace(".", "").split()
    return [
        judge.MqmError(span=word, type="terminology_mismatch", severity=severity, explanation=explanation)
        for word, (severity, explanation) in FINDINGS.items()
        if word in words
    ]


@pytest.mark.parametrize("shape", [as_prose, as_segments])
def test_each_term_has_its_counts_its_errors_and_what_was_written(shape):
    judge.evaluate([replace(shape(PAIRS), glossary=GLOSSARY)], reviser, out="run")
    stored = pd.read_csv("run/term_scores.csv")
    columns = ["term", "occurrences", "approved", "errors", "penalty", "written"]
    assert stored[columns].to_numpy().tolist() == [
        ["pump", 1, 0, 1, 10, "Motor"],
        ["safety valve", 1, 0, 1, 5, "Nothahn"],
        ["valve", 3, 2, 1, 1, "Hahn"],
    ]
    pd.testing.assert_frame_equal(judge.Run.open("run").term_scores, stored, check_dtype=False)
    assert "4 terminology errors, of which 1 fit no entry" in Path("run/tables/worst_terms.md").read_text(
        encoding="utf-8"
    )


def test_an_unjudged_window_has_no_occurrences_and_a_run_without_terms_no_table():
    def failing(document, window):
        if window.index == 0:
            raise ConnectionError("no answer")
        return []

    run = judge.evaluate([replace(as_segments(PAIRS), glossary=GLOSSARY)], failing, window=1)
    assert run.term_scores.set_index("term").loc["valve", "occurrences"] == 1
    assert judge.evaluate([as_segments(PAIRS)], reviser, out="run", report=False).term_scores.empty
    assert not Path("run/term_scores.csv").exists()


@pytest.mark.parametrize(
    ("reference", "doubted"),
    [
        (None, ["pump", "safety valve"]),
        ("Ventil Ventile\nSicherheitsventil\nVentil Motor\nMeister", ["pump"]),
    ],
)
def test_an_entry_is_doubted_if_the_reference_or_else_nearly_every_system_departs_from_it(reference, doubted):
    documents = [replace(as_segments(PAIRS, system=name), glossary=GLOSSARY, reference=reference) for name in "ABC"]
    judge.evaluate(documents, reviser, out="run", report=False)
    judge.write_report("run")
    assert sorted(pd.read_csv("run/tables/doubtful_entries.csv")["Term"]) == doubted


def in_modes(faults):
    """Each translation has as many wrong terms as `faults` says, of six."""
    return [
        replace(
            as_segments(
                [(f"Open valve {n}.", f"{'Hahn' if n < count else 'Ventil'} {n} öffnen.") for n in range(6)],
                doc=str(doc),
                system=system,
            ),
            mode=mode,
            glossary=GLOSSARY,
            reference="\n".join(f"Ventil {n} öffnen." for n in range(6)),
        )
        for (system, mode), counts in faults.items()
        for doc, count in enumerate(counts)
    ]


FAULTS = {
    ("A", "proper"): [0, 0, 1, 0, 1, 0, 0, 2],
    ("A", "noterm"): [3, 2, 5, 1, 4, 4, 2, 5],
    ("B", "proper"): [1, 2, 3, 1, 2, 3, 1, 2],
    ("B", "noterm"): [2, 1, 3, 2, 1, 3, 2, 1],
}


def test_the_glossarys_effect_is_paired_by_document_and_judge_score_adds_its_metrics():
    documents = in_modes(FAULTS)
    judge.evaluate(documents, reviser, out="run", window=1)
    table = pd.read_csv("run/tables/glossary_effect.csv").set_index("System")
    assert table["Terminology errors"].to_dict() == {"A": -22 / 8, "B": 0, "All systems": -22 / 16}
    assert table["Other errors"].tolist() == [0, 0, 0]
    peer = stats.ttest_rel(FAULTS["A", "proper"], FAULTS["A", "noterm"]).confidence_interval()
    assert tuple(table.loc["A", ["MQM low", "MQM high"]]) == pytest.approx(tuple(peer), abs=0.4)
    assert Path("run/plots/glossary_effect.pdf").exists()

    judge.score(documents, run="run", out="run")
    joined = pd.read_csv("run/tables/glossary_effect.csv").set_index("System")
    assert joined.loc["A", "Term acc."] == pytest.approx(100 * 22 / 48)
    assert joined.loc["A", "chrF++"] > 0 > joined.loc["A", "MQM"]
    judge.write_report("run")


def approved(documents):
    return judge.evaluate(documents, "rules").term_scores.set_index("term")["approved"].to_dict()


def test_one_word_is_the_rendering_of_one_occurrence():
    pairs = [("Shut the valve and the safety valve.", "Den Hahn und das Sicherheitsventil schließen.")]
    assert approved([replace(as_segments(pairs), glossary=GLOSSARY)]) == {"valve": 0, "safety valve": 1}
    pairs = [("The fund beat the other fund.", "Der Fonds schlug den anderen.")]
    glossary = judge.Glossary.of({"fund": ["Fonds", "der Fonds", "FONDS"]})
    assert approved([replace(as_segments(pairs), glossary=glossary)]) == {"fund": 1}


def test_each_row_is_held_to_its_own_terms():
    rows = [("Hahn", "Hahn"), ("Ventil", "Hahn"), ("Klappe", "Ventil")]
    records = [{"en": "A valve.", "de": f"Ein {written}.", "terms": {"valve": wanted}} for wanted, written in rows]
    assert approved(judge.read(records)) == {"valve": 1}


def test_a_table_names_modes_and_systems_without_the_glossary_cast_no_doubt_on_it():
    records = [
        {"system": system, "Mode": mode, "en": "A valve.", "de": f"Ein {word}."}
        for system in "ABC"
        for mode, word in (("baseline", "Hahn"), ("with_glossary", "Ventil"))
    ]
    judge.evaluate([replace(each, glossary=GLOSSARY) for each in judge.read(records)], reviser, out="run")
    assert pd.read_csv("run/tables/glossary_effect.csv")["MQM"].tolist() == [1] * 4
    assert pd.read_csv("run/tables/doubtful_entries.csv").empty


def test_errors_without_categories_are_unknown_and_not_zero(provider):
    run = judge.evaluate([replace(as_segments(PAIRS), glossary=GLOSSARY)], "gpt-4o", method="esa")
    assert run.term_scores["errors"].isna().tolist() == [True] * 3


def test_a_folders_renderings_are_looked_for_again_only_where_the_text_has_changed(monkeypatch):
    judge.evaluate([replace(as_segments(PAIRS), glossary=GLOSSARY)], reviser, out="run", report=False)
    searched, times = [], PhraseSearch.times
    monkeypatch.setattr(PhraseSearch, "times", lambda *given: searched.append(given[1]) or times(*given))
    judge.write_report("run")
    fixed = [(source, target.replace("Nothahn", "Sicherheitsventil")) for source, target in PAIRS]
    run = judge.evaluate([replace(as_segments(fixed), glossary=GLOSSARY)], reviser, out="run", report=False)
    assert searched == [fixed[1][1]]
    assert run.term_scores.set_index("term")["approved"].to_dict() == {"pump": 0, "valve": 2, "safety valve": 1}
