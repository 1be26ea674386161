from itertools import pairwise
from pathlib import Path

import pytest
from matplotlib.colors import to_rgb

from judge.display_names import DisplayNames
from judge.mqm import Failed, Judged
from judge.results.comparison import comparison_of
from judge.results.error_plots import ErrorPlots
from judge.results.results import Results
from judge.results.score_plots import ranking_plot, scatter_plot
from judge.tables import figures
from judge.tables.figures import wrapped
from tests.report.samples import assessment_of, first_word, run_from, run_of, run_of_variants, run_with_own_categories
from tests.report.stand_ins import run_by_stand_ins
from tests.samples import prose


@pytest.fixture(autouse=True)
def style():
    with figures.style():
        yield


def lightness(colour):
    red, green, blue = to_rgb(colour)
    return 0.3 * red + 0.59 * green + 0.11 * blue


@pytest.mark.parametrize(("milder", "worse"), list(pairwise(figures.SEVERITY_COLOURS.values())))
def test_a_worse_severity_is_darker_in_greyscale(milder, worse):
    assert lightness(milder) - lightness(worse) > 0.2


def test_the_ranking_plot_marks_the_mean():
    (panel,) = ranking_plot(Results(run_of_variants())).axes
    assert list(panel.get_lines()[0].get_xdata()) == [3]


def error_plots(run, judge="mine"):
    return list(ErrorPlots(Results(run)).of(judge))


def type_labels(figure):
    return [label.get_text() for label in figure.axes[0].get_yticklabels()][1:]


def screen(**names):
    return prose("A screen.", "Uma tela.", **names)


def test_the_plot_of_error_types_has_the_runs_own_types():
    (figure,) = error_plots(run_with_own_categories())
    assert set(type_labels(figure)) == {"voice", "clause"}


def test_types_of_one_name_in_two_categories_have_a_bar_each():
    errors = [first_word(category=category, type="tone") for category in ("lore", "style")]
    (figure,) = error_plots(run_of([screen()], [errors]))
    assert type_labels(figure) == ["lore: tone", "style: tone"]


def test_the_judges_error_plots_share_their_order_and_scale():
    found = {"mine": (first_word(type="omission"),), "harsh": (first_word(type="addition"),) * 200}
    run = run_from([assessment_of(name, screen(), Judged(errors)) for name, errors in found.items()])
    (mine,), (harsh,) = error_plots(run), error_plots(run, "harsh")
    assert type_labels(mine) == type_labels(harsh) == ["addition", "omission"]
    assert mine.axes[0].get_xlim() == harsh.axes[0].get_xlim() == (0, 210)


def test_an_error_plot_tells_a_total_from_no_submission_no_verdict_and_fewer_documents():
    verdicts = [
        (screen(system="a", mode="proper", doc="1"), Judged((first_word(),) * 2)),
        (screen(system="a", mode="proper", doc="2"), Judged((first_word(),))),
        (screen(system="a", mode="random"), Failed("refused")),
        (screen(system="a", mode="third"), Judged(())),
        (screen(system="b", mode="noterm"), Judged(())),
    ]
    (figure,) = error_plots(run_from([assessment_of("mine", *each) for each in verdicts]))
    (panel,) = [each for each in figure.axes if each.get_title() == "a"]
    totals = sorted((each for each in panel.texts if each.get_ha() == "left"), key=lambda each: each.xy[1])[:4]
    assert [each.get_text() for each in totals] == ["3", "not judged", "not submitted", "0 in 1 document"]


def test_many_systems_fill_several_pages_of_error_plots():
    documents = [screen(system=f"s{each}", mode=mode) for each in range(9) for mode in ("proper", "random", "noterm")]
    plots = error_plots(run_by_stand_ins(documents, ["mine"], most_errors=100))
    assert max(figure.get_figheight() for figure in plots) <= figures.MAX_HEIGHT
    assert sorted(filter(None, (panel.get_title() for each in plots for panel in each.axes))) == [
        f"s{n}" for n in range(9)
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Command A Translate", "Command A\nTranslate"), ("organizers_MADLAD", "organizers_\nMADLAD")],
)
def test_a_title_breaks_between_words(name, expected):
    assert wrapped(name, 0.8, 7) == expected


def test_a_word_that_is_too_long_for_a_title_is_cut_and_not_broken():
    start, end = wrapped("Donaudampfschifffahrtsgesellschaft", 0.8, 7).split("…")
    assert "Donaudampfschifffahrtsgesellschaft".startswith(start)
    assert "Donaudampfschifffahrtsgesellschaft".endswith(end)


@pytest.fixture
def scatter():
    """Nine systems. One judge finds 0 to 8 errors, and the other 8 to 0."""
    assessments = [
        assessment_of(name, screen(system=f"s{number}"), Judged((first_word(),) * count))
        for name, counts in (("up", range(9)), ("down", range(8, -1, -1)))
        for number, count in enumerate(counts)
    ]
    return scatter_plot(comparison_of(run_from(assessments).with_names(DisplayNames({"s0": "First"}))))


def test_the_scatter_plot_gives_its_correlation(scatter):
    assert scatter.axes[0].get_title().endswith("r = -1.00, τ = -1.00, n = 9")


def test_each_system_has_its_own_look_in_the_scatter_plot(scatter):
    assert len({(line.get_color(), line.get_marker()) for line in scatter.legends[0].legend_handles}) == 9


def test_the_scatter_plot_has_the_display_names(scatter):
    assert scatter.legends[0].get_texts()[0].get_text() == "First"


@pytest.mark.plots
def test_a_pdf_embeds_its_font_as_truetype():
    figures.save(ranking_plot(Results(run_of_variants())), Path(), "ranking")
    assert b"/FontFile2" in Path("ranking.pdf").read_bytes()


def test_a_long_label_keeps_its_end():
    assert figures.short("anthropic:claude-sonnet-4-5-20250929") == "anthropic:claude-so…20250929"
