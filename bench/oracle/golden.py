"""Writes the values that the Go tests expect: tiny networks, their inputs and float64 results, and scores.

python bench/oracle/golden.py [--root FOLDER]
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import torch
from sklearn import metrics
from torch import Tensor

import baselines
import objectives as o
from layers import Weights
from train import scores

REPOSITORY = Path(__file__).resolve().parents[2]
NETWORKS = Path("internal/enginetest/golden")
SCORES = Path("metrics/testdata/scikit-learn.json")
DIMS, K, ROWS = [5, 4, 7], 3, 11


class Widths(TypedDict):
    hidden: tuple[int, ...]
    latent: int
    feature: int


SMALL: Widths = {"hidden": (6, 5, 9), "latent": 6, "feature": 4}


def plain(value: object) -> object:
    if isinstance(value, Tensor):
        flat = [float(f"{x:.9g}") for x in value.detach().flatten().tolist()]
        return flat[0] if value.dim() == 0 else {"shape": list(value.shape), "data": flat}
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    return value


def write(path: Path, **content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(plain(content), separators=(",", ":")) + "\n")


def batch(dims: list[int]) -> o.Views:
    return [torch.rand(ROWS, dim).float().double() for dim in dims]


def livelier(w: Weights, gain: float = 2.0) -> Weights:
    """Moves weights off their initial values, so that no term is flat, and makes them exact in float32."""
    for name, t in w.items():
        t.data = (t * gain if name.endswith("weight") else t + 0.1 * torch.randn_like(t)).float().double()
    return w


def gradients(loss: Tensor, w: Weights) -> dict[str, Tensor]:
    grads = torch.autograd.grad(loss, list(w.values()), allow_unused=True)
    return {name: g for name, g in zip(w, grads, strict=True) if g is not None}


def case(
    path: Path,
    w: Weights,
    xs: o.Views,
    objective: o.Objective,
    weights: dict[str, float],
    final: Callable[[Weights, o.Views], object] | None = None,
    **extra: object,
) -> None:
    """One step's terms and gradients, then the total loss before each of ten Adam steps on the same batch."""
    record = {"inputs": xs, "parameters": plain(w), "loss_weights": weights, **extra}
    adam, totals = torch.optim.Adam(w.values(), 1e-3), []
    for step in range(10):
        terms = objective(w, xs)
        total = sum(weights.get(term, 1) * value for term, value in terms.items())
        grads = gradients(total, w)
        if step == 0:
            record |= {"terms": plain(terms), "gradients": plain(grads)}
            w.training = False
            record["evaluation_after_one_forward"] = plain(final(w, xs)) if final else None
            w.training = True
        for key, g in grads.items():
            w[key].grad = g
        adam.step()
        totals.append(total)
    write(path, **record, adam_lr=1e-3, totals=totals)


def biview_cases(folder: Path) -> None:
    def final(w: Weights, xs: o.Views) -> dict[str, object]:
        zs = o.biview_codes(w, xs)
        return {"codes": zs, "predicted": [o.biview_predict(w, v, z) for v, z in enumerate(zs)]}

    weights = {"instance": 0.5, "reconstruction": 0.1, "variance": 0.3, "view_label": 0.2, "prediction": 0.2}
    for instance in ("mse", "infonce"):
        w = livelier(o.biview_weights(DIMS[:2], (7, 6, 9), 8, (5, 7, 5)))
        objective = partial(o.biview, instance=instance, predict=True)
        case(folder / f"mcmvc_{instance}.json", w, batch(DIMS[:2]), objective, weights, final)


def multilevel_cases(folder: Path) -> None:
    targets = [torch.randint(K, (ROWS,)) for _ in DIMS]
    stages: list[tuple[str, o.Objective, dict[str, float], dict[str, Any]]] = [
        ("pretrain", o.multilevel_pretrain, {"variance": 0.1}, {}),
        ("contrast", o.multilevel_contrast, {"view_label": 0.4}, {}),
        ("enhance", lambda w, xs: o.multilevel_enhance(w, xs, targets), {}, {"targets": [t.tolist() for t in targets]}),
    ]
    for name, objective, weights, extra in stages:
        w = livelier(o.multilevel_weights(DIMS, K, **SMALL))
        case(folder / f"multilevel_{name}.json", w, batch(DIMS), objective, weights, **extra)


def gcfagg_case(folder: Path) -> None:
    def final(w: Weights, xs: o.Views) -> dict[str, object]:
        consensus, structure = o.gcfagg_consensus(w, o.codes(w, xs))
        return {"consensus": consensus, "structure": structure}

    case(folder / "gcfagg.json", livelier(o.gcfagg_weights(DIMS, ff=5, **SMALL)), batch(DIMS), o.gcfagg, {}, final)


def safe_terms(w: Weights, xs: o.Views, imputed: o.Views, trust: Weights, plus: bool) -> o.Terms:
    return {
        "complete": o.safe_loss(w, xs, structure=plus),
        "imputed": o.safe_loss(w, imputed, trust, structure=plus, frozen_trust=True),
    }


def safe_cases(folder: Path) -> None:
    for name, plus in [("dsimvc", False), ("dsimvc_plus", True)]:
        w = livelier(o.safe_weights(DIMS, K, plus, ff=5, **SMALL), 2.6)
        trust = Weights()
        trust.add_mlp("trust", [K, 6, 1])
        complete, imputed = batch(DIMS), batch(DIMS)
        extra: dict[str, Any] = {"imputed": imputed, "trust": plain(livelier(trust, 4))}
        if not plus:
            meta = o.safe_meta_loss(w, trust, complete, imputed)
            extra |= {"meta_lr": 1e-3, "meta_loss": plain(meta), "meta_gradients": plain(gradients(meta, trust))}
        objective = partial(safe_terms, imputed=imputed, trust=trust, plus=plus)
        case(folder / f"{name}.json", w, complete, objective, {}, **extra)


def baseline_cases(folder: Path) -> None:
    def final(w: Weights, xs: o.Views) -> dict[str, object]:
        _, features, assignment = baselines.simvc_forward(w, xs)
        return {"features": features, "assignment": assignment}

    for name, rebuild in [("dcca", False), ("dccae", True)]:
        w = livelier(o.autoencoder_weights(DIMS[:2], (12, 9), 3), 2.6)
        w = Weights({key: value for key, value in w.items() if rebuild or key.startswith("encoder")})
        objective = partial(baselines.dcca, rebuild=rebuild)
        case(folder / f"{name}.json", w, batch(DIMS[:2]), objective, {"reconstruction": 0.3})
    for name, contrast in [("simvc", False), ("comvc", True)]:
        w = livelier(baselines.simvc_weights(DIMS, K, **SMALL), 2.6)
        objective = partial(baselines.simvc, contrast=contrast)
        case(folder / f"{name}.json", w, batch(DIMS), objective, {"contrast": 0.1}, final)


def metric_cases(path: Path) -> None:
    rng, cases = np.random.default_rng(1), []
    pairs = [([0] * 6, [0] * 6), ([0, 0, 1, 1], [0] * 4), ([0, 1, 2, 3], [3, 2, 1, 0]), ([0, 0, 1, 1], [0, 1, 0, 1])]
    for classes, clusters, n in [(3, 3, 40), (7, 4, 120), (4, 9, 150), (20, 20, 400)]:
        drawn = rng.integers(classes, size=n)
        blurred = np.where(rng.random(n) < 0.6, (drawn * 3 + 1) % clusters, rng.integers(clusters, size=n))
        pairs.append((drawn.tolist(), blurred.tolist()))
    for truth, found in pairs:
        ami = metrics.adjusted_mutual_info_score(truth, found)
        cases.append({"truth": truth, "found": found, "ami": ami, **scores(truth, found)})
    write(path, cases=cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--root", type=Path, default=REPOSITORY, help="write under this folder, not the repository")
    root = parser.parse_args().root
    torch.set_default_dtype(torch.float64)
    torch.manual_seed(7)
    for make in (biview_cases, multilevel_cases, gcfagg_case, safe_cases, baseline_cases):
        make(root / NETWORKS)
    metric_cases(root / SCORES)


if __name__ == "__main__":
    main()
