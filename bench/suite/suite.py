"""Run the suite of 15 data sets through the facet command, and print the figures of docs/auto.md.

    go build -o facet ./cmd/facet && python bench/suite/suite.py ./facet --data "$FACET_DATA"

It needs NumPy and SciPy. Each seed also shuffles the rows, as most of the files are sorted by class.
Times are those of the whole process, and mean something only with --jobs 1.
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

    def fit(self, data: Data, *flags: object, method: str = "auto", give_k: bool = True) -> Run:
        if give_k:
            flags += ("-k", len(np.unique(self.data.labels)))
        if method == "auto":
            flags += tuple(f"--set={change}" for change in self.options.set)
        file = data.save(self.folder / "fit.npz")
        start = time.perf_counter()
        run = self.facet("fit", file, "--method", method, "--seed", self.seed, "-o", self.folder / "out", *flags)
        return run | {"seconds": time.perf_counter() - start}

    def placed(self) -> tuple[Array, Array]:
        """Return the fit's clusters and confidences."""
        with (self.folder / "out/labels.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        return np.array([int(row["cluster"]) for row in rows]), np.array([float(row["confidence"]) for row in rows])


def acc(run: Run) -> float:
    return 100 * run["scores"]["acc"]


def matched(labels: Array, clusters: Array) -> Array:
    """Say of each sample whether its cluster is its class's, under the best one-to-one matching."""
    classes = np.unique(labels, return_inverse=True)[1]
    counts = np.zeros((max(classes.max(), clusters.max()) + 1,) * 2)
    np.add.at(counts, (classes, clusters), 1)
    return linear_sum_assignment(counts, maximize=True)[1][classes] == clusters


def plain(t: Trial) -> Figures:
    run = t.fit(t.data)
    clusters, confidence = t.placed()
    unsure, sure = np.array_split(matched(t.data.labels, clusters)[np.argsort(confidence, kind="stable")], 2)
    return {"auto": acc(run), "seconds": run["seconds"], "sure": 100 * sure.mean(), "unsure": 100 * unsure.mean()}


def baseline(method: str) -> Callable[[Trial], Figures]:
    return lambda t: {method: acc(t.fit(t.data, method=method))}


def missing(t: Trial) -> Figures:
    return {"missing": acc(t.fit(t.data, "--missing-rate", 0.5))}


def noise(t: Trial) -> Figures:
    run = t.fit(t.data.with_noise(np.random.default_rng([t.seed, 1])))
    *real, added = (view["importance"] for view in run["views"])
    return {"noise": acc(run), "noise last": 100.0 * (added < min(real))}


def held_out(t: Trial) -> Figures:
    """Score the held-out fifth under the matching of all samples, as its own would flatter it."""
    cut = len(t.data.labels) * 4 // 5
    t.fit(t.data.take(slice(cut)))
    rest = t.facet("predict", t.folder / "out", t.data.take(slice(cut, None)).save(t.folder / "rest.npz"))
    right = matched(t.data.labels, np.concatenate([t.placed()[0], rest["clusters"]]))
    return {"held out": 100 * right[cut:].mean()}


def chosen_k(t: Trial) -> Figures:
    k = t.fit(t.data, give_k=False)["k"]
    return {"k": k, "k within 1": 100.0 * (abs(k - len(np.unique(t.data.labels))) <= 1)}


def unequal(t: Trial) -> Figures:
    run = t.fit(t.data)
    right = matched(t.data.labels, t.placed()[0])
    return {"auto": acc(run), "worst class": min(100 * right[t.data.labels == c].mean() for c in range(4))}


UNEQUAL = "unequal"
CHECKS: dict[str, tuple[Callable[[Trial], Figures], list[str]]] = {
    "plain": (plain, suite_data.NAMES),
    "missing": (missing, ["BDGP", "Scene-15", "LandUse-21", "NGs", "Cora"]),
    "unequal": (unequal, [UNEQUAL]),
    "kmeans": (baseline("kmeans"), suite_data.NAMES),
    "spectral": (baseline("spectral"), suite_data.NAMES),
    "noise": (noise, suite_data.NAMES),
    "held-out": (held_out, suite_data.NAMES),
    "k": (chosen_k, ["BDGP", "MNIST-USPS", "Hdigit", "Synthetic3d", "NGs", "Handwritten", "BBCSport", "SNARE-seq"]),
}


def measure(options: argparse.Namespace, check: str, name: str, seed: int) -> Figures:
    random = np.random.default_rng(seed)
    data = suite_data.unequal(random) if name == UNEQUAL else suite_data.load(options.data, name)
    with tempfile.TemporaryDirectory() as folder:
        figures = CHECKS[check][0](Trial(options, data.take(random.permutation(len(data.labels))), seed, Path(folder)))
    print(json.dumps({"data": name, "seed": seed} | figures), file=sys.stderr, flush=True)
    return figures


def report(means: dict[str, Figures]) -> None:
    """Print a Markdown table with a row a data set, and then the figures that span them."""
    generated = means.pop(UNEQUAL, None)
    columns = list(dict.fromkeys(column for row in means.values() for column in row))
    overall = {c: statistics.mean(row[c] for row in means.values() if c in row) for c in columns}
    print("| Data |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for name, row in (means | {"mean": overall}).items():
        print(f"| {name} |", " | ".join(f"{row[c]:.1f}" if c in row else "" for c in columns), "|")
    print()
    if "auto" in overall:
        seconds = [row["seconds"] for row in means.values()]
        print(f"Seconds: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
        for column in ("kmeans", "spectral", "noise", "held out"):
            if column in overall:
                lead, name = min((row["auto"] - row[column], name) for name, row in means.items())
                print(f"auto less {column}: {overall['auto'] - overall[column]:+.1f}, at least {lead:+.1f} ({name})")
    if generated:
        print(f"Unequal clusters: ACC {generated['auto']:.1f}, {generated['worst class']:.1f}% of the worst class")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("facet", help="the facet binary")
    parser.add_argument("--data", type=Path, default=os.environ.get("FACET_DATA", "."), help="the data's folder")
    parser.add_argument("--only", nargs="+", choices=[*suite_data.NAMES, UNEQUAL], help="data sets; all by default")
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=list(CHECKS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting of auto")
    parser.add_argument("--threads", type=int, default=2, help="cores for each fit")
    parser.add_argument("--jobs", type=int, default=1, help="fits at once")
    options = parser.parse_args()

    trials = [
        (check, name, seed)
        for check in options.checks
        for name in CHECKS[check][1]
        if not options.only or name in options.only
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
