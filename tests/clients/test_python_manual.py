"""The examples of `docs/python.md`."""

import re
import shutil
import sys
from pathlib import Path

from harness import ROOT, run


def test_the_examples_run(tmp_path: Path) -> None:
    script = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))
    shutil.copy(ROOT / "tests/frozen/dragonwood-house.json", tmp_path / "game.json")
    scores, action, last = run(sys.executable, "-c", script, cwd=tmp_path).splitlines()
    assert re.fullmatch(r"\[\d+, \d+\]", scores)
    assert "'type': 'move'" in action
    assert last.startswith("acted [")
