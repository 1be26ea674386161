import csv
from pathlib import Path

import judge
from judge.results.mqm_tables import domain_table
from judge.results.results import Results
from tests.samples import prose

MAJOR_ERRORS = {("A", "news"): 1, ("B", "news"): 2, ("A", "social"): 3, ("B", "social"): 0}


def planted(document, window):
    count = MAJOR_ERRORS[document.system, document.domain]
    return [judge.MqmError(span=word, severity="major") for word in document.translation.split()[:count]]


def run_of(*domains, **keywords):
    documents = [
        prose("One two three.", "Eins zwei drei.", system=system, doc=domain, domain=domain)
        for system in "AB"
        for domain in domains
    ]
    return judge.evaluate(documents, planted, **keywords)


def test_systems_are_scored_within_each_domain(no_plots):
    run_of("news", "social", out="run")
    rows = csv.DictReader(Path("run/tables/domains.csv").read_text(encoding="utf-8-sig").splitlines())
    found = [(row["Domain"], row["System"], float(row["MQM"])) for row in rows]
    assert found == [("news", "A", 5), ("news", "B", 10), ("social", "B", 0), ("social", "A", 15)]


def test_one_domain_gets_no_table():
    assert domain_table(Results(run_of("news"))) is None


def test_a_stored_run_can_be_split_by_domain():
    run_of("news", "social", out="run", report=False)
    run = judge.Run.open("run")
    assert run.scores.groupby("domain")["mqm"].sum().to_dict() == {"news": 15, "social": 15}
    assert run.segment_scores.groupby("domain")["mqm"].sum().to_dict() == {"news": 15, "social": 15}
    assert run.errors["domain"].value_counts().to_dict() == {"news": 3, "social": 3}
