"""The manual's Python examples run as they stand."""

import re
import shutil

import pytest

from tests.conftest import ROOT

EXAMPLES = {
    f"{page.stem} {number}": code
    for page in sorted((ROOT / "docs").glob("*.md"))
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_documented_example_runs(provider, name):
    shutil.copytree(ROOT / "examples", "examples")
    exec(compile(EXAMPLES[name], name, "exec"), {"__name__": "example"})
