"""Score a trained GCFAgg model under the authors' inference, in which a sample attends over its own batch of rows.

    PYTHONPATH=bench/oracle python bench/suite/gcfagg_batches.py FIT_FOLDER Hdigit --data "$FACET_DATA"

FIT_FOLDER holds a fit of that data set, such as a trial of a study. It needs PyTorch, safetensors and scikit-learn.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import suite_data
import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from suite import matched
from suite_data import Array
from torch import Tensor

from layers import Weights, aggregate, linear, mlp

BATCH = 256
RESTARTS = 100


def read_weights(folder: Path) -> Weights:
    stored = load_file(folder / "model.safetensors")
    prefix = "state/"
    weights = Weights(
        {name.removeprefix(prefix): m.squeeze(0) for name, m in stored.items() if name.startswith(prefix)}
    )
    weights.training = False
    return weights


def scaled(view: Array, scale: str) -> Tensor:
    if scale == "minmax":
        span = np.ptp(view, axis=0)
        view = (view - view.min(axis=0)) / np.where(span > 0, span, 1)
    return torch.from_numpy(view)


def consensus(weights: Weights, codes: Tensor, order: Array, context: Tensor | None = None) -> Array:
    """Embed the rows in batches of the given order. Without a context, each batch is its own."""
    batches = codes[order].split(BATCH)
    fused = torch.cat([aggregate(weights, "aggregate", batch, context=context)[0] for batch in batches])
    return F.normalize(linear(weights, "consensus_feature.0", fused)).numpy()[np.argsort(order)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("fit", type=Path)
    parser.add_argument("name", choices=suite_data.BENCHMARKS)
    parser.add_argument("--data", type=Path, required=True)
    options = parser.parse_args()

    data, weights = suite_data.load(options.data, options.name), read_weights(options.fit)
    run = json.loads((options.fit / "run.json").read_text())
    views = [scaled(view, record["scale"]) for view, record in zip(data.views, run["views"], strict=True)]
    codes = torch.cat([mlp(weights, f"encoder{v}", view) for v, view in enumerate(views)], dim=1)
    shuffled = np.random.default_rng(0).permutation(len(codes))
    own = consensus(weights, codes, shuffled, weights["context"])
    if not np.allclose(own, np.load(options.fit / "embedding.npy"), atol=1e-3):
        parser.error("this script does not repeat the fit's embedding: check that the fit is of that data set")

    for name, embedding in {
        "the model's fixed context": own,
        "batches of shuffled rows": consensus(weights, codes, shuffled),
        "batches of rows sorted by class": consensus(weights, codes, np.argsort(data.labels, kind="stable")),
    }.items():
        clusters = KMeans(run["k"], n_init=RESTARTS, random_state=0).fit_predict(embedding)
        acc, nmi = matched(data.labels, clusters).mean(), normalized_mutual_info_score(data.labels, clusters)
        print(f"{name}: ACC {100 * acc:.1f}, NMI {100 * nmi:.1f}")


if __name__ == "__main__":
    main()
