"""Write the test files of the matlab and npy packages, and their oracle.json."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import oracle
import scipy.io
import scipy.sparse
from oracle import Array

FORMATS = Path(__file__).resolve().parent.parent
INTEGERS = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]
rng = np.random.default_rng(0)


def extremes(dtype: str) -> Array:
    """Return a 2 by 3 matrix that reaches the ends of its type's range."""
    if np.dtype(dtype).kind == "f":
        return np.array([[np.nan, -np.inf, 6e-8], [-1.5, 0.1, 65504]], dtype)
    info = np.iinfo(dtype)
    return np.array([[info.min, 1, 2], [3, 4, info.max]], dtype)


def sparse() -> scipy.sparse.csc_array:
    """Return a small sparse matrix that is not square."""
    return scipy.sparse.random_array((6, 9), density=0.25, format="csc", rng=rng)


def cell(*elements: object, rows: int = 1) -> Array:
    """Return a cell array, filled row by row."""
    cells = np.empty(len(elements), object)
    for i, element in enumerate(elements):
        cells[i] = element
    return cells.reshape(rows, -1)


def matlab_variables() -> dict[str, object]:
    """Return one variable of every kind."""
    return {dtype: extremes(dtype) for dtype in [*INTEGERS, "f4", "f8"]} | {
        "images": rng.integers(0, 256, (3, 5, 4, 2), "u1"),
        "mask": np.array([[True, False], [True, True]]),
        "ids": np.array([[2**53 + 1, 2**53 + 2]]),
        "unsigned_ids": np.array([[2**63 + 1, 2**63 + 2]], "u8"),
        "dates": np.array([[20240101.0], [np.nan], [20240103.0]]),
        "nothing": np.zeros((0, 3)),
        "sparse": sparse(),
        "sparse_mask": sparse() > 0.5,
        "sparse_zeros": scipy.sparse.csc_array((3, 2)),
        "sparse_complex": sparse() * 1j,
        "complex": np.array([[1 + 2j, 3]]),
        "title": "Zürich",
        "padded": np.array(["a  ", "bé ", "ccc"]),
        "names": cell("é", "", "three", np.zeros((0, 0)), "five", "six", rows=2),
        "classes": cell(*(np.array([[value]]) for value in (3.0, 1.0, 2.0, 1.5)), rows=2),
        "X": cell(rng.normal(size=(4, 3)), {"a": 1}, sparse(), cell(np.eye(2), "note"), rows=2),
        "no_cells": np.empty((0, 0), object),
        "options": {"k": 3},
    }


@contextmanager
def create_v73(path: Path) -> Iterator[h5py.File]:
    """Create an HDF5 file behind a MAT-file's header."""
    with h5py.File(path, "w", userblock_size=512) as file:
        yield file
    with path.open("r+b") as raw:
        raw.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def as_stored(value: Array) -> Array:
    """Return numbers in the type that MATLAB gives them in HDF5."""
    if value.dtype.kind == "c":
        return np.ascontiguousarray(value).view([("real", "f8"), ("imag", "f8")])
    return value.astype("u1") if value.dtype == bool else value


def save_v73(group: h5py.Group, name: str, value: object) -> h5py.HLObject:
    """Store a value as MATLAB does."""
    if isinstance(value, dict):
        node, matlab_class = group.create_group(name), "struct"
    elif isinstance(value, scipy.sparse.csc_array):
        node, matlab_class = group.create_group(name), "double"
        node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
        node["jc"] = value.indptr.astype("u8")
        if value.nnz:
            node["ir"], node["data"] = value.indices.astype("u8"), as_stored(value.data)
    else:
        node, matlab_class = save_array_v73(group, name, np.asarray(value))
    node.attrs["MATLAB_class"] = np.bytes_(matlab_class)
    return node


def save_array_v73(group: h5py.Group, name: str, value: Array) -> tuple[h5py.Dataset, str]:
    """Store a dense, character or cell array, and return it with its class."""
    classes = {"U": "char", "O": "cell", "b": "logical", "f": "double", "c": "double"}
    matlab_class = classes.get(value.dtype.kind, value.dtype.name)
    if matlab_class == "char":
        value = np.array([[ord(c) for c in row] for row in np.atleast_1d(value)], "u2")
    if value.size == 0:
        node = group.create_dataset(name, data=np.array(value.shape, "u8"))
        node.attrs["MATLAB_empty"] = np.uint8(1)
        return node, matlab_class
    if matlab_class == "cell":
        refs = group.file.require_group("#refs#")
        saved = [save_v73(refs, f"{name}_{i}", element).ref for i, element in enumerate(value.ravel())]
        value = np.array(saved, h5py.ref_dtype).reshape(value.shape)
    compression = "gzip" if value.size > 100 else None
    return group.create_dataset(name, data=as_stored(value).T, compression=compression), matlab_class


def write_matlab(folder: Path) -> None:
    """Write good files, and in bad/ the ones to refuse."""
    variables = matlab_variables()
    scipy.io.savemat(folder / "v5_plain.mat", variables)
    scipy.io.savemat(folder / "v5_compressed.mat", variables, do_compression=True)
    with create_v73(folder / "v73.mat") as file:
        for name, value in variables.items():
            save_v73(file, name, value)
        table = save_v73(file, "table", np.array([[0xDD000000, 2, 1, 1, 1, 1]], "u4"))
        table.attrs.update(MATLAB_class=np.bytes_("table"), MATLAB_object_decode=np.int32(3))
    with create_v73(folder / "bad/cycle.mat") as file:
        looped = save_v73(file, "X", cell(np.eye(2)))
        looped[0, 0] = looped.ref
    with create_v73(folder / "bad/doubling.mat") as file:
        node = save_v73(file, "#leaf", np.eye(2))
        for name in [*(f"#{level}" for level in range(30)), "X"]:
            node = file.create_dataset(name, data=[[node.ref, node.ref]], dtype=h5py.ref_dtype)
    with create_v73(folder / "bad/huge.mat") as file:
        file.create_dataset("X", (10**6, 10**7), "f8", chunks=(64, 64))
    with create_v73(folder / "bad/overflow.mat") as file:
        save_v73(file, "X", np.eye(2) * 1e300)


def write_numpy(folder: Path) -> None:
    """Write every type in both byte orders, both layouts, and every version of the header."""
    arrays = {
        f"{name}_{dtype}": extremes(order + dtype)
        for name, order in [("little", "<"), ("big", ">")]
        for dtype in [*INTEGERS, "f2", "f4", "f8"]
    }
    np.savez_compressed(folder / "types.npz", allow_pickle=False, **arrays)
    np.savez(
        folder / "kinds.npz",
        mask=np.array([[True, False], [False, False]]),
        scalar=np.float64(2.5),
        nothing=np.zeros((0, 3)),
        ids=np.array([2**63 + 1, 2**63 + 2], "u8"),
        names=np.array(["007", "", "Zürich 🧬"]),
        fortran_names=np.array([["a", "bb", "c"], ["d", "e", "f"]], ">U2", order="F"),
        byte_names=np.array([b"a", b"bcd"]),
        complex=np.array([1j]),
        dates=np.array(["2024-01-01"], "M8[D]"),
        records=np.zeros(2, [("shape", "f4"), ("descr", "i4")]),
        objects=np.array(["a", 1], object),
    )
    images = rng.integers(0, 256, (3, 5, 4, 2), "u1")
    for version, value in [(1, np.asfortranarray(images)), (2, images), (3, np.arange(5.0))]:
        with (folder / f"version{version}.npy").open("wb") as file:
            np.lib.format.write_array(file, value, (version, 0))
    np.save(folder / "written.npy", np.array([[1, -2.5, 3], [0.1, 5, 6]], "f4"))
    for storage in ["csr", "csc", "coo"]:
        scipy.sparse.save_npz(folder / f"{storage}.npz", sparse().asformat(storage), compressed=False)
    scipy.sparse.save_npz(folder / "bad/bsr.npz", sparse().tobsr())
    scipy.sparse.save_npz(folder / "bad/complex.npz", sparse() * 1j)
    scipy.sparse.save_npz(folder / "bad/vector.npz", scipy.sparse.csr_array(np.ones(3)))
    # load_npz reads this form of a matrix too, though save_npz writes it only for other numbers of axes.
    coo = sparse().tocoo()
    for order, coords in [("c", np.array(coo.coords)), ("fortran", np.asfortranarray(coo.coords))]:
        np.savez(folder / f"coords_{order}.npz", format=b"coo", shape=coo.shape, data=coo.data, coords=coords)


if __name__ == "__main__":
    for package, write in [("matlab", write_matlab), ("npy", write_numpy)]:
        testdata = FORMATS / package / "testdata"
        (testdata / "bad").mkdir(parents=True, exist_ok=True)
        write(testdata)
        (testdata / "oracle.json").write_text(oracle.to_json(testdata, ["*.mat", "*.np[yz]"]))
