from tests.rules.findings import errors_in, found
from tests.samples import segmented

LONG = "Open the shut-off valve slowly, and wait until the pipes are quiet before you start the pump."
LONG_GERMAN = "Öffnen Sie das Absperrventil langsam und warten Sie, bis die Leitungen ruhig sind, bevor Sie starten."


def test_an_empty_segment_is_a_critical_error():
    (error,) = errors_in(segmented(("Open it.", "Öffnen Sie es."), ("Close it.", "")))
    assert error.severity == "critical"


def test_a_far_too_short_translation_is_an_omission():
    assert found(LONG, "Öffnen.") == [("", "omission")]


def test_a_far_too_long_translation_is_an_addition():
    assert found("Open it.", LONG_GERMAN) == [(LONG_GERMAN, "addition")]
