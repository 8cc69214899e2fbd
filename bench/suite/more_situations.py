"""Further situations for the default method. Some mirror those that it was first developed on."""

import numpy as np
from numpy.random import Generator
from situations import Case, Situation, classes, counted, measured


def narrow_view_has_the_clusters(rng: Generator) -> Case:
    y = classes(rng, 80, 80, 40)
    gradients = rng.normal(size=(len(y), 3)) @ rng.normal(size=(3, 1000))
    return [
        gradients + rng.normal(size=gradients.shape),
        np.array([[0, 0], [8, 0], [0, 8]])[y] + rng.normal(size=(len(y), 2)),
    ], y


def one_column_beside_wide_noise(rng: Generator) -> Case:
    y = classes(rng, 100, 60)
    return [rng.normal(size=(len(y), 2000)), 8 * y[:, None] + rng.normal(size=(len(y), 1))], y


def mutations_hold_the_clusters(rng: Generator) -> Case:
    y = classes(rng, 90, 70, 40)
    rates = np.where(np.arange(60) // 20 == np.arange(3)[:, None], 0.7, 0.05)
    return [rng.normal(size=(len(y), 300)), (rng.random((len(y), 60)) < rates[y]).astype(float)], y


def sparse_random_mutations(rng: Generator) -> Case:
    y = classes(rng, 110, 66, 44)
    return [measured(rng, y, 200, 0.6, 0.3), (rng.random((len(y), 300)) < rng.beta(0.5, 25, 300)).astype(float)], y


def clinical_sheet(rng: Generator) -> Case:
    y = classes(rng, 70, 70, 70)
    age = rng.normal(60, 12, len(y)).round()
    sheet = [
        age,
        age / 10 + rng.normal(20, 2, len(y)),
        rng.integers(2, size=len(y)),
        rng.integers(1, 5, len(y)),
        rng.lognormal(size=len(y)),
    ]
    return [measured(rng, y, 200, 0.8, 0.3), np.column_stack(sheet)], y


def flag_inside_the_view(rng: Generator) -> Case:
    y = classes(rng, 100, 100)
    return [np.c_[measured(rng, y, 6, 3), rng.integers(2, size=len(y))]], y


def gradient_inside_the_view(rng: Generator) -> Case:
    y = classes(rng, 120, 80, 50)
    return [measured(rng, y, 100, 0.8) + rng.normal(size=(len(y), 1)) * rng.normal(size=100)], y


def wild_cells(rng: Generator) -> Case:
    y = classes(rng, 60, 50, 40)
    view = measured(rng, y, 80, 1)
    return [np.where(rng.random(view.shape) < 0.002, 1000, view)], y


def heavy_tails(rng: Generator) -> Case:
    y = classes(rng, 150, 100, 50)
    return [rng.normal(size=(3, 50))[y] * 1.5 + rng.standard_t(3, (len(y), 50))], y


def unequal_spreads(rng: Generator) -> Case:
    y = classes(rng, 100, 100, 100)
    return [3 * rng.normal(size=(3, 20))[y] + np.array([0.3, 1, 2])[y, None] * rng.normal(size=(len(y), 20))], y


def scattered_gaps(rng: Generator) -> Case:
    y = classes(rng, 80, 50, 30)
    view = measured(rng, y, 200, 0.8)
    return [np.where(rng.random(view.shape) < rng.uniform(0, 0.8, (len(y), 1)), np.nan, view)], y


def three_assays_at_random(rng: Generator) -> Case:
    y = classes(rng, 150, 100, 50)
    views = [measured(rng, y, width, 1) for width in (100, 60, 40)]
    kept = rng.integers(3, size=len(y))
    return [
        np.where(((kept != v) & (rng.random(len(y)) < 0.6))[:, None], np.nan, view) for v, view in enumerate(views)
    ], y


def shares_of_species(rng: Generator) -> Case:
    y = classes(rng, 60, 40, 20)
    counts = counted(rng, y, 400, 0.3, 2000, depth=0.7)
    return [100 * counts / counts.sum(1, keepdims=True)], y


def rare_cell_types(rng: Generator) -> Case:
    y = classes(rng, 1500, 600, 200, 40, 15)
    return [counted(rng, y, 1000, 0.2, 500, depth=0.5)], y


def twenty_five_clusters(rng: Generator) -> Case:
    y = classes(rng, *[30] * 25)
    return [measured(rng, y, 40, 1.2), measured(rng, y, 20, 1.2)], y


def six_samples(rng: Generator) -> Case:
    y = classes(rng, 3, 3)
    return [counted(rng, y, 2000, 0.2, 1e6)], y


def rings(rng: Generator) -> Case:
    y = classes(rng, 150, 300)
    angle = rng.uniform(0, 2 * np.pi, len(y))
    return [(1 + 1.5 * y[:, None]) * np.c_[np.cos(angle), np.sin(angle)] + 0.08 * rng.normal(size=(len(y), 2))], y


def rare_subtype_in_the_narrow_view(rng: Generator) -> Case:
    y = classes(rng, 140, 140, 20)
    return [measured(rng, np.array([0, 1, 1])[y], 1000, 0.7, 0.3), measured(rng, np.array([0, 0, 1])[y], 8, 4)], y


def many_rare_flags(rng: Generator) -> Case:
    y = classes(rng, 120, 100, 80)
    return [np.c_[measured(rng, y, 8, 2.5), rng.random((len(y), 40)) < 0.02]], y


def one_rare_flag(rng: Generator) -> Case:
    y = classes(rng, 180, 120)
    return [np.c_[4 * y[:, None] + rng.normal(size=(len(y), 3)), rng.random(len(y)) < 0.04]], y


def rare_grades(rng: Generator) -> Case:
    y = classes(rng, 200, 150, 100, 100)
    return [np.c_[measured(rng, y, 12, 2), rng.choice(3, (len(y), 5), p=[0.99, 0.007, 0.003])]], y


def scores_at_their_floor(rng: Generator) -> Case:
    y = classes(rng, 450, 240)
    low, high = 1 + rng.poisson(0.4, (len(y), 9)), rng.integers(1, 11, (len(y), 9))
    return [np.where(y[:, None] == 1, high, low).astype(float)], y


def answers_of_yes_and_no(rng: Generator) -> Case:
    y = classes(rng, 150, 100, 50)
    return [(rng.random((len(y), 30)) < rng.choice([0.1, 0.9], (3, 30))[y]).astype(float)], y


MORE: list[Situation] = [
    narrow_view_has_the_clusters,
    one_column_beside_wide_noise,
    mutations_hold_the_clusters,
    sparse_random_mutations,
    clinical_sheet,
    flag_inside_the_view,
    gradient_inside_the_view,
    wild_cells,
    heavy_tails,
    unequal_spreads,
    scattered_gaps,
    three_assays_at_random,
    shares_of_species,
    rare_cell_types,
    twenty_five_clusters,
    six_samples,
    rings,
    rare_subtype_in_the_narrow_view,
    many_rare_flags,
    one_rare_flag,
    rare_grades,
    scores_at_their_floor,
    answers_of_yes_and_no,
]
