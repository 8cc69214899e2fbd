"""What the tests share."""

import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from facetclust import Facet, _command

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "docs" / "tutorial"

# These make a fit take a moment.
QUICK: dict[str, Any] = {"method": "kmeans", "resamples": 0, "report": False}
QUICK_FLAGS = ["--method=kmeans", "--resamples=0", "--no-report"]


def quick(n_clusters: int | None = 3, **params: object) -> Facet:
    return Facet(n_clusters, **(QUICK | params))


def tables(*names: str, prefix: str = "") -> dict[str, pd.DataFrame]:
    return {name: pd.read_csv(TUTORIAL / f"{prefix}{name}.csv", index_col=0) for name in names}


def counts(seed: int, features: int, samples: int = 90) -> np.ndarray[Any, Any]:
    """Returns counts of three kinds of samples, in turn."""
    random = np.random.default_rng(seed)
    return random.poisson(random.gamma(0.5, 4, (3, features))[np.arange(samples) % 3]).astype(np.float32)


def facet(*arguments: object) -> None:
    subprocess.run([_command.binary(), *map(str, arguments)], check=True)


def assert_same_fit(model: Facet, folder: Path) -> None:
    """Compares a model with the folder that the command wrote."""
    np.testing.assert_array_equal(model.labels_, pd.read_csv(folder / "labels.csv")["cluster"])
    np.testing.assert_array_equal(model.embedding_, np.load(folder / "embedding.npy"))
