"""Both suites' data sets as arrays, and the variants of them that the checks need."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import scipy.io
import scipy.sparse

Array: TypeAlias = npt.NDArray[Any]


@dataclass(frozen=True)
class Source:
    """Where a MATLAB file keeps its views and its classes."""

    file: str
    views: tuple[str, ...]
    labels: str
    # Which of the views to keep, from 0. Empty keeps all.
    chosen: tuple[int, ...] = ()


SOURCES = {
    "Scene-15": Source("Scene-15.mat", ("X",), "Y", (0, 1)),
    "LandUse-21": Source("LandUse-21.mat", ("X",), "Y", (1, 2)),
    "BDGP": Source("BDGP.mat", ("data",), "truth"),
    "MNIST-USPS": Source("MNIST_USPS.mat", ("X1", "X2"), "Y"),
    "Hdigit": Source("Hdigit.mat", ("X1", "X2"), "Y"),
    "Prokaryotic": Source("prokaryotic.mat", ("text", "proteome_comp", "gene_repert"), "truth"),
    "Synthetic3d": Source("synthetic3d.mat", ("X",), "Y"),
    "NGs": Source("NGs.mat", ("data",), "truelabel"),
    "Cora": Source("Cora.mat", ("coracites", "coracontent"), "y"),
    "Handwritten": Source("Handwritten.mat", ("X",), "y"),
    "100leaves": Source("100leaves.mat", ("data",), "truelabel"),
    "MSRC-v1": Source("MSRC_v1.mat", ("fea",), "gt"),
    "BBCSport": Source("BBCSport.mat", ("data",), "truelabel"),
    "CUB": Source("CUB.mat", ("X",), "gt"),
}
BENCHMARKS = [*SOURCES, "SNARE-seq"]

# Each is field/NAME.npz, with the arrays view_0, view_1 and so on, and labels.
FIELD = [
    *("brca_jive", "brca_pam50", "kipan_tcga", "nci60_arrays", "liver_toxicity", "gut_franzosa", "gut_gastrectomy"),
    *("tara_oceans", "cite_pbmc_inhouse", "snare_cortex", "multiome_bmmc", "multiome_pbmc", "osmfish_cortex"),
    *("scicar_a549", "pairedtag_brain", "scmt_mesc", "dermatology", "mixed_penguins", "webkb_cornell", "webkb_texas"),
]


@dataclass(frozen=True)
class Data:
    """Views with a row a sample, and the samples' classes."""

    views: list[Array]
    labels: Array

    def take(self, rows: Array | slice) -> "Data":
        return Data([view[rows] for view in self.views], self.labels[rows])

    def with_noise(self, random: np.random.Generator) -> "Data":
        """Add a last view of pure noise, as wide as the widest."""
        shape = (len(self.labels), max(view.shape[1] for view in self.views))
        return Data([*self.views, random.standard_normal(shape, dtype=np.float32)], self.labels)

    def save(self, path: Path) -> Path:
        arrays: dict[str, Any] = {f"view_{v}": view for v, view in enumerate(self.views)}
        np.savez(path, labels=self.labels, **arrays)
        return path


def cells(variable: Array) -> list[Any]:
    """Return a cell array's elements, or any other variable as the only one."""
    return list(variable.ravel()) if variable.dtype == object else [variable]


def load(folder: Path, name: str) -> Data:
    labels: Array
    if name in FIELD:
        arrays = np.load(folder / f"field/{name}.npz")
        views = [arrays[key] for key in sorted(arrays) if key.startswith("view_")]
        labels = np.unique(arrays["labels"], return_inverse=True)[1]
    elif name == "SNARE-seq":
        views = [np.load(folder / f"snareseq/SNAREseq_{layer}_feat.npy") for layer in ("atac", "rna")]
        labels = np.loadtxt(folder / "snareseq/SNAREseq_rna_types.txt")
    else:
        source = SOURCES[name]
        variables = scipy.io.loadmat(folder / source.file)
        views = [view for variable in source.views for view in cells(variables[variable])]
        views = [views[v] for v in source.chosen] or views
        labels = cells(variables[source.labels])[0].ravel()
    views = [view.toarray() if scipy.sparse.issparse(view) else view for view in views]
    views = [view if len(view) == len(labels) else view.T for view in views]
    return Data([view.astype(np.float32) for view in views], labels.astype(np.int64))
