"""Runs the code of the docs, beside the tutorial's tables."""

import re
import shutil
from pathlib import Path
from typing import Any

import pytest

from support import ROOT, TUTORIAL


def run_page(page: str, language: str, folder: Path, capsys: pytest.CaptureFixture[str]) -> dict[str, Any]:
    """Runs a page's blocks as one program. A block of text shows all that the code before it prints."""
    shutil.copytree(TUTORIAL, folder, dirs_exist_ok=True)
    names: dict[str, Any] = {}
    blocks = re.findall(rf"```{language}\n(.*?)```(?:\s*```text\n(.*?)```)?", (ROOT / page).read_text("utf-8"), re.S)
    for code, shown in blocks:
        exec(compile(code, page, "exec"), names)
        assert capsys.readouterr().out.split() == shown.split()
    return names


def test_the_guide(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = run_page("docs/python.md", "python", tmp_path, capsys)
    # scanpy records the colours that it gave to the clusters.
    assert len(names["cells"].uns["facet_colors"]) == names["cells"].uns["facet"]["n_clusters"]
