from tests.rules.findings import errors_in, found
from tests.samples import segmented


def test_numbered_arguments_may_change_places():
    assert found("Save 20% on %1$s and %2$d.", "Sparen Sie 20 % bei %2$d und %1$s.") == []


def test_the_attributes_of_a_tag_may_be_translated():
    assert found('<a title="Home">Go</a><br/>', '<a title="Start">Los</a><br>') == []


def test_a_changed_placeholder_is_marked():
    assert found("Hello {name}.", "Hallo {Name}.") == [("{Name}", "markup")]


def test_a_lost_placeholder_is_named_among_thousands():
    source = " ".join(f"{{{number}}}" for number in range(3000))
    (error,) = errors_in(segmented((source, source.replace("{1234}", ""))))
    assert error.explanation == "Tags or placeholders differ: the translation lacks {1234}."
