"""A run's errors as a terminal shows them. Many of one kind, or in one file, never hide another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from judge import escaping
from judge.exports.reviewed_passages import PassageError, ReviewedDocument, ReviewedPassage, reviewed_documents
from judge.grouping import grouped
from judge.mqm import SEVERITIES
from judge.runs.place_names import PlaceNames
from judge.runs.run import Run
from judge.tables.table import Table, text

FEW_ERRORS = 20
"""So many are all listed: of a whole run, or of one kind in one file."""
_EXAMPLES = 3
"""Of a kind that a file has more of."""
# More would bury the scores. The page and the exports have them all.
_MOST_LINES = 100
# About one line of a wide terminal.
_LONGEST_TEXT = 120


@dataclass(frozen=True, slots=True, eq=False)
class _Logged:
    reviewed: ReviewedDocument
    passage: ReviewedPassage
    placed: PassageError

    @property
    def kind(self) -> str:
        error = self.placed.error
        check = f" ({error.check})" if error.check and error.check not in error.type else ""
        return f"{error.severity} {error.type}{check}"

    @property
    def quotes(self) -> str:
        """The words at fault on each side, or with none the source, unless the message has them."""
        error, document = self.placed.error, self.reviewed.document
        source = document.source[slice(*error.source_place)] if error.source_place else ""
        sides = {"Text": error.span, "Source": source or ("" if error.span else self.passage.source)}
        said = escaping.one_line(self.placed.message)
        quotes = []
        for side, words in sides.items():
            quote = escaping.shortened(words, _LONGEST_TEXT)
            if quote not in said:
                quotes.append(f'{side}: "{quote}"')
                said += quote
        return " ".join(quotes)


def _logged(documents: Iterable[ReviewedDocument]) -> Iterator[_Logged]:
    for reviewed in documents:
        for passage in reviewed.passages:
            yield from (_Logged(reviewed, passage, placed) for placed in passage.standing)


def error_lines(run: Run) -> list[str]:
    """Those above minor and those on which the gate fails, or all if they are few. By kind, the worst first."""
    errors = list(_logged(reviewed_documents(run, gated=True)))
    if len(errors) > FEW_ERRORS:
        errors = [each for each in errors if each.placed.fails or each.placed.error.severity != "minor"]
    errors.sort(key=lambda each: -SEVERITIES.index(each.placed.error.severity))
    kinds = grouped(errors, lambda each: each.kind)
    files_by_kind = {kind: grouped(own, lambda each: each.reviewed.file) for kind, own in kinds.items()}
    shown = set(_in_turns(_in_turns(map(_listed, files.values())) for files in files_by_kind.values())[:_MOST_LINES])
    lines = []
    for kind, files in files_by_kind.items():
        lines.append(f"{len(kinds[kind]):,} {kind}" + (f" in {len(files):,} files:" if len(files) > 1 else ":"))
        unnamed = [own for own in files.values() if own[0] not in shown]
        for file, own in files.items():
            listed = [each for each in own if each in shown]
            lines += [f"{each.reviewed.log_line(each.passage, each.placed)} {each.quotes}" for each in listed]
            if 0 < len(listed) < len(own):
                lines.append(f"{file}: and {len(own) - len(listed):,} more.")
        if unnamed:
            lines.append(f"And {sum(map(len, unnamed)):,} in {len(unnamed):,} more files, which the page has.")
    return list(map(escaping.one_line, lines))


def _listed(errors: list[_Logged]) -> list[_Logged]:
    return errors if len(errors) <= FEW_ERRORS else errors[:_EXAMPLES]


def _in_turns(groups: Iterable[list[_Logged]]) -> list[_Logged]:
    """The first of each, then the second of each, and so on."""
    return [each for turn in zip_longest(*groups) for each in turn if each]


def error_table(run: Run) -> Table:
    """For a document with few errors."""
    rows = []
    for each in _logged(reviewed_documents(run)):
        error, document = each.placed.error, each.reviewed.document
        system, judge = run.names.system(document.system), run.names.judge(each.reviewed.judge)
        section = f"{each.reviewed.name} ({system}), judged by {judge}"
        is_placed = error.segment or error.place or error.source_place
        where = PlaceNames(document).of(error, (0, 0)) if is_placed else each.passage.name
        severity = f"{error.severity} (waived)" if error.waived else error.severity
        explanation = escaping.shortened(error.explanation, _LONGEST_TEXT)
        rows.append([section, where, severity, error.type, f"{explanation} {each.quotes}"])
    columns = list(map(text, ("Document", "Where", "Severity", "Type", "Explanation")))
    return Table("errors", "Errors.", columns, rows, run.sample_notes, sections=True)
