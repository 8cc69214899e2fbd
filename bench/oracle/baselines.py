"""The objectives of the deep baselines: DCCA, DCCAE, SiMVC and CoMVC."""

from collections.abc import Sequence
from itertools import combinations, permutations

import torch
import torch.nn.functional as F
from torch import Tensor

from layers import Weights, linear, mlp
from objectives import Terms, Views, codes


def total_correlation(a: Tensor, b: Tensor, ridge: float = 1e-4) -> Tensor:
    """The sum of the canonical correlations, from exact decompositions."""
    width, covariance = a.shape[1], torch.cov(torch.cat([a, b], 1).T)

    def factor(own: Tensor) -> Tensor:
        return torch.linalg.cholesky(own + (ridge + 1e-6 * own.trace().detach()) * torch.eye(width))

    left, right = factor(covariance[:width, :width]), factor(covariance[width:, width:])
    return torch.linalg.svdvals(left.inverse() @ covariance[:width, width:] @ right.inverse().T).sum()


def dcca(w: Weights, xs: Views, rebuild: bool) -> Terms:
    zs = codes(w, xs)
    terms = {"correlation": -total_correlation(zs[0], zs[1])}
    if rebuild:
        errors = [(mlp(w, f"decoder{v}", z) - xs[v]).square().sum(1).mean() for v, z in enumerate(zs)]
        terms["reconstruction"] = torch.stack(errors).sum()
    return terms


def simvc_weights(dims: Sequence[int], k: int, hidden: Sequence[int], latent: int, feature: int) -> Weights:
    w = Weights({"fusion": torch.zeros(len(dims), requires_grad=True)})
    for v, dim in enumerate(dims):
        w.add_mlp(f"encoder{v}", [dim, *hidden, latent])
    w.add_mlp("feature", [latent, feature], normed=1)
    w.add_mlp("assign", [feature, k])
    return w


def overlap(memberships: Tensor, kernel: Tensor) -> Tensor:
    """The mean Cauchy-Schwarz ratio of every two columns."""
    pairs = combinations(memberships.T, 2)
    return torch.stack([a @ kernel @ b / ((a @ kernel @ a) * (b @ kernel @ b)).sqrt() for a, b in pairs]).mean()


def selective_contrast(zs: Views, clusters: Tensor, temperature: float = 0.1) -> Tensor:
    """A sample's negatives are all pairs of one of its codes with one of a sample in another cluster."""
    units = F.normalize(torch.stack(zs), dim=2)
    scores = torch.einsum("uid,vjd->iuvj", units, units) / temperature
    rows = []
    for i, own in enumerate(scores):
        negatives = own[:, :, clusters != clusters[i]]
        rows += [negatives.flatten().logsumexp(0) - own[u, v, i] for u, v in permutations(range(len(zs)), 2)]
    return torch.stack(rows).mean()


def simvc_forward(w: Weights, xs: Views) -> tuple[Views, Tensor, Tensor]:
    """Returns the codes, the features and the assignments."""
    zs = [z.relu() for z in codes(w, xs)]
    hidden = linear(w, "feature.0", torch.stack(zs, 2) @ w["fusion"].softmax(0)).relu()
    h = F.batch_norm(hidden, *w.running["feature.0"], w["feature.0.gamma"], w["feature.0.beta"], w.training)
    return zs, h, linear(w, "assign.0", h).softmax(1)


def simvc(w: Weights, xs: Views, contrast: bool, bandwidth: float = 0.15) -> Terms:
    zs, h, q = simvc_forward(w, xs)
    squares = (h[:, None] - h[None]).square().sum(2)
    kernel = (-squares / (2 * bandwidth * squares.median().detach())).exp()
    corners = (-(q[:, None] - torch.eye(q.shape[1])[None]).square().sum(2)).exp()
    terms = {
        "overlap": overlap(q, kernel),
        "orthogonality": torch.stack([a @ b for a, b in combinations(q, 2)]).mean(),
        "corner": overlap(corners, kernel),
    }
    if contrast:
        terms["contrast"] = w["fusion"].softmax(0).min().detach() * selective_contrast(zs, q.argmax(1))
    return terms
