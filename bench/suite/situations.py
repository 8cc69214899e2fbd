"""Generated situations that users really meet, each with clusters that a careful analyst would find."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

Case = tuple[list[np.ndarray], np.ndarray]
Situation = Callable[[Generator], Case]


def classes(rng: Generator, *sizes: int) -> np.ndarray:
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def measured(rng: Generator, y: np.ndarray, width: int, shift: float, share: float = 1) -> np.ndarray:
    """Unit noise, and a shift for each class in a share of the features."""
    means = shift * rng.normal(size=(y.max() + 1, width)) * (np.arange(width) < share * width)
    return means[y] + rng.normal(size=(len(y), width))


def counted(rng: Generator, y: np.ndarray, width: int, share: float, total: float, depth: float = 0.3) -> np.ndarray:
    """Overdispersed counts, whose total varies from sample to sample."""
    rates = np.exp(
        rng.normal(size=width) + 1.2 * rng.normal(size=(y.max() + 1, width)) * (np.arange(width) < share * width)
    )
    rates *= total / rates.sum(1, keepdims=True)
    return rng.poisson(
        rates[y] * np.exp(depth * rng.normal(size=(len(y), 1))) * rng.gamma(8, 1 / 8, (len(y), width))
    ).astype(float)


def age_and_bmi(rng: Generator) -> Case:
    y = classes(rng, 70, 70, 70)
    return [measured(rng, y, 200, 0.8, 0.3), rng.normal([60, 26], [12, 4], (len(y), 2))], y


def random_sex(rng: Generator) -> Case:
    y = classes(rng, 70, 70, 70)
    return [measured(rng, y, 200, 0.8, 0.3), rng.integers(2, size=(len(y), 1)).astype(float)], y


def random_mutations(rng: Generator) -> Case:
    y = classes(rng, 110, 66, 44)
    return [measured(rng, y, 200, 0.8, 0.3), (rng.random((len(y), 20)) < 0.08).astype(float)], y


def background_antibodies(rng: Generator) -> Case:
    y = classes(rng, *[200] * 5)
    return [counted(rng, y, 500, 0.3, 300), rng.poisson(30 * rng.gamma(5, 0.2, (len(y), 2))).astype(float)], y


def gradients_in_one_view(rng: Generator) -> Case:
    y = classes(rng, 17, 17, 16)
    gradients = 0.7 * rng.normal(size=(len(y), 2)) @ rng.normal(size=(2, 3000))
    return [1 / (1 + np.exp(-measured(rng, y, 3000, 0.6, 0.05) - gradients)), 8 + measured(rng, y, 2000, 0.6, 0.3)], y


def clusters_in_one_view_of_three(rng: Generator) -> Case:
    y = classes(rng, 100, 100, 100)
    gradient = rng.normal(size=(len(y), 1))
    others = [gradient * rng.normal(size=30) + rng.normal(size=(len(y), 30)) for _ in range(2)]
    return [measured(rng, y, 30, 1.5), *others], y


def complementary_views(rng: Generator) -> Case:
    y = classes(rng, *[150] * 4)
    return [
        counted(rng, np.array([0, 0, 1, 2])[y], 600, 0.3, 300),
        counted(rng, np.array([0, 1, 2, 2])[y], 15, 1, 1500),
    ], y


def hundred_wide_samples(rng: Generator) -> Case:
    y = classes(rng, 50, 50)
    return [measured(rng, y, 1000, 0.7, 0.1), measured(rng, y, 500, 0.7, 0.1)], y


def rare_subtype(rng: Generator) -> Case:
    y = classes(rng, 270, 30)
    return [measured(rng, y, 500, 1, 0.1), measured(rng, y, 200, 1, 0.1)], y


def dominant_cluster(rng: Generator) -> Case:
    y = classes(rng, 285, 10, 5)
    return [measured(rng, y, 10, 5), measured(rng, y, 8, 5)], y


def long_tail(rng: Generator) -> Case:
    y = classes(rng, 1000, 500, 250, 120, 60, 30, 20, 15)
    return [measured(rng, y, 40, 1), measured(rng, y, 30, 1)], y


def twelve_samples(rng: Generator) -> Case:
    y = classes(rng, 4, 4, 4)
    return [measured(rng, y, 100, 3)], y


def twenty_samples(rng: Generator) -> Case:
    y = classes(rng, 5, 5, 5, 5)
    return [measured(rng, y, 50, 3), measured(rng, y, 30, 3)], y


def low_middle_high(rng: Generator) -> Case:
    y = classes(rng, 100, 100, 100)
    return [10 + 3 * y[:, None] + rng.normal(size=(len(y), width)) for width in (15, 12)], y


def two_moons(rng: Generator) -> Case:
    y = classes(rng, 200, 200)
    angle, side = rng.uniform(0, np.pi, len(y)), 1 - 2 * y
    return [np.c_[y + side * np.cos(angle), y / 2 + side * np.sin(angle)] + 0.05 * rng.normal(size=(len(y), 2))], y


def uneven_depth(rng: Generator) -> Case:
    y = classes(rng, 100, 100)
    return [counted(rng, y, 200, 0.08, 20000, depth=1)], y


def few_paired_samples(rng: Generator) -> Case:
    y = classes(rng, 134, 133, 133)
    a, b = measured(rng, y, 40, 1), measured(rng, y, 30, 1)
    a[220:], b[:180] = np.nan, np.nan
    return [a, b], y


def smaller_panel(rng: Generator) -> Case:
    y = classes(rng, 110, 66, 44)
    views = [8 + measured(rng, y, width, 0.7) for width in (200, 150)]
    for view in views:
        view[:90, : int(0.6 * view.shape[1])] = np.nan
    return views, y


def missing_antibodies(rng: Generator) -> Case:
    y = classes(rng, *[225] * 4)
    protein = counted(rng, y, 20, 1, 1000)
    protein[450:, 10:] = np.nan
    return [counted(rng, y, 500, 0.3, 300), protein], y


def absent_assay_as_zeros(rng: Generator) -> Case:
    y = classes(rng, *[225] * 4)
    protein = counted(rng, y, 20, 1, 1000)
    protein[:360] = 0
    return [counted(rng, y, 500, 0.3, 300), protein], y


# The default method was developed on these.
SITUATIONS: list[Situation] = [
    age_and_bmi,
    random_sex,
    random_mutations,
    background_antibodies,
    gradients_in_one_view,
    clusters_in_one_view_of_three,
    complementary_views,
    hundred_wide_samples,
    rare_subtype,
    dominant_cluster,
    long_tail,
    twelve_samples,
    twenty_samples,
    low_middle_high,
    two_moons,
    uneven_depth,
    few_paired_samples,
    smaller_panel,
    missing_antibodies,
    absent_assay_as_zeros,
]
