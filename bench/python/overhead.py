"""Times a fit through the Python package against `facet fit` on the same arrays as npy files."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from facetclust import Facet


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Returns the wall time, and the CPU time of this process and its children."""
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=100_000)
    samples = parser.parse_args().samples

    random = np.random.default_rng(0)
    classes = random.integers(10, size=samples)
    views = [(random.normal(size=(10, 128))[classes] + random.normal(size=(samples, 128))).astype("f4") for _ in "abc"]
    model = Facet(progress=False)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.npy") for number in range(len(views))]
        for file, view in zip(files, views, strict=True):
            np.save(file, view)
        command = timed(lambda: subprocess.run(["facet", "fit", *files, "-o", folder], check=True, capture_output=True))
        package = timed(lambda: model.fit(views))
        if not np.array_equal(model.labels_, pd.read_csv(Path(folder, "labels.csv"))["cluster"]):
            raise SystemExit("The labels differ.")
    for name, ours, theirs in zip(["wall", "CPU"], package, command, strict=True):
        print(f"{name}: the command {theirs:.1f} s, the package {ours:.1f} s, {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
