"""Markdown is read as structure: what `rules` finds in its words, its code and its markup."""

import random
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import judge
from judge.windows.markdown import parse

SOURCE = """---
title: How to feed the starter
---

import Tabs from '@theme/Tabs';

# Feeding the starter {#feeding}

1. Weigh 50 g of flour in a clean jar, and wait until
   the scale has come to rest.
1. Then open `recipe.yaml` and read [the guide](https://example.org/en/flour).

<Note>

A cold kitchen slows the starter down.[^1]

</Note>

| Flour | Taste | Rise |
|---|---|---|
| Rye | Sour and earthy | Quick |
| Spelt | Mild | Slow |
| Wheat | Sweet and a little nutty | Steady |

- Keep the lid **loose**.
- Never use a metal spoon.
- Mark the level with tape.

![A jar of dough](jar.png)

[^1]: Below 18 degrees it hardly moves.
"""
GERMAN = """---
title: How to feed the starter
---

import Tabs from '@theme/Tabs';

# Den Sauerteig füttern {#feeding}

1. Wiegen Sie 50 g Mehl in einem sauberen Glas ab und warten Sie, bis die Waage ruhig steht.
2. Öffnen Sie dann `recipe.yaml` und lesen Sie [die Anleitung](https://example.org/de/flour).

<Note>

In einer kalten Küche geht der Teig langsamer.[^1]

</Note>

| Mehl | Geschmack | Trieb |
|---|---|---|
| Roggen | Sauer und erdig | Schnell |
| Dinkel | Mild | Langsam |
| Weizen | Süß und ein wenig nussig | Stetig |

* Lassen Sie den Deckel **locker**.
* Nehmen Sie nie einen Metalllöffel.
* Markieren Sie den Stand mit Klebeband.

![Ein Glas mit Teig](jar.png)

[^1]: Unter 18 Grad regt er sich kaum.
"""


def markdown(source, translation, language="de", **fields):
    return judge.Document(
        source=source, translation=translation, source_lang="en", target_lang=language, markdown=True, **fields
    )


def errors_in(document):
    (assessment,) = judge.evaluate([document], "rules").assessments
    return [error for judgement in assessment.judgements for error in judgement.errors]


def found(source, translation, language="de", **fields):
    """Each error's check and severity, and its text on the side that has it."""
    return [
        (error.check, error.severity, error.span or source[slice(*error.source_place)])
        for error in errors_in(markdown(source, translation, language, **fields))
    ]


@pytest.mark.parametrize("suffix", [".md", ".mdx", ".markdown"])
def test_a_right_translation_has_no_error(suffix, tmp_path):
    (tmp_path / f"a.en{suffix}").write_text(SOURCE, encoding="utf-8")
    (tmp_path / f"a.de{suffix}").write_text(GERMAN, encoding="utf-8-sig", newline="\r\n")
    [document] = judge.read(tmp_path / f"a.de{suffix}", source=tmp_path / f"a.en{suffix}")
    assert document.markdown
    assert errors_in(document) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("`recipe.yaml`", "recipe.yaml"),
        ("<Note>", "<!--\nA cold kitchen slows the starter down.\n\nIt has 40 more words to say.\n-->\n<Note>"),
        ("<Note>", "{/* A cold kitchen slows the starter down. */}\n\n<Note>"),
        ("{#feeding}", "{#fuettern-2}"),
        ("example.org/de/", "de.example.org/"),
        ("[^1]", "[^kalt]"),
    ],
)
def test_what_a_reader_does_not_see_is_no_error(old, new):
    assert found(SOURCE, GERMAN.replace(old, new)) == []


@pytest.mark.parametrize(
    ("translated", "lost"),
    [
        ("| Roggen | Sauer und erdig | Schnell |\n", "| Rye | Sour and earthy | Quick |"),
        ("| Dinkel | Mild | Langsam |\n", "| Spelt | Mild | Slow |"),
        ("| Weizen | Süß und ein wenig nussig | Stetig |\n", "| Wheat | Sweet and a little nutty | Steady |"),
        ("* Lassen Sie den Deckel **locker**.\n", "Keep the lid **loose**."),
        ("# Den Sauerteig füttern {#feeding}\n", "# Feeding the starter"),
    ],
)
def test_a_lost_row_item_or_heading_is_named_however_short(translated, lost):
    assert found(SOURCE, GERMAN.replace(translated, "")) == [("missing", "critical", lost)]


@pytest.mark.parametrize(
    ("old", "new", "check", "severity"),
    [
        ("|\n|", "|\n\n|", "rendering", "major"),
        ("|---|---|---|", "|---|---|", "rendering", "major"),
        ("| Mild | Langsam", "| Mild, langsam", "rendering", "major"),
        ("# Den", "#Den", "rendering", "major"),
        ("# Den", "## Den", "rendering", "minor"),
        ("[^1]: ", "[^1]： ", "rendering", "major"),
        ("langsamer.[^1]", "langsamer.[^2]", "rendering", "major"),
        ("langsamer.[^1]", "langsamer.", "rendering", "major"),
        ("Anleitung](", "Anleitung] (", "rendering", "major"),
        ("**locker**", "** locker **", "rendering", "minor"),
        ("`recipe.yaml`", "`rezept.yaml`", "code", "major"),
        ("`recipe.yaml`", "die Datei", "code", "minor"),
        ("import Tabs", "import Reiter", "code", "major"),
        ("/de/flour", "/sugar", "link", "major"),
        ("/de/flour", "/de/mehl", "link", "minor"),
        ("[die Anleitung](https://example.org/de/flour)", "die Anleitung", "link", "major"),
        ("</Note>", "", "tag", "major"),
        ("Ein Glas mit Teig", "A jar of dough", "untranslated", "minor"),
        ("50 g", "500 g", "number", "major"),
    ],
)
def test_each_fault_is_one_error(old, new, check, severity):
    assert [error[:2] for error in found(SOURCE, GERMAN.replace(old, new))] == [(check, severity)]


def test_a_translators_note_is_minor():
    note = "<Note>\n\nAnmerkung der Übersetzung: In Bayern heißt dieser Teig auch Dampfl, und man führt ihn fester.\n\n</Note>\n\n"
    assert {error[1] for error in found(SOURCE, GERMAN.replace("| Mehl", note + "| Mehl"))} == {"minor"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("https://en.wikipedia.org/wiki/Sourdough", "https://de.wikipedia.org/wiki/Sauerteig"),
        ("https://example.org/docs/rye.html", "https://de.old.example.org/docs/rye.html"),
        ("https://example.org/en-US/docs/rye", "https://example.org/de/docs/rye"),
        ("#the-starter", "#der-sauerteig"),
    ],
)
def test_a_link_to_the_same_page_in_the_target_language_is_no_error(old, new):
    assert found(f"Read [about it]({old}) first.", f"Lesen Sie zuerst [darüber]({new}).") == []


def test_addresses_tags_comments_and_code_hold_no_terms():
    source = 'Read [this](/flour/rye) and `rye`. <!-- rye -->\n\n<Rye kind="rye">\n\nBake it.\n\n</Rye>\n'
    translation = source.replace("Read [this]", "Lesen Sie [dies]").replace(" and", " und").replace("Bake it", "Backen")
    document = markdown(source, translation, glossary=judge.Glossary.of({"rye": "Roggen", "flour": "Mehl"}))
    (assessment,) = judge.evaluate([document], "rules").assessments
    assert [(judgement.window.terms, judgement.errors) for judgement in assessment.judgements] == [((), ())]


def in_code(language, source, translation):
    page = "{}\n\n```" + language + "\n{}\n```\n"
    return found(page.format("Run this.", source), page.format("Führen Sie das aus.", translation))


@pytest.mark.parametrize(
    ("language", "source", "translation"),
    [
        ("js", "// Wait\nsay('Hello');", '// Warten,\n// bis es geht\nsay("Hallo");'),
        ("js", "s = 'Winner: ' + name;", "s = name + ' hat gewonnen';"),
        ("js", "say(`Added ${n} to ${list}`)", "say(`${list} hat nun ${n}`)"),
        ("jsx", "<p>Ann's list: {n} left</p>;\ngo(1);", "<p>{n} auf der Liste</p>;\ngo(1);"),
        ("tsx", 'const a: Array<B> = <C title="Hi">Go</C>', 'const a: Array<B> = <C title="Tag">Los</C>'),
        (
            "python",
            'def f():\n    """Bake it."""\n    print("Done")  # now',
            'def f():\n    """Backen."""\n    print("Fertig")',
        ),
        ("sh", 'git commit -m "add it"  # save', 'git commit -m "neu dazu"  # sichern'),
        ("html", '<a title="Home">Go home</a><!-- x -->', '<a title="Start">Zum Start</a>'),
        ("yaml", "title: My bread  # name", "title: Mein Brot"),
        ("json", '{"title": "My bread"}', '{"title": "Mein Brot"}'),
        ("js", 'price = "$1"', 'price = "1 €"'),
        ("jsx", "<p>\n  You said {a}\n  to {b}\n</p>", "<p>\n  Zu {b}\n  sagten Sie {a}\n</p>"),
        ("bash", "oven heat <your name>", "oven heat <Ihr Name>"),
        ("console", "$ oven heat\nIt is hot!", "$ oven heat\nEr ist heiß!"),
        ("diff", "+ heat() // at once", "+ heat() // sofort"),
        ("php", '// greet\necho "Hello";', '// grüßen\necho "Hallo";'),
        ("sql", "SELECT 'none' -- why", "SELECT 'keine' -- warum"),
    ],
)
def test_comments_and_strings_may_be_translated(language, source, translation):
    assert in_code(language, source, translation) == []


@pytest.mark.parametrize(
    ("language", "source", "translation", "spans"),
    [
        ("js", "a(old);\nb(1);\nc(2); // two", "a(all);\nb(1);\nc(3); // drei", ["a(all);", "c(3);"]),
        ("js", "a(1);\nb(1);", "a(2);\nb(2);", ["a(2);", "b(2);"]),
        ("js", "copy('all', from, to);", "copy('all', to, from);", ["to, from);"]),
        ("js", "import { a } from 'oven';", "import { a } from 'ofen';", ["'ofen';"]),
        ("js", "load('./bread.json');", "load('./brot.json');", ["load('./brot.json');"]),
        ("js", "a();\nb();\nc();", "a();\nc();", ["b();"]),
        ("jsx", "<p>It's {count}</p>", "<p>Es sind {anzahl}</p>", ["{anzahl}</p>"]),
        ("python", "if x > 1:\n    pass", "if x >= 1:\n    pass", [">="]),
        ("python", "if x:\n    a()\n    b()", "if x:\n    a()\nb()", ["b()"]),
        ("yaml", "loaves: 3\nwarm: true", "loaves: 5\nwarm: wahr", ["5", "wahr"]),
        ("json", '{"title": "My bread"}', '{"titel": "Mein Brot"}', ['{"titel":']),
        ("toml", 'oven = "^1.0"', 'oven = "^2.0"', ['"^2.0"']),
        ("console", "# oven heat", "# oven cool", ["cool"]),
        ("console", "oven heat now", "oven cool now", ["cool"]),
        ("", "oven heat --until warm", "oven heizen --until warm", ["heizen"]),
    ],
)
def test_each_other_change_of_code_is_a_major_error(language, source, translation, spans):
    assert in_code(language, source, translation) == [("code", "major", span) for span in spans]


def test_prose_in_a_block_without_a_language_is_one_minor_error():
    errors = in_code("", "The dough rises.\nThe oven heats.", "Der Teig geht.\nDer Ofen heizt.")
    assert [error[:2] for error in errors] == [("code", "minor")]


def test_a_lost_block_of_code_is_named_and_shifts_no_other():
    blocks = [f"{text}\n\n```js\n{code}\n```\n\n" for text, code in [("Mix.", "mix([a]);"), ("Rest.", "rest({b});")]]
    translation = "Mischen.\n\n" + blocks[1].replace("Rest.", "Ruhen.")
    assert found("".join(blocks), translation) == [("code", "major", "mix([a]);")]


def test_inline_code_is_where_the_markdown_parser_finds_it():
    draw = random.Random(1)
    parser = MarkdownIt()
    for _ in range(300):
        text = "x" + "".join(draw.choices(["`", "``", "\\", " a", "b "], k=10)) + "x"
        expected = [each.content.split() for each in parser.parse(text)[1].children if each.type == "code_inline"]
        assert [mark.value.split() for mark in parse(text)[1]] == expected, text


def test_any_text_has_ordered_marks_and_equals_itself():
    draw = random.Random(2)
    parts = [
        *SOURCE.splitlines(keepends=True),
        "```js\n",
        "<!--",
        "-->",
        "{/*",
        "<pre>",
        "</pre>",
        "$$",
        "> ",
        "    ",
        "\r",
    ]
    for _ in range(60):
        text = "Bread.\n\n" + "".join(draw.choices(parts, k=12))
        edges = [edge for mark in parse(text)[1] for edge in mark.span]
        assert edges == sorted(edges), text
        assert errors_in(replace(markdown(text, text), target_lang="en")) == [], text


def test_real_translations_of_a_wrapped_source_have_no_critical_error(data):
    folder = data / "strings" / "semver"
    documents = judge.read([folder / f"spec.{each}.md" for each in ("ja", "pl", "tr")], source=folder / "spec.en.md")
    assert "critical" not in set(judge.evaluate(documents, "rules").errors["severity"])


def test_a_lost_section_is_named_with_its_own_heading():
    source = "## Changes\n\nThe lid now closes with a soft click.\n\n## Care\n\nDescale it every 30 days.\n"
    lost = [error[2] for error in found(source, "## Pflege\n\nEntkalken Sie ihn alle 30 Tage.\n")]
    assert lost == ["## Changes", "The lid now closes with a soft click."]


@pytest.mark.parametrize(
    ("source", "translation", "severities"),
    [
        ("### Style Props\n\nThey are new.", "### Style Props\n\n它们是新的。", ["minor"]),
        ("### knead", "### `knead`", []),
        (
            "See [Why the dough needs a long cold rest](/a).",
            "详见 [Why the dough needs a long cold rest](/a)。",
            ["minor"],
        ),
        (
            "It prints:\n\n* out of flour\n\n```js\nsay('out of flour')\n```",
            "输出：\n\n* out of flour\n\n```js\nsay('out of flour')\n```",
            ["minor"],
        ),
        (
            "Bake it.\n\nLet it cool on [a rack](/a) for an hour.",
            "烘烤。\n\nLet it cool on [a rack](/a) for an hour.",
            ["critical"],
        ),
    ],
)
def test_english_that_a_page_only_quotes_is_no_major_error(source, translation, severities):
    assert [error[1] for error in found(source, translation, "zh")] == severities


@pytest.mark.parametrize(
    ("old", "new", "errors"),
    [("heat", "heat()", 0), ("<input>", "<input />", 0), ("a + b", "a - b", 1), ("a.b", "a,b", 1)],
)
def test_inline_code_may_differ_only_in_what_surrounds_a_name(old, new, errors):
    assert len(found(f"Then write `{old}` there.", f"Schreiben Sie dort `{new}` hin.")) == errors


@pytest.mark.parametrize(
    "markup",
    [
        '{{< include "before-you-bake.md" >}}',
        "{% highlight ruby %}\nputs the_weight of this\n{% endhighlight %}",
        "::: bakery.oven.Oven\n    options:\n      show_source: false",
        ":bread: :bread: :fire:",
        "$$\nw = f + s\n$$",
    ],
)
def test_the_syntax_of_site_generators_is_no_text(markup):
    assert found(f"Heat the oven.\n\n{markup}\n", f"加热烤箱。\n\n{markup}\n", "zh") == []


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("{{< note >}}\nBake it.\n{{< /note >}}", "{{< note >}}\nBacken Sie es.", [("tag", "major")]),
        (":::tip\n\nBake it.\n\n:::", ":::tip\n\nBacken Sie es.", [("tag", "major")]),
        ("---\n# page\nslug: a\n---\nBake it.", "Backen Sie es.", [("rendering", "major")]),
        ("Buy:\n\n- `rye`\n- `oat`\n- `corn`", "Kaufen:\n\n- `rye`\n- `corn`", [("missing", "critical")]),
        ("Buy:\n\n- 20 eggs\n", "Kaufen:\n\n- 20 Eier\n- Salz\n", [("rendering", "minor")]),
        ("It is $$.\n\nBake 20 buns.\n\nOr $$.", "Es ist $$.\n\nBacke 30 Wecken.\n\nOder $$.", [("number", "major")]),
        ("Press <kbd>Ctrl</kbd> or [Esc].", "Drücken Sie <kbd>Strg</kbd> oder [Esc] (Abbruch).", []),
        ("See ![the oven](img/oven.png).", "Siehe ![den Ofen](img/oven-de.png).", []),
        ("Read [the terms](TERMS).", "Lesen Sie [die Regeln](../TERMS).", [("link", "minor")]),
        ("Visit [us](https://example.org).", "Besuchen Sie [uns](https://example.com).", [("link", "major")]),
        ("> Run:\n> ```js\n> // go\n> go();\n> ```", "> Los:\n> ```js\n> // a\n> // b\n> go();\n> ```", []),
    ],
)
def test_markup_of_real_sites(source, translation, expected):
    assert [error[:2] for error in found(source, translation)] == expected


def test_a_lost_and_an_added_block_of_code_shift_none_between_them():
    steps = [f"{21 + 11 * size}.\n\n```js\nheat({'[' * size}{']' * size})\n```\n\n" for size in range(9)]
    source = "".join(f"Do step {each}" for each in steps[:-1])
    translation = "".join(f"Tu Schritt {each}" for each in steps[1:])
    assert not any(error.explanation.startswith("Code differs") for error in errors_in(markdown(source, translation)))


def test_line_ends_of_windows_change_nothing():
    assert found(SOURCE, GERMAN.replace("\n", "\r\n")) == []
