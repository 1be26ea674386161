from itertools import pairwise
from pathlib import Path

import pytest
from matplotlib.colors import to_rgb

from judge.report import figures
from judge.report.error_type_plot import error_type_plot
from judge.report.ranking_plot import ranking_plot
from judge.report.results import Results
from tests.report.samples import run_of_variants, run_with_own_categories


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


def test_the_plot_of_error_types_has_the_runs_own_types():
    (panel,) = error_type_plot(Results(run_with_own_categories()), "mine").axes
    assert {label.get_text() for label in panel.get_yticklabels()} == {"voice", "clause"}


def test_a_pdf_embeds_its_font_as_truetype():
    figures.save(ranking_plot(Results(run_of_variants())), Path(), "ranking")
    assert b"/FontFile2" in Path("ranking.pdf").read_bytes()


def test_a_long_label_keeps_its_end():
    assert figures.short("anthropic:claude-sonnet-4-5-20250929") == "anthropic:claude-so…20250929"
