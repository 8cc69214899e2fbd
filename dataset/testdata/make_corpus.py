"""Describe the public data sets as SciPy, h5py, pandas and anndata read them.

Usage: python make_corpus.py DATA_FOLDER > corpus.json

Each view gets a checksum that depends on the position of every value.
"""

import json
import sys
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
import numpy.typing as npt
import pandas as pd
import scipy.io
import scipy.sparse

ROOT = Path(sys.argv[1])
Case = dict[str, Any]

# File, views (a cell array, or names), labels, and whether samples are columns.
MATLAB: list[tuple[str, str | list[str], str, bool]] = [
    ("Scene-15.mat", "X", "Y", False),
    ("LandUse-21.mat", "X", "Y", False),
    ("BDGP.mat", "data", "truth", True),
    ("MNIST_USPS.mat", ["X1", "X2"], "Y", False),
    ("Hdigit.mat", ["X1", "X2"], "Y", False),
    ("prokaryotic.mat", ["text", "proteome_comp", "gene_repert"], "truth", False),
    ("synthetic3d.mat", "X", "Y", False),
    ("NGs.mat", "data", "truelabel", True),
    ("Handwritten.mat", "X", "y", False),
    ("100leaves.mat", "data", "truelabel", True),
    ("MSRC_v1.mat", "fea", "gt", False),
    ("BBCSport.mat", "data", "truelabel", True),
    ("CUB.mat", "X", "gt", False),
    ("formats/NGs_Per0.5.mat", "data", "truelabel", True),
    ("formats/BBCSport_sparse.mat", "fea", "gt", False),
    ("formats/images_4d.mat", ["X1", "X2"], "Y", False),
]


def describe(view: npt.ArrayLike | scipy.sparse.sparray) -> dict[str, float]:
    """Summarise a view in which rows of NaN are absent and other NaN take the column's mean."""
    x = view.toarray() if isinstance(view, scipy.sparse.sparray | scipy.sparse.spmatrix) else np.asarray(view)
    x = x.reshape(len(x), -1).astype(np.float32).astype(np.float64)
    present = ~np.isnan(x).all(axis=1)
    x = np.where(np.isnan(x), np.nanmean(x, axis=0), x) * present[:, None]
    rows, columns = np.indices(x.shape)
    weights = 1 + (7 * rows + 3 * columns) % 101
    return {"columns": x.shape[1], "present": int(present.sum()), "checksum": float((x * weights).sum())}


def case(paths: list[str], views: list[Any], labels: npt.ArrayLike = (), **options: object) -> Case:
    """Describe one call of Load. Classes are numbered as they first appear."""
    codes = pd.factorize(np.ravel(labels))[0]
    return {
        "paths": paths,
        "options": options,
        "samples": views[0].shape[0],
        "views": [describe(view) for view in views],
        "classes": len(set(codes)),
        "label_checksum": int(codes @ np.arange(len(codes))),
    }


def matlab_cases() -> list[Case]:
    """Describe the MAT-files."""
    cases = []
    for path, names, label_name, transposed in MATLAB:
        m = scipy.io.loadmat(ROOT / path)
        views = list(m[names].ravel()) if isinstance(names, str) else [m[name] for name in names]
        labels = m[label_name].ravel()[0] if m[label_name].dtype == object else m[label_name]
        cases.append(case([path], [view.T if transposed else view for view in views], labels))

    m = scipy.io.loadmat(ROOT / "Cora.mat")
    names = ["coracites", "coracontent"]
    cases.append(case(["Cora.mat"], [m[name] for name in names], m["y"], view_names=names))
    path = "3Sources_incomplete.mat"
    m = scipy.io.loadmat(ROOT / path)
    cases.append(case([path], [np.where(m["ind"][:, [v]], m[f"V{v + 1}"], np.nan) for v in range(3)], m["label"]))
    path = "formats/v73_handwritten_2views.mat"
    with h5py.File(ROOT / path) as f:
        cases.append(case([path], [f["x1"][:].T, f["x2"][:].T], f["gt"][:]))
    path = "formats/v73_BDGP.mat"
    with h5py.File(ROOT / path) as f:
        cases.append(case([path], [f[reference][:].T for reference in f["X"][0]], f["Y"][:]))
    return cases


def python_cases() -> list[Case]:
    """Describe the NumPy, AnnData and MuData files."""
    arrays = ["snareseq/SNAREseq_rna_feat.npy", "snareseq/SNAREseq_atac_feat.npy"]
    types = "snareseq/SNAREseq_rna_types.txt"
    blobs = np.load(ROOT / "formats/blobs_overlap.npz")
    cite = ["formats/cite_mod1.h5ad", "formats/cite_mod2.h5ad"]
    solution = "formats/cite_solution.h5ad"
    cell_types = anndata.read_h5ad(ROOT / solution).obs["cell_type"]
    with h5py.File(ROOT / "formats/mdata_axis0.h5mu") as f:
        modalities = [f["mod"][name]["X"][:] for name in f["mod"].attrs["mod-order"]]
    return [
        case(arrays, [np.load(ROOT / path) for path in arrays], np.loadtxt(ROOT / types), label_file=types),
        case(["formats/blobs_overlap.npz"], [blobs["view_0"], blobs["view_1"]], blobs["labels"]),
        case(cite, [anndata.read_h5ad(ROOT / path).X for path in cite], cell_types, label_file=solution),
        case(["formats/mdata_axis0.h5mu"], modalities),
    ]


def tables(folder: str, names: list[str], **options: object) -> tuple[list[str], list[Any]]:
    """Return the paths and the content of some tables."""
    paths = [f"tables/{folder}/{name}" for name in names]
    return paths, [pd.read_csv(ROOT / path, **options) for path in paths]


def table_cases() -> list[Case]:
    """Describe the tables."""
    paths, frames = tables("breast", ["mrna.csv", "mirna.csv", "protein.csv", "subtype.csv"], index_col=0)
    frames = [frame.reindex(frames[0].index) for frame in frames]
    cases = [case(paths[:3], frames[:3], frames[3], label_file=paths[3])]
    paths, frames = tables("cll", ["CLL_Drugs.txt", "CLL_Mutations.txt"], sep="\t")
    cases.append(case(paths, [frame[frames[0].columns].T for frame in frames]))
    paths, frames = tables("mfeat", ["mfeat-fou.csv", "mfeat-mor.csv", "mfeat-zer.csv"])
    cases.append(case(paths, [frame.iloc[:, :-1] for frame in frames], frames[0].iloc[:, -1], label_column="last"))
    paths, frames = tables("nutrimouse", ["gene.csv", "lipid.csv", "diet.csv", "genotype.csv"])
    cases += [case(paths[:2], frames[:2], frames[i], label_file=paths[i]) for i in (2, 3)]
    paths, frames = tables("snf_sim", ["data1.csv", "data2.csv", "label.csv"], sep=" ", header=None)
    cases.append(case(paths[:2], frames[:2], frames[2], label_file=paths[2]))
    return cases


if __name__ == "__main__":
    lines = [json.dumps(c) for c in matlab_cases() + python_cases() + table_cases()]
    sys.stdout.write("[\n" + ",\n".join(lines) + "\n]\n")
