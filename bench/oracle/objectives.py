"""One training objective per method: `*_weights` builds a network, the others return named loss terms."""

from collections.abc import Callable, Sequence
from itertools import combinations

import torch
import torch.nn.functional as F
from torch import Tensor

import losses
from layers import Weights, aggregate, mlp

Views = list[Tensor]
Terms = dict[str, Tensor]
Objective = Callable[[Weights, Views], Terms]


def biview_weights(
    dims: Sequence[int],
    hidden: Sequence[int] = (1024, 1024, 1024),
    latent: int = 128,
    predictor: Sequence[int] = (128, 256, 128),
) -> Weights:
    w = Weights()
    for v, dim in enumerate(dims):
        widths = [dim, *hidden, latent]
        w.add_mlp(f"encoder{v}", widths, normed=len(hidden))
        w.add_mlp(f"decoder{v}", widths[::-1], normed=len(hidden) + 1)
        hourglass = [latent, *predictor, *predictor[-2::-1], latent]
        w.add_mlp(f"predictor{v}", hourglass, normed=len(hourglass) - 2)
    w.add_mlp("view_label", [latent, 2 * latent, latent, latent // 2, 1], normed=3)
    return w


def biview_codes(w: Weights, xs: Views) -> Views:
    return [mlp(w, f"encoder{v}", x).softmax(1) for v, x in enumerate(xs)]


def biview_predict(w: Weights, v: int, z: Tensor) -> Tensor:
    """The other view's code, from view v's."""
    return mlp(w, f"predictor{v}", z).softmax(1)


def biview(w: Weights, xs: Views, instance: str = "mse", predict: bool = False) -> Terms:
    a, b = zs = biview_codes(w, xs)
    logits = [mlp(w, "view_label", z, slope=0.2) for z in zs]
    terms = {
        "cluster": losses.mutual_information(a, b),
        "instance": F.mse_loss(a, b) if instance == "mse" else losses.pooled_infonce(a, b),
        "reconstruction": sum(F.mse_loss(mlp(w, f"decoder{v}", zs[v], activate_last=True), xs[v]) for v in (0, 1)),
        "variance": losses.variance_hinge(a) + losses.variance_hinge(b),
        "view_label": -F.logsigmoid(logits[0]).mean() - F.logsigmoid(-logits[1]).mean(),
    }
    if predict:
        terms["prediction"] = sum(F.mse_loss(biview_predict(w, v, zs[v]), zs[1 - v]) for v in (0, 1))
    return terms


def autoencoder_weights(dims: Sequence[int], hidden: Sequence[int], latent: int) -> Weights:
    w = Weights()
    for v, dim in enumerate(dims):
        w.add_mlp(f"encoder{v}", [dim, *hidden, latent])
        w.add_mlp(f"decoder{v}", [latent, *hidden[::-1], dim])
    return w


def codes(w: Weights, xs: Views) -> Views:
    return [mlp(w, f"encoder{v}", x) for v, x in enumerate(xs)]


def reconstruction(w: Weights, xs: Views, zs: Views) -> Tensor:
    return sum(F.mse_loss(mlp(w, f"decoder{v}", z), x) for v, (x, z) in enumerate(zip(xs, zs, strict=True)))


def multilevel_weights(
    dims: Sequence[int], k: int, hidden: Sequence[int] = (500, 500, 2000), latent: int = 512, feature: int = 128
) -> Weights:
    w = autoencoder_weights(dims, hidden, latent)
    w.add_mlp("feature", [latent, feature])
    w.add_mlp("assign", [latent, k])
    w.add_mlp("view_label", [latent, len(dims)])
    return w


def multilevel_pretrain(w: Weights, xs: Views) -> Terms:
    zs = codes(w, xs)
    return {"reconstruction": reconstruction(w, xs, zs), "variance": sum(map(losses.variance_hinge, zs))}


def multilevel_contrast(w: Weights, xs: Views, tau_feature: float = 0.5, tau_cluster: float = 1.0) -> Terms:
    zs = codes(w, xs)
    hs = [F.normalize(mlp(w, "feature", z)) for z in zs]
    qs = [mlp(w, "assign", z).softmax(1) for z in zs]
    return {
        "reconstruction": reconstruction(w, xs, zs),
        "instance": sum(losses.paired_contrast(a, b, tau_feature) for a, b in combinations(hs, 2)),
        "cluster": sum(losses.cluster_contrast(a, b, tau_cluster) for a, b in combinations(qs, 2)),
        "view_label": sum(-mlp(w, "view_label", z).log_softmax(1)[:, v].mean() for v, z in enumerate(zs)),
    }


def multilevel_enhance(w: Weights, xs: Views, targets: Views) -> Terms:
    """The cross-entropy reads the probabilities as if they were logits: see docs/methods.md."""
    qs = [mlp(w, "assign", z).softmax(1) for z in codes(w, xs)]
    return {"enhancement": sum(F.cross_entropy(q, t) for q, t in zip(qs, targets, strict=True))}


def gcfagg_weights(
    dims: Sequence[int], hidden: Sequence[int] = (500, 500, 2000), latent: int = 512, feature: int = 128, ff: int = 256
) -> Weights:
    w = autoencoder_weights(dims, hidden, latent)
    w.add_mlp("feature", [latent, feature])
    w.add_aggregator("aggregate", latent * len(dims), ff)
    w.add_mlp("consensus_feature", [latent * len(dims), feature])
    return w


def gcfagg_consensus(
    w: Weights, zs: Views, dropout: float = 0.0, context: Tensor | None = None
) -> tuple[Tensor, Tensor]:
    fused, s = aggregate(w, "aggregate", torch.cat(zs, 1), dropout, context)
    return F.normalize(mlp(w, "consensus_feature", fused)), s


def gcfagg(w: Weights, xs: Views, temperature: float = 0.5, dropout: float = 0.0) -> Terms:
    zs = codes(w, xs)
    consensus, s = gcfagg_consensus(w, zs, dropout)
    hs = [F.normalize(mlp(w, "feature", z)) for z in zs]
    return {
        "reconstruction": reconstruction(w, xs, zs),
        "structure": sum(losses.paired_contrast(h, consensus, temperature, s) for h in hs),
    }


def safe_weights(
    dims: Sequence[int],
    k: int,
    plus: bool,
    hidden: Sequence[int] = (500, 500, 2000),
    latent: int = 512,
    feature: int = 128,
    ff: int = 256,
) -> Weights:
    w = Weights()
    for v, dim in enumerate(dims):
        w.add_mlp(f"encoder{v}", [dim, *hidden, latent])
    w.add_mlp("feature", [latent, latent, feature])
    w.add_mlp("assign", [latent, latent, k])
    if plus:
        wide = latent * len(dims)
        w.add_aggregator("aggregate", wide, ff)
        w.add_mlp("consensus_feature", [wide, wide, feature])
        w.add_mlp("consensus_assign", [wide, wide, k])
    return w


def safe_loss(
    w: Weights,
    xs: Views,
    trust: Weights | None = None,
    structure: bool = False,
    dropout: float = 0.0,
    frozen_trust: bool = False,
) -> Tensor:
    """DSIMVC, or DSIMVC++ if w has an aggregator. `trust` is the weighting network, for an imputed batch."""
    zs = codes(w, xs)
    heads = [(mlp(w, "feature", z), mlp(w, "assign", z).softmax(1)) for z in zs]
    s, pairs = None, list(combinations(heads, 2))
    if "aggregate.query.weight" in w:
        fused, s = aggregate(w, "aggregate", torch.cat(zs, 1), dropout)
        consensus = mlp(w, "consensus_feature", fused), mlp(w, "consensus_assign", fused).softmax(1)
        pairs = [(head, consensus) for head in heads]
    share: Tensor | float = 1.0
    if trust is not None:
        weight = mlp(trust, "trust", sum(q for _, q in heads) / len(heads)).sigmoid()[:, 0]
        normalized = weight / weight.sum()
        share = normalized.detach() if frozen_trust else normalized
    total = 0
    for (ha, qa), (hb, qb) in pairs:
        rows = losses.spectral_contrast(hb, ha, s) if structure else losses.spectral_contrast(ha, hb)
        total = total + (rows * share).sum() + losses.cluster_contrast(qa, qb, same_side_only=True)
    return total


def safe_meta_loss(w: Weights, trust: Weights, complete: Views, imputed: Views, meta_lr: float = 1e-3) -> Tensor:
    """The complete-batch loss after one virtual SGD step; differentiable in `trust`."""
    inner = safe_loss(w, complete) + safe_loss(w, imputed, trust)
    grads = torch.autograd.grad(inner, list(w.values()), create_graph=True)
    return safe_loss(Weights({name: w[name] - meta_lr * g for name, g in zip(w, grads, strict=True)}), complete)
