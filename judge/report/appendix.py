"""`appendix.tex`: a LaTeX document of a run's tables and figures."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from judge import escaping
from judge.grouping import grouped
from judge.runs.records import CONSENSUS
from judge.runs.run import Run
from judge.signature import Signature
from judge.tables.labels import counted, listed
from judge.tables.latex import LATEX_MARK, PACKAGES, beyond_pdflatex, breakable, caption_text
from judge.tables.table import Table

log = logging.getLogger(__name__)

APPENDIX = "appendix.tex"
_FONT = "Noto Serif CJK TC"
_ENGINE_NOTICE = (
    "Some names or prompts have characters that pdfLaTeX cannot set, and shows as boxes. Compile with LuaLaTeX "
    f"or XeLaTeX and the font {_FONT}, or give display names in judge.toml."
)
# The text block of an ACL paper. Floats follow each other from the top of the page, however much of it they fill.
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2.5cm]{geometry}
\renewcommand{\topfraction}{1}
\renewcommand{\bottomfraction}{1}
\renewcommand{\textfraction}{0}
\renewcommand{\floatpagefraction}{0.9}
% The default dollar sign can come from a bitmap font, which publishers refuse.
\DeclareTextCommand{\textdollar}{OT1}{\textup{\char36}}
\makeatletter
\renewcommand{\fps@table}{!htbp}
\renewcommand{\fps@figure}{!htbp}
\setlength{\@fptop}{0pt}
\setlength{\@fpsep}{24pt}
\makeatother"""
# The typewriter font has other characters in the place of these.
_STRAIGHT_QUOTES = str.maketrans({"“": '"', "”": '"', "„": '"', "–": "-", "—": "-"})
_TERMS_SHOWN = {"window": "the glossary entries of that window", "document": "the glossary entries of the document"}
# Leaves a tenth of the page for the caption.
_MAX_FIGURE_HEIGHT = r"0.88\textheight"


@dataclass(frozen=True, slots=True)
class Plot:
    """`name` is that of its files in `plots/`. Its caption is the `title` and then the `details`."""

    name: str
    title: str
    details: str
    figure: Figure


@dataclass(frozen=True, slots=True)
class AppendixSection:
    title: str
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()


def write_appendix(run: Run, sections: Sequence[AppendixSection], folder: Path) -> None:
    """It takes the tables and plots from their files in the folder."""
    filled = [section for section in sections if section.tables or section.plots]
    signature = breakable(f"Signature: {run.signature.replace('|', ' | ')}")
    body = [r"\section{Method}", breakable(method_paragraph(run))]
    body += [rf"\begin{{flushleft}}\small {signature}\end{{flushleft}}", *_prompt_lines(run)]
    body += [line for section in filled for line in _section_lines(section)]
    tables = [table.latex() for section in filled for table in section.tables]
    if characters := beyond_pdflatex("".join(body + tables)):
        log.warning("%s: %s", APPENDIX, _ENGINE_NOTICE)
        head = [f"{LATEX_MARK} {_ENGINE_NOTICE}", "% !TeX program = lualatex", _PREAMBLE, PACKAGES]
        head += _font_lines(characters)
        body.insert(0, rf"\ifPDFTeX\noindent\textbf{{{_ENGINE_NOTICE}}}\fi")
    else:
        head = [f"{LATEX_MARK} Compile it twice in this folder: pdflatex appendix", _PREAMBLE, PACKAGES]
    lines = [*head, r"\begin{document}", r"\appendix", *body, r"\end{document}", ""]
    (folder / APPENDIX).write_bytes("\n".join(lines).encode())


def _prompt_lines(run: Run) -> Iterator[str]:
    prompted = (name for name, record in run.judge_records.items() if record.prompt)
    for prompt, judges in grouped(prompted, lambda name: run.judge_records[name].prompt or "").items():
        names = listed([run.names.judge(name) for name in judges])
        lines = prompt.translate(_STRAIGHT_QUOTES).splitlines()
        yield r"\section{Prompt}"
        yield breakable(f"The prompt of {names}. Each name in braces stands for a text.")
        yield r"\begin{flushleft}\scriptsize\ttfamily"
        yield from (rf"{breakable(line)}\par" if line.strip() else r"\smallskip" for line in lines)
        yield r"\end{flushleft}"
    yield r"\clearpage"


def _font_lines(characters: Sequence[str]) -> Iterator[str]:
    yield r"\usepackage{iftex}"
    yield r"\ifPDFTeX"
    yield rf"\AtEndDocument{{\typeout{{{_ENGINE_NOTICE}}}}}"
    for character in characters:
        yield rf"\DeclareUnicodeCharacter{{{ord(character):04X}}}{{\framebox[0.9em]{{}}}}"
    yield r"\else"
    yield r"\usepackage{fontspec}"
    yield rf"\setmainfont{{{_FONT}}}[AutoFakeSlant]"
    yield r"\tracinglostchars=3 % A character that the font lacks is an error, and not a blank."
    yield r"\fi"


def _section_lines(section: AppendixSection) -> Iterator[str]:
    yield rf"\section{{{section.title}}}"
    for table in section.tables:
        yield rf"\input{{tables/{escaping.file_name(table.name)}.tex}}"
    for plot in section.plots:
        stem = escaping.file_name(plot.name)
        yield r"\begin{figure*}"
        yield r"\centering"
        yield rf"\includegraphics[width=\linewidth,height={_MAX_FIGURE_HEIGHT},keepaspectratio]{{plots/{stem}.pdf}}"
        yield rf"\caption{{{caption_text(f'{plot.title}. {plot.details}')}}}"
        yield rf"\label{{fig:{stem.replace('_', '-')}}}"
        yield r"\end{figure*}"
    yield r"\clearpage"


def method_paragraph(run: Run) -> str:
    systems = {each.system for each in run.documents}
    sources = {(each.direction, each.doc) for each in run.documents}
    size = f"{counted(len(sources), 'source document')}, as translated by {counted(len(systems), 'system')}"
    sentences = [f"We evaluate {size}, with automatic Multidimensional Quality Metrics (MQM) annotation."]
    alike = grouped(run.judges, lambda name: tuple(_description(run.judge_records[name].signature)))
    for description, judges in alike.items():
        subject = "The judge" if len(judges) == 1 else "Each of the judges"
        sentences.append(f"{subject} {listed([run.names.judge(name) for name in judges])} {' '.join(description)}")
    weights = str(run.scoring.weights)
    scheme = (
        f"{listed(weights.split(','))} for minor, major and critical" if "," in weights else f"the {weights} scheme"
    )
    sentences.append(
        f"A document's MQM score is the sum of its errors' weights ({scheme}), "
        "and a system's score is its mean over the documents that were judged in full for every system."
    )
    return " ".join([*sentences, *run.sample_notes])


def _description(signature: Signature) -> Iterator[str]:
    if signature.judge == CONSENSUS:
        yield f"keeps the errors that at least {signature.parameter_values().get('votes', 2)} of the others marked."
    elif signature.judge == "rules":
        yield "checks terms, numbers, tags, language and coverage by fixed rules."
    elif not signature.prompt:
        yield f"marks errors in windows of {counted(signature.window or 1, 'sentence')}."
    else:
        terms = _TERMS_SHOWN.get(signature.terms or "") if signature.glossary != "none" else None
        window = f"one window of {counted(signature.window or 1, 'sentence')} at a time"
        yield f"is a language model, which marks errors in {window}{f', and is shown {terms}' if terms else ''}."
        if signature.context and signature.method != "segment":
            yield f"It reads the source and translation as context, up to {signature.context:,} tokens."
        if signature.gaps:
            yield "Source text without a translation is judged in windows of its own."
        if signature.examples:
            yield "It is shown human ratings of other translations of the same source."
        if signature.repeats and signature.repeats > 1:
            yield f"Each window is judged {signature.repeats} times."
        if signature.result == "quality":
            yield "As in Error Span Annotation, it also scores each window from 0 to 100, which ranks the systems."
