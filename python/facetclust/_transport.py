"""Hands samples to the command, as NumPy files and a description that internal/run/arrays.go reads."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ._samples import Samples
from ._view import Matrix, spell

INPUT = "python.arrays.json"

_VALUES_AT_A_TIME = 1 << 20


def write(folder: Path, samples: Samples, **facts: object) -> None:
    """Writes INPUT, and a file for each view."""
    views: list[dict[str, Any]] = []
    for number, (view, rows) in enumerate(zip(samples.views, samples.rows, strict=True)):
        in_line = np.array_equal(rows, np.arange(view.values.shape[0]))
        views.append(
            {
                "name": view.name,
                "file": _write_matrix(folder / str(number), view.values).name,
                "rows": None if in_line else rows.tolist(),
                "features": view.features,
                "kind": view.kind,
                "categories": [{"column": title, "levels": levels} for title, levels in view.categories.items()]
                or None,
            }
        )
    ids = [spell(name) for name in samples.names()]
    (folder / INPUT).write_text(json.dumps({"ids": ids, "views": views, **facts}))


def _write_matrix(stem: Path, values: Matrix) -> Path:
    """Writes float32, which is all that the command keeps. It refuses what overflows, and says where."""
    with np.errstate(over="ignore"):
        if sparse.issparse(values):
            path = stem.with_suffix(".npz")
            sparse.save_npz(path, values.astype(np.float32, copy=False), compressed=False)
            return path
        # Row by row, so that the command can map the file, and in pieces, so that there is no second copy in memory.
        path, step = stem.with_suffix(".npy"), max(1, _VALUES_AT_A_TIME // values.shape[1])
        with path.open("wb") as file:
            np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": values.shape})
            for start in range(0, len(values), step):
                file.write(np.ascontiguousarray(values[start : start + step], dtype="<f4").data)
        return path
