"""Runs the code of the guide, beside the tutorial's tables."""

import re
import shutil
from pathlib import Path
from typing import Any

import pytest

from support import ROOT, TUTORIAL


def test_the_guide(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    """The blocks of code are one program. A block of text shows all that the code before it prints."""
    monkeypatch.chdir(shutil.copytree(TUTORIAL, tmp_path, dirs_exist_ok=True))
    monkeypatch.setenv("MPLBACKEND", "agg")
    names: dict[str, Any] = {}
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    for code, shown in re.findall(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", page, re.DOTALL):
        exec(code, names)
        assert capsys.readouterr().out == shown
    # scanpy records the colours that it gave to the clusters.
    assert len(names["cells"].uns["facet_colors"]) == names["cells"].uns["facet"]["n_clusters"]
