import pytest

import judge


def document(system):
    """Its source has 10 words, so one minor error is 100 points for each 1,000."""
    source = "Close the cover before you switch the pump on again."
    translation = "Schließen Sie den Deckel, bevor Sie die Pumpe wieder einschalten."
    return judge.Document(source=source, translation=translation, source_lang="en", target_lang="de", system=system)


def one_minor_error(document, window):
    if document.system == "unjudged":
        raise TimeoutError
    return [judge.MqmError(span="Deckel", severity="minor")]


@pytest.mark.parametrize(("limit", "status"), [(100.1, "pass"), (100, "pass"), (99.9, "fail")])
def test_only_a_penalty_above_the_limit_fails(limit, status):
    assert judge.evaluate([document("judged")], one_minor_error, fail_above=limit).gate.status == status


@pytest.mark.parametrize("systems", [("judged", "unjudged"), ("unjudged", "judged")])
def test_a_run_with_a_failing_system_and_an_unjudged_one_is_incomplete(systems):
    gate = judge.evaluate(map(document, systems), one_minor_error, fail_on="minor").gate
    assert sorted(each.status for each in gate.cards) == ["fail", "incomplete"]
    assert gate.status == "incomplete"
