"""Write the test files: one small data set, in each of the ways that it may be saved.

Usage: python generate.py DIRECTORY
"""

import gzip
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import anndata
import h5py
import mudata
import numpy as np
import pandas as pd
from anndata.io import write_elem
from scipy import sparse

X = np.array([[0, 1.5, 0], [0, 0, 0], [-2, 0, 3], [0, 4, 5]])
IDS = ["007", "cell b", "c", "d"]
GENES = ["g1", "g2", "g3"]
KINDS = pd.Categorical(["T", "B", None, "T"])
Edit = Callable[[h5py.File], None]


def sample(x: object) -> anndata.AnnData:
    obs = pd.DataFrame({"kind": KINDS}, index=pd.Index(IDS, dtype=object))
    return anndata.AnnData(x, obs=obs, var=pd.DataFrame(index=pd.Index(GENES, dtype=object)))


def columns() -> anndata.AnnData:
    data = sample(None)
    data.obs.index = pd.Index(IDS, dtype="string", name="barcode")
    data.obs["cluster"] = pd.Categorical([10, 2, 2, 10])
    data.obs["count"] = [1, -2, 2**53 + 1, 0]
    data.obs["share"] = np.array([0.1, 2, np.nan, 1e-9], "f4")
    data.obs["kept"] = [True, False, True, True]
    data.obs["age"] = pd.array([30, None, 0, 7], "Int64")
    data.obs["smokes"] = pd.array([None, True, False, None], "boolean")
    data.obs["note"] = pd.array(["a", None, "b", "c"], "string")
    data.obs["phase"] = [1j, 2, 3, 4]
    return data


def extras() -> anndata.AnnData:
    """Return data with two feature types, and with something in every other place."""
    data = sample(sparse.csr_matrix(X))
    data.var["feature_types"] = pd.Categorical(["Gene Expression", "Antibody Capture", "Gene Expression"])
    data.raw = anndata.AnnData(X[:, :2] * 3, obs=data.obs, var=pd.DataFrame(index=["r1", "r2"]))
    data.layers["counts"] = sparse.csc_matrix(X * 2)
    data.obsm["X_pca"] = X[:, :2] / 2
    data.obsm["hits"] = sparse.csr_matrix(X[:, 1:])
    data.obsm["images"] = np.zeros((4, 2, 2))
    data.obsm["protein"] = pd.DataFrame({"z": [1, 2, 3, 4], "a": pd.array([5, 6, 7, 8], "Int64")}, index=IDS)
    data.obsm["words"] = pd.DataFrame({"kind": KINDS}, index=IDS)
    data.obsp["distances"] = sparse.csr_matrix(np.eye(4))
    data.uns["note"] = "text"
    return data


def write_extras_mudata(path: Path) -> None:
    data = mudata.MuData({"rna": extras(), "adt": anndata.AnnData(pd.DataFrame({"m": [9.0, 8]}, index=["d", "007"]))})
    data.obsm["X_mofa"] = X[:, :1] / 4
    data.write_h5mu(path)


def write_0_7(file: h5py.File) -> None:
    """Categories are apart from their codes, which refer to them."""
    write_elem(file, "X", sparse.csc_matrix(X))
    for name, index, order in (("obs", IDS, ["kind"]), ("var", GENES, [])):
        file[f"{name}/_index"] = index
        file[name].attrs.update(
            {"_index": "_index", "column-order": order, "encoding-type": "dataframe", "encoding-version": "0.1.0"}
        )
    file["obs/__categories/kind"] = list(KINDS.categories)
    file["obs/__categories/kind"].attrs["ordered"] = False
    file["obs/kind"] = KINDS.codes
    file["obs/kind"].attrs["categories"] = file["obs/__categories/kind"].ref


def write_0_6(file: h5py.File) -> None:
    """Data frames are arrays of records, with their categories in uns."""
    x = sparse.csr_matrix(X)
    file.create_group("X").update(data=x.data, indices=x.indices, indptr=x.indptr)
    file["X"].attrs.update(h5sparse_format="csr", h5sparse_shape=X.shape)
    ids, genes = np.char.encode(IDS), np.char.encode(GENES)
    file["obs"] = np.rec.fromarrays([ids, KINDS.codes], dtype=[("index", ids.dtype), ("kind", KINDS.codes.dtype)])
    file["var"] = np.rec.fromarrays([genes], dtype=[("index", genes.dtype)])
    file["uns/kind_categories"] = np.char.encode(list(KINDS.categories))


def write_mudata(file: h5py.File, axis: int = 0) -> None:
    file.attrs.update({"encoding-type": "MuData", "axis": axis})
    modalities = file.create_group("mod")
    write_elem(modalities, "rna", sample(sparse.csr_matrix(X)))
    write_elem(modalities, "adt", sample(X)[[3, 0], :2].copy())
    modalities.attrs["mod-order"] = ["rna", "adt"]
    write_elem(file, "obs", sample(None).obs)


def edited(data: anndata.AnnData, path: str, values: list[Any]) -> Edit:
    """Return a writer of data with one dataset replaced."""

    def write(file: h5py.File) -> None:
        write_elem(file, "/", data)
        del file[path]
        file[path] = values

    return write


def newer(path: str, version: str) -> Edit:
    """Return a writer of data with one element marked as another version of its encoding."""

    def write(file: h5py.File) -> None:
        write_elem(file, "/", sample(sparse.csr_matrix(X)))
        file[path].attrs["encoding-version"] = version

    return write


def main() -> None:
    anndata.settings.allow_write_nullable_strings = True
    csr, csc = sample(sparse.csr_matrix(X)), sample(sparse.csc_matrix(X))
    by_anndata: dict[str, tuple[anndata.AnnData, Any]] = {
        "dense.h5ad": (sample(X), None),
        "csr.h5ad": (csr, "gzip"),
        "csc.h5ad": (csc, "lzf"),
        "columns.h5ad": (columns(), None),
        "extras.h5ad": (extras(), None),
    }
    by_h5py: dict[str, Edit] = {
        "anndata_0_7.h5ad": write_0_7,
        "anndata_0_6.h5ad": write_0_6,
        "two.h5mu": write_mudata,
        "shared_features.h5mu": partial(write_mudata, axis=1),
        "plain.h5": lambda file: file.update(matrix=X),
        "newer_frame.h5ad": newer("obs", "0.3.0"),
        "newer_matrix.h5ad": newer("X", "0.2.0"),
        "transposed.h5ad": edited(csr, "X", X.T.tolist()),
        "bad_offsets.h5ad": edited(csr, "X/indptr", [0, 3, 1, 3, 5]),
        "bad_column.h5ad": edited(csr, "X/indices", [1, 0, 2, 1, 3]),
        "bad_row.h5ad": edited(csc, "X/indices", [2, 0, 3, 2, 4]),
        "few_values.h5ad": edited(csr, "X/data", [1.0]),
        "bad_code.h5ad": edited(csr, "obs/kind/codes", [0, 1, 2, 0]),
        "short_column.h5ad": edited(csr, "obs/kind/codes", [0, 1]),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, (data, compression) in by_anndata.items():
            data.write_h5ad(Path(scratch, name), compression=compression)
        write_extras_mudata(Path(scratch, "extras.h5mu"))
        for name, write in by_h5py.items():
            with h5py.File(Path(scratch, name), "w", userblock_size=512 if name.endswith("mu") else 0) as file:
                write(file)
        for name in ("anndata_0_7.h5ad", "anndata_0_6.h5ad"):
            again: Any = anndata.read_h5ad(Path(scratch, name))
            assert np.array_equal(again.X.toarray(), X) and list(again.obs["kind"].cat.codes) == list(KINDS.codes)
        for path in Path(scratch).iterdir():
            Path(sys.argv[1], path.name + ".gz").write_bytes(gzip.compress(path.read_bytes(), mtime=0))


if __name__ == "__main__":
    main()
