"""Time each feature of the command on a generated input, and on one that is ten times as large.

    go build -o facet ./cmd/facet
    python bench/scale/features.py ./facet [NAME ...]

All fits have default settings, report and refits included. The exit status is 1 if a time grows
over 1.5 times as fast as its input. It needs pandas, PyArrow, openpyxl, SciPy and anndata.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import scale
from scale import Array

GROWTH, FASTEST_GROWTH = 10, 15


@dataclass(frozen=True)
class Size:
    samples: int = 2000
    views: int = 2
    features: int = 100
    clusters: int = 8
    batches: int = 3
    covariates: int = 5


Arguments: TypeAlias = list[object]
Writer: TypeAlias = Callable[[Path, Size], Arguments]
"""Writes an input into an empty folder, and returns the arguments of `facet fit`."""


def draw(size: Size) -> list[Array]:
    random, classes = np.random.default_rng(0), np.arange(size.samples) % size.clusters
    return [
        random.standard_normal((size.clusters, size.features), np.float32)[classes]
        + 1.5 * random.standard_normal((size.samples, size.features), np.float32)
        for _ in range(size.views)
    ]


def table(values: Array, prefix: str) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix(prefix).rename(index="s{}".format).rename_axis("sample")


def files(suffix: str, save: Callable[[pd.DataFrame, Path], object]) -> Writer:
    def write(folder: Path, size: Size) -> Arguments:
        paths = [folder / f"view{v}{suffix}" for v in range(size.views)]
        for path, values in zip(paths, draw(size), strict=True):
            save(table(values, f"{path.name[: -len(suffix)]}_f"), path)
        return [*paths, "--samples-in", "rows"]

    return write


def save_mat(frame: pd.DataFrame, path: Path) -> None:
    from scipy.io import savemat

    savemat(path, {"X": frame.to_numpy()}, do_compression=True)


def save_mtx(frame: pd.DataFrame, path: Path) -> None:
    from scipy.io import mmwrite
    from scipy.sparse import coo_matrix

    mmwrite(path, coo_matrix(np.random.default_rng(0).poisson(np.exp(frame.to_numpy() / 2 - 2))))


def save_h5ad(frame: pd.DataFrame, path: Path) -> None:
    from anndata import AnnData

    AnnData(frame).write_h5ad(path, compression="gzip")


def with_gaps(by_row: bool) -> Writer:
    def save(frame: pd.DataFrame, path: Path) -> None:
        view = int(path.stem.removeprefix("view"))
        rows = np.arange(len(frame))[:, None] % 5 == view
        cells = np.random.default_rng(view).random(frame.shape) < 0.1
        np.save(path, np.ascontiguousarray(np.where(rows if by_row else cells, np.nan, frame)))

    return files(".npy", save)


arrays = files(".npy", lambda frame, path: np.save(path, frame.to_numpy()))
parquet = files(".parquet", lambda frame, path: frame.reset_index().to_parquet(path))


def annotated(*flags: str) -> Writer:
    def write(folder: Path, size: Size) -> Arguments:
        random, path = np.random.default_rng(1), folder / "clinic.csv"
        clinic = table(random.standard_normal((size.samples, size.covariates)), "c")
        for name in clinic.columns[::2]:
            clinic[name] = random.choice(["a", "b", "c"], size.samples)
        outcomes = {
            "batch": [f"b{b}" for b in random.integers(size.batches, size=size.samples)],
            "time": random.exponential(5, size.samples),
            "event": random.integers(2, size=size.samples),
        }
        clinic = pd.concat([clinic, pd.DataFrame(outcomes, index=clinic.index)], axis=1)
        clinic.to_csv(path)
        return [*parquet(folder, size), *(flag.replace("CLINIC", str(path)) for flag in flags)]

    return write


def flagged(*flags: str) -> Writer:
    return lambda folder, size: [*arrays(folder, size), *flags]


@dataclass(frozen=True)
class Case:
    write: Writer
    grows: str = "samples"
    """The field of its size that is multiplied."""
    size: Size = Size()
    predicts: bool = False


CASES = {
    "npy": Case(arrays),
    "csv": Case(files(".csv", lambda frame, path: frame.to_csv(path))),
    "tsv.gz": Case(files(".tsv.gz", lambda frame, path: frame.to_csv(path, sep="\t"))),
    "xlsx": Case(files(".xlsx", lambda frame, path: frame.to_excel(path)), size=Size(samples=500)),
    "parquet": Case(parquet),
    "mat": Case(files(".mat", save_mat)),
    "mtx": Case(files(".mtx", save_mtx), size=Size(views=1, features=1000)),
    "h5ad": Case(files(".h5ad", save_h5ad), size=Size(views=1, features=1000)),
    **{name: Case(flagged("--method", name)) for name in ("kmeans", "spectral", "snf", "coreg", "cca")},
    **{name: Case(flagged("--partition", name)) for name in ("leiden", "ward")},
    "features": Case(arrays, "features", Size(samples=500, features=3000)),
    "features in csv": Case(files(".csv", lambda f, path: f.to_csv(path)), "features", Size(200, features=3000)),
    "views": Case(arrays, "views", Size(views=3)),
    "clusters": Case(arrays, "clusters", Size(samples=6000, clusters=20)),
    "levels": Case(flagged("-k", "2:60")),
    "missing cells": Case(with_gaps(by_row=False)),
    "missing cells, wide": Case(with_gaps(by_row=False), "features", Size(samples=500, features=2000)),
    "missing views": Case(with_gaps(by_row=True)),
    "batch": Case(annotated("--batch", "CLINIC:batch")),
    "batches": Case(annotated("--batch", "CLINIC:batch"), "batches", Size(samples=5000)),
    "survival": Case(annotated("--covariates", "CLINIC", "--survival", "time,event", "--adjust", "c0,c1")),
    "covariates": Case(annotated("--covariates", "CLINIC"), "covariates", Size(covariates=20)),
    "figures": Case(flagged("--figures", "pdf")),
    "predict": Case(arrays, size=Size(samples=20_000), predicts=True),
}


def seconds(facet: Path, folder: Path, case: Case, size: Size) -> float:
    folder.mkdir(parents=True, exist_ok=True)
    arguments, out = case.write(folder, size), ["-o", folder / "out", "--force", "--json"]
    _, taken, _ = scale.run(facet, "fit", *arguments, *out)
    if case.predicts:
        model, out[1] = folder / "out" / "model.safetensors", folder / "placed.csv"
        _, taken, _ = scale.run(facet, "predict", model, *arguments, *out)
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {'; '.join(CASES)}")
    parser.add_argument("--folder", type=Path, help="where the generated files stay")
    args, passed = parser.parse_args(), True
    print("| Case | Grows from | Time | At ten times that | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.names or CASES:
            case, folder = CASES[name], (args.folder or Path(scratch)) / name.replace(" ", "-").replace(",", "")
            start = getattr(case.size, case.grows)
            small = seconds(args.binary, folder / "small", case, case.size)
            large = seconds(args.binary, folder / "large", case, replace(case.size, **{case.grows: GROWTH * start}))
            print(
                f"| {name} | {start:,} {case.grows} | {small:.1f} s | {large:.1f} s | {large / small:.1f} |", flush=True
            )
            passed &= large <= FASTEST_GROWTH * small
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
