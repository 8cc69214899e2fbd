"""Describe array files as SciPy, NumPy and h5py read them, for the Go tests.

python oracle.py DIR PATTERN... > oracle.json
"""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import h5py
import numpy as np
import scipy.io
import scipy.sparse
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Array | scipy.sparse.sparray
Summary: TypeAlias = dict[str, object]


def digest(values: Array) -> str:
    """Hash float32 values in row-major order, with one form of NaN and of zero."""
    flat = np.asarray(values).astype("<f4").ravel()
    flat[np.isnan(flat)] = np.nan
    flat[flat == 0] = 0
    return hashlib.sha256(flat.tobytes()).hexdigest()[:16]


def text_digest(strings: list[str]) -> Summary:
    """Hash strings, so that a description holds none of a file's content."""
    return {"text": hashlib.sha256("".join(s + "\n" for s in strings).encode()).hexdigest()[:16]}


def exact_digits(value: Array) -> Summary:
    """Give the text that goes with a vector of whole numbers that float32 rounds."""
    if value.size != max(value.shape):
        return {}
    exact, single = value.ravel().tolist(), value.ravel().astype("f4").tolist()
    known = [(a, b) for a, b in zip(exact, single, strict=True) if not np.isnan(b)]
    if all(np.trunc(float(a)) == float(a) for a, _ in known) and any(a != b for a, b in known):
        return text_digest(["" if np.isnan(float(a)) else str(int(a)) for a in exact])
    return {}


def describe(value: Matrix | None) -> Summary:
    """Summarize a sparse matrix, or an array of numbers or strings."""
    if value is None or value.dtype.kind not in "biufSU" or value.dtype == np.longdouble:
        return {"kind": "skipped"}
    if not isinstance(value, np.ndarray):
        return {"kind": "sparse", "shape": value.shape, "digest": digest(value.toarray())}
    value = np.atleast_1d(value)
    if value.dtype.kind in "SU":
        return {"kind": "text", "shape": value.shape} | text_digest(value.astype(str).ravel().tolist())
    return {"kind": "dense", "shape": value.shape, "digest": digest(value), **exact_digits(value)}


def describe_matlab(name: str, value: Matrix | None, cell: str = "") -> Iterator[Summary]:
    """Summarize a MATLAB array whose characters are one to an element."""
    place: Summary = {"name": name, "cell": cell} if cell else {"name": name}
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "UO":
        yield place | describe(value)
    elif value.dtype.kind == "U" and value.ndim == 2:
        rows = ["".join(row).rstrip() for row in value] if value.size else []
        yield place | {"kind": "text", "shape": value.shape} | text_digest(rows)
    elif value.dtype.kind == "U" or value.size == 0:
        yield place | describe(None)
    elif (joined := join_cells(value)) is not None:
        yield place | describe(joined)
    else:
        for i, element in enumerate(value.ravel(order="F"), 1):
            yield from describe_matlab(f"{name}{{{i}}}", element, name)


def join_cells(cells: Array) -> Array | None:
    """Make one array of cells that are all strings or all single numbers."""
    flat = cells.ravel()
    if not all(isinstance(c, np.ndarray) for c in flat):
        return None
    is_text = [c.dtype.kind == "U" for c in flat]
    if any(is_text) and all(c.size == 0 or (t and len(c) == 1) for c, t in zip(flat, is_text, strict=True)):
        return np.array(["".join(c.ravel()).rstrip() for c in flat]).reshape(cells.shape)
    if all(c.size == 1 and c.dtype.kind in "biuf" for c in flat):
        return np.array([c.item() for c in flat]).reshape(cells.shape)
    return None


def from_hdf5(node: h5py.HLObject) -> Matrix | None:
    """Return an array of a version 7.3 file as loadmat would, or None for a struct or object."""
    matlab_class = node.attrs["MATLAB_class"].decode()
    if "MATLAB_sparse" in node.attrs:
        shape = int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1
        entries = [node[key][()] if key in node else np.zeros(0, int) for key in ("data", "ir", "jc")]
        return None if entries[0].dtype.names else scipy.sparse.csc_array(tuple(entries), shape=shape)
    if isinstance(node, h5py.Group) or "MATLAB_object_decode" in node.attrs:
        return None
    if "MATLAB_empty" in node.attrs:
        return np.zeros(node[()], {"char": "U1", "cell": "O"}.get(matlab_class, "f8"))
    value = node[()].T
    if matlab_class == "cell":
        for index in np.ndindex(value.shape):
            value[index] = from_hdf5(node.file[value[index]])
    return value.astype("<u4").view("<U1") if matlab_class == "char" else value


def describe_mat(path: Path) -> list[Summary]:
    """Summarize a MAT-file of either version."""
    if h5py.is_hdf5(path):
        with h5py.File(path) as file:
            arrays = {name: from_hdf5(file[name]) for name in file if not name.startswith("#")}
    else:
        loaded = scipy.io.loadmat(path, chars_as_strings=False)
        arrays = {name: value for name, value in loaded.items() if not name.startswith("__")}
    return [summary for name, value in arrays.items() for summary in describe_matlab(name, value)]


def describe_numpy(path: Path) -> list[Summary]:
    """Summarize an .npy or .npz file."""
    content = np.load(path)
    if isinstance(content, np.ndarray):
        return [{"name": path.stem} | describe(content)]
    if "format" in content:
        return [{"name": path.stem} | describe(scipy.sparse.load_npz(path))]
    summaries = []
    for name in content:
        try:
            summaries.append({"name": name} | describe(content[name]))
        except ValueError:  # a pickle
            summaries.append({"name": name} | describe(None))
    return summaries


def to_json(folder: Path, patterns: list[str]) -> str:
    """Describe the files that match, with one variable a line."""
    entries = []
    for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
        summaries = describe_mat(path) if path.suffix == ".mat" else describe_numpy(path)
        lines = ",\n".join("  " + json.dumps(summary) for summary in summaries)
        entries.append(f"{json.dumps(path.relative_to(folder).as_posix())}: [\n{lines}\n]")
    return "{\n" + ",\n".join(entries) + "\n}\n"


if __name__ == "__main__":
    sys.stdout.write(to_json(Path(sys.argv[1]), sys.argv[2:]))
