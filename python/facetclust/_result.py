"""Reads the folder that a fit wrote."""

import functools
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ._report import Report

MODEL_FILE = "model.safetensors"

# What the command puts before text that a spreadsheet would run as a formula.
_APOSTROPHE = r"^'(?='*(\s*[=+\-@]|[\t\r]))"


def read_samples(folder: Path, index: pd.Index) -> pd.DataFrame:
    """Returns labels.csv under the samples' own index."""
    return pd.read_csv(folder / "labels.csv", usecols=lambda name: name != "id").set_axis(index)


def read_report(folder: Path) -> Report | None:
    page = folder / "report.html"
    return Report(page.read_bytes().decode()) if page.exists() else None


@dataclass
class Markers:
    """The table of all markers. It can have millions of rows, so it is parsed only when it is wanted."""

    content: bytes
    compressed: bool

    @classmethod
    def read(cls, folder: Path) -> "Markers | None":
        for path in folder.glob("report-tables/all-markers.csv*"):
            return cls(path.read_bytes(), path.suffix == ".gz")
        return None

    def table(self, unnamed_views: list[str]) -> pd.DataFrame:
        table = self._parsed.copy()
        if unnamed_views:
            # The command counts columns from 1.
            unnamed = table["view"].isin(unnamed_views)
            numbers = table.loc[unnamed, "feature"].str.extract(r"(\d+)$", expand=False).astype(int) - 1
            table.loc[unnamed, "feature"] = "x" + numbers.astype(str)
        return table

    @functools.cached_property
    def _parsed(self) -> pd.DataFrame:
        table = pd.read_csv(
            io.BytesIO(self.content),
            compression="gzip" if self.compressed else None,
            dtype={"view": str, "feature": str},
            keep_default_na=False,
            na_values=[""],
        )
        for name in ("view", "feature"):
            table[name] = table[name].fillna("").str.replace(_APOSTROPHE, "", regex=True)
        return table


def table_of(record: dict[str, Any], key: str, index: str) -> pd.DataFrame | None:
    """Returns a list of run.json as a table, or None if the fit has no such list."""
    return pd.DataFrame(record[key]).set_index(index) if record.get(key) else None
