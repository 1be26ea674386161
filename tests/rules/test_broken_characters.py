from tests.rules.findings import found


def test_utf8_read_as_windows_1252_is_marked():
    assert found("The size is good.", "Die GrÃ¶sse ist gut.") == [("Ã¶", "character encoding")]


def test_only_the_damage_that_the_source_lacks_is_marked_among_thousands():
    icons = " ".join(map(chr, range(0xE000, 0xE000 + 3000)))
    assert found(icons, icons + " \ufffd") == [("\ufffd", "character encoding")]
