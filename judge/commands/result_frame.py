"""What a command whose result is a table returns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from types import MappingProxyType
from typing import Any

import pandas as pd

from judge.accounts import Account
from judge.report.account_tables import estimate_table
from judge.report.table import Table


class ResultFrame(pd.DataFrame):
    """A data frame of the rows that `--json` prints. A copy or a pickle keeps the attributes below."""

    json_rows: Sequence[Mapping[str, Any]] = ()
    tables: Sequence[Table] = ()
    """What the command prints. Each has `markdown()`, `latex()` and `csv()`."""
    accounts: Mapping[str, Account] = MappingProxyType({})
    """What each model spent."""
    complete: bool = True
    """False if something that the rows should rest on was not judged or not answered."""

    def copy(self, deep: bool = True) -> "ResultFrame":  # type: ignore[misc]
        """The `copy` module comes here too."""
        return _with_results(super().copy(deep), self.json_rows, self.tables, self.accounts, self.complete)

    def __reduce__(self) -> tuple[Any, ...]:
        return _with_results, (pd.DataFrame(self), self.json_rows, self.tables, dict(self.accounts), self.complete)


def result_frame(
    rows: Sequence[Mapping[str, Any]],
    tables: Sequence[Table],
    accounts: Mapping[str, Account] | None = None,
    complete: bool = True,
) -> ResultFrame:
    return _with_results(pd.DataFrame(list(rows)), rows, tables, accounts or {}, complete)


def _with_results(
    cells: pd.DataFrame,
    rows: Sequence[Mapping[str, Any]],
    tables: Sequence[Table],
    accounts: Mapping[str, Account],
    complete: bool,
) -> ResultFrame:
    frame = ResultFrame(cells)
    frame.json_rows = rows
    frame.tables = tables
    frame.accounts = accounts
    frame.complete = complete
    return frame


def estimate_frame(accounts: Mapping[str, Account]) -> ResultFrame:
    """The result of a dry run."""
    rows = [asdict(account.estimate) for account in accounts.values() if account.estimate]
    return result_frame(rows, [estimate_table(accounts)], accounts)
