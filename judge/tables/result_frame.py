"""What a command whose result is a table returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from types import MappingProxyType
from typing import Any

import pandas as pd

from judge import escaping
from judge.accounts import Account
from judge.tables.costs import estimate_table
from judge.tables.table import Table


class ResultFrame(pd.DataFrame):
    """A data frame of the rows that `--json` prints. A copy or a pickle keeps the attributes below."""

    json_rows: Sequence[Mapping[str, Any]] = ()
    tables: Sequence[Table] = ()
    """What the command prints. Each has `markdown()`, `latex()` and `csv()`."""
    accounts: Mapping[str, Account] = MappingProxyType({})
    """What each model spent."""
    complete: bool = True
    """False if something that the rows should rest on was not judged or not answered."""
    failures: Sequence[str] = ()
    """Why the command's gate failed, if it has one."""
    by_document: Callable[[], pd.DataFrame] = pd.DataFrame

    @property
    def document_scores(self) -> pd.DataFrame:
        """Of `score`: a row for each document, as in `document_metrics.csv`. Made on first use, as it is slow."""
        return self.by_document()

    @property
    def passed(self) -> bool:
        return self.complete and not self.failures

    def copy(self, deep: bool = True) -> "ResultFrame":  # type: ignore[misc]
        """The `copy` module comes here too."""
        return _with_results(super().copy(deep), self._results())

    def __reduce__(self) -> tuple[Any, ...]:
        return _with_results, (
            pd.DataFrame(self),
            self._results() | {"by_document": partial(pd.DataFrame, self.document_scores)},
        )

    def _results(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name in ResultFrame.__annotations__}


def result_frame(
    rows: Sequence[Mapping[str, Any]],
    tables: Sequence[Table],
    accounts: Mapping[str, Account] | None = None,
    complete: bool = True,
    failures: Sequence[str] = (),
    columns: Sequence[str] | None = None,
) -> ResultFrame:
    """`columns` are for a result that can have no rows."""
    results = {"json_rows": rows, "tables": tables, "accounts": dict(accounts or {})}
    cells = pd.DataFrame(list(rows), columns=None if columns is None else list(columns))
    return _with_results(cells, results | {"complete": complete, "failures": failures})


def _with_results(cells: pd.DataFrame, results: Mapping[str, object]) -> ResultFrame:
    frame = ResultFrame(cells)
    for name, value in results.items():
        setattr(frame, name, value)
    return frame


def estimate_frame(accounts: Mapping[str, Account]) -> ResultFrame:
    """The result of a dry run."""
    rows = [asdict(account.estimate) for account in accounts.values() if account.estimate]
    return result_frame(rows, [estimate_table(accounts)], accounts)


def frame_csv(frame: pd.DataFrame) -> str:
    cells = frame.astype(object).where(frame.notna(), None)
    return escaping.csv_text([list(frame.columns), *cells.to_numpy().tolist()])
