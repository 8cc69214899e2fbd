"""Run a suite of data sets through the facet command, and print the figures of docs/auto.md.

    go build -o facet ./cmd/facet && python bench/suite/suite.py ./facet field --data "$FACET_DATA"

The benchmarks are scored by ACC, and the field suite by ARI. It needs NumPy, SciPy and scikit-learn. Each seed also
shuffles the rows, as most of the files are sorted by class. Only the check "time" measures stability, and its
seconds, which are those of the whole process, mean something only with --jobs 1.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import suite_data
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score
from suite_data import Array, Data

Figures = dict[str, float]
Run = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """One data set with one seed, and a folder to work in."""

    options: argparse.Namespace
    data: Data
    seed: int
    folder: Path

    def facet(self, *arguments: object) -> Run:
        command = [self.options.facet, *map(str, arguments), "--json"]
        command += ["--threads", str(self.options.threads)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{' '.join(command)}: {done.stderr[-400:]}")
        return json.loads(done.stdout)

    def fit(self, data: Data, *flags: object, method: str = "auto", give_k: bool = True, whole: bool = False) -> Run:
        if give_k:
            flags += ("-k", len(np.unique(self.data.labels)))
        if method == "auto":
            flags += tuple(f"--set={change}" for change in self.options.set)
        if not whole:
            flags += ("--resamples", 0, "--no-report")
        file = data.save(self.folder / "fit.npz")
        start = time.perf_counter()
        run = self.facet("fit", file, "--method", method, "--seed", self.seed, "-o", self.folder / "out", *flags)
        return run | {"seconds": time.perf_counter() - start}

    def score(self, clusters: Array, among: slice = slice(None)) -> float:
        """Score some samples. ACC matches clusters to classes on all of them, as a few alone would flatter it."""
        if self.options.suite == "field":
            return 100 * float(adjusted_rand_score(self.data.labels[among], clusters[among]))
        return 100 * float(matched(self.data.labels, clusters)[among].mean())

    def clusters(self) -> Array:
        with (self.folder / "out/labels.csv").open(newline="") as file:
            return np.array([int(row["cluster"]) for row in csv.DictReader(file)])


Check = Callable[[Trial], Figures]


def matched(labels: Array, clusters: Array) -> Array:
    """Say of each sample whether its cluster is its class's, under the best one-to-one matching."""
    classes = np.unique(labels, return_inverse=True)[1]
    counts = np.zeros((max(classes.max(), clusters.max()) + 1,) * 2)
    np.add.at(counts, (classes, clusters), 1)
    return linear_sum_assignment(counts, maximize=True)[1][classes] == clusters


def given_k(column: str, *flags: object, method: str = "auto") -> Check:
    def check(t: Trial) -> Figures:
        t.fit(t.data, *flags, method=method)
        return {column: t.score(t.clusters())}

    return check


def noise(t: Trial) -> Figures:
    run = t.fit(t.data.with_noise(np.random.default_rng([t.seed, 1])))
    return {"with noise": t.score(t.clusters()), "noise set aside": 100.0 * (run["views"][-1]["weight"] == 0)}


def held_out(t: Trial) -> Figures:
    cut = len(t.data.labels) * 4 // 5
    t.fit(t.data.take(slice(cut)))
    rest = t.facet("predict", t.folder / "out", t.data.take(slice(cut, None)).save(t.folder / "rest.npz"))
    clusters = np.concatenate([t.clusters(), rest["clusters"]])
    return {"fitted part": t.score(clusters, slice(cut)), "held out": t.score(clusters, slice(cut, None))}


def chosen_k(t: Trial) -> Figures:
    k = t.fit(t.data, give_k=False)["k"]
    return {"k chosen": t.score(t.clusters()), "k": k, "classes": len(np.unique(t.data.labels))}


def timed(t: Trial) -> Figures:
    return {"seconds": t.fit(t.data, give_k=False, whole=True)["seconds"]}


SUITES = {"benchmarks": suite_data.BENCHMARKS, "field": suite_data.FIELD}
CHECKS: dict[str, Check] = {
    "kmeans": given_k("kmeans", method="kmeans"),
    "spectral": given_k("spectral", method="spectral"),
    "auto": given_k("auto"),
    "held-out": held_out,
    "k": chosen_k,
    "missing": given_k("half missing", "--missing-rate", 0.5),
    "noise": noise,
    "time": timed,
}


def measure(options: argparse.Namespace, check: str, name: str, seed: int) -> Figures:
    data = suite_data.load(options.data, name)
    shuffled = data.take(np.random.default_rng(seed).permutation(len(data.labels)))
    with tempfile.TemporaryDirectory() as folder:
        figures = CHECKS[check](Trial(options, shuffled, seed, Path(folder)))
    print(json.dumps({"data": name, "seed": seed} | figures), file=sys.stderr, flush=True)
    return figures


def report(means: dict[str, Figures]) -> None:
    """Print a Markdown table with a row a data set."""
    columns = list(next(iter(means.values())))
    summaries = {
        name: {column: summarise(row[column] for row in means.values()) for column in columns}
        for name, summarise in (("mean", statistics.mean), ("median", statistics.median))
    }
    print("| Data |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for name, row in (means | summaries).items():
        print(f"| {name} |", " | ".join(f"{row[column]:.1f}" for column in columns), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("facet", help="the facet binary")
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--data", type=Path, default=os.environ.get("FACET_DATA", "."), help="the data's folder")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="data sets; all by default")
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=["auto", "held-out", "k"])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting of auto")
    parser.add_argument("--threads", type=int, default=2, help="cores for each fit")
    parser.add_argument("--jobs", type=int, default=1, help="fits at once")
    options = parser.parse_args()

    trials = [
        (check, name, seed)
        for check in options.checks
        for name in options.only or SUITES[options.suite]
        for seed in options.seeds
    ]
    means: dict[str, Figures] = {}
    with ThreadPoolExecutor(options.jobs) as pool:
        for (_, name, _), figures in zip(trials, pool.map(lambda t: measure(options, *t), trials), strict=True):
            row = means.setdefault(name, {})
            for column, value in figures.items():
                row[column] = row.get(column, 0) + value / len(options.seeds)
    report(means)


if __name__ == "__main__":
    main()
