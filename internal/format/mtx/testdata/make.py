"""Write the Matrix Market fixtures beside this file, with SciPy."""

import gzip
from pathlib import Path

import numpy as np
from scipy import io, sparse

GENERAL = np.array([[0, 1.5, 0], [-2, 0, 3e-5]])
SYMMETRIC = np.array([[1, 2, 0], [2, 0, 3], [0, 3, 4]])
SKEW = np.array([[0, -2, 1], [2, 0, -3], [-1, 3, 0]])

if __name__ == "__main__":
    here = Path(__file__).parent
    for symmetry, values in {"general": GENERAL, "symmetric": SYMMETRIC, "skew-symmetric": SKEW}.items():
        io.mmwrite(here / f"{symmetry}_array.mtx", values, symmetry=symmetry)
        io.mmwrite(here / f"{symmetry}_coordinate.mtx", sparse.coo_matrix(values), symmetry=symmetry)
    io.mmwrite(here / "pattern.mtx", sparse.coo_matrix(GENERAL), field="pattern", comment="two\nlines")
    (here / "zipped.mtx.gz").write_bytes(gzip.compress((here / "general_coordinate.mtx").read_bytes(), mtime=0))
