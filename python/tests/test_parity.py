"""The package gives what the command gives, and each reads the other's model."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from facetclust import Facet, FacetWarning
from support import QUICK_FLAGS, TUTORIAL, assert_same_fit, counts, facet, quick, tables

NAMES = ["genes", "proteins", "metabolites"]
FILES = [TUTORIAL / f"{name}.csv" for name in NAMES]
NEW_FILES = [TUTORIAL / f"new-{name}.csv" for name in NAMES]


def test_the_default_fit_of_tables_with_different_samples(tmp_path: Path) -> None:
    sheet = TUTORIAL / "clinical.csv"
    facet("fit", *FILES, "--seed=5", "--resamples=2", f"--covariates={sheet}", "--survival=months,died", "-o", tmp_path)
    clinical = tables("clinical")["clinical"].iloc[::-1]
    model = Facet(random_state=5, resamples=2).fit(tables(*NAMES), covariates=clinical, survival=("months", "died"))

    assert_same_fit(model, tmp_path)
    written = pd.read_csv(tmp_path / "labels.csv", index_col="id")
    pd.testing.assert_frame_equal(model.samples_, written, check_names=False)
    np.testing.assert_array_equal(model.stability_, written["stability"])
    run = json.loads((tmp_path / "run.json").read_text())
    for key in ("k", "views", "candidates", "covariates", "stability"):
        assert model.run_[key] == run[key]
    assert model.covariates_ is not None and list(model.covariates_.index) == ["age", "sex", "clinic", "survival"]
    assert list(model.clusters_["stability"]) == run["stability"]["clusters"]
    assert list(model.view_weights_) == [view["weight"] for view in run["views"]]
    pd.testing.assert_frame_equal(model.markers_, pd.read_csv(tmp_path / "report-tables" / "all-markers.csv"))
    model.save(tmp_path / "saved")
    assert (tmp_path / "saved").read_bytes() == (tmp_path / "model.safetensors").read_bytes()


def test_a_loaded_model_places_new_samples(tmp_path: Path) -> None:
    facet("fit", *FILES, "-k3", *QUICK_FLAGS, "-o", tmp_path)
    facet("predict", tmp_path, *NEW_FILES, "-o", tmp_path / "new.csv", "--embedding", tmp_path / "new.npy")
    model = pickle.loads(pickle.dumps(Facet.load(tmp_path)))
    new = {name: table.iloc[:, ::-1] for name, table in tables(*NAMES, prefix="new-").items()}

    written = pd.read_csv(tmp_path / "new.csv", index_col="id")
    pd.testing.assert_frame_equal(model.place(new), written, check_names=False, atol=1e-4)
    np.testing.assert_allclose(model.novelty(list(new.values())), written["novelty"], atol=1e-4, equal_nan=False)
    np.testing.assert_array_equal(model.transform(new), np.load(tmp_path / "new.npy"))
    assert (model.n_clusters, model.method) == (3, "kmeans")


def test_sparse_and_dense_arrays_with_every_option(tmp_path: Path) -> None:
    first, second = sparse.coo_array(counts(0, 40)), np.asfortranarray(counts(1, 8), dtype=np.float64)
    second[5], second[7, 2] = np.nan, np.nan
    sparse.save_npz(tmp_path / "a.npz", first)
    np.save(tmp_path / "b.npy", second)
    flags = ["-k2:4", "--kind=2=measurements", "--scale=2=log", "--weight=1=0.5", "--partition=ward", "--set=epochs=2"]
    facet("fit", tmp_path / "a.npz", tmp_path / "b.npy", *flags, "--resamples=0", "--no-report", "-o", tmp_path)
    model = Facet((2, 4), kind=[None, "measurements"], scale={1: "log"}, weight={"view0": np.float32(0.5)})
    model.set_params(partition="ward", settings={"epochs": np.int64(2)}, resamples=0, report=False, n_jobs=1)
    with pytest.warns(FacetWarning, match="view1: filled 1 NA cell"):
        model.fit([first, second])
    assert_same_fit(model, tmp_path)
    assert model.stability_ is None and model.markers_ is None and model.report_ is None


@pytest.mark.filterwarnings("ignore:.*unlike the training data")
def test_columns_of_words(tmp_path: Path) -> None:
    views = tables("genes", "clinical")
    views["clinical"] = views["clinical"].astype({"sex": "category", "age": "Float64"})
    facet("fit", FILES[0], TUTORIAL / "clinical.csv", "--kind=clinical=mixed", "-k3", *QUICK_FLAGS, "-o", tmp_path)
    model = quick(kind={"clinical": "mixed"}).fit(views)
    assert_same_fit(model, tmp_path)

    # One sample has only one of the levels.
    one = {name: table.loc[["P001"]].assign(note="unused") for name, table in views.items()}
    np.testing.assert_allclose(Facet.load(tmp_path).transform(one), model.embedding_[:1], atol=1e-5)
    with pytest.warns(FacetWarning, match='"clinic" has 1 level that the model has not seen, "moon"'):
        model.predict({**one, "clinical": one["clinical"].assign(clinic="moon")})


def test_batches(tmp_path: Path) -> None:
    views, clinic = tables("genes", "proteins"), tables("clinical")["clinical"]["clinic"]
    facet("fit", *FILES[:2], "--batch", f"{TUTORIAL / 'clinical.csv'}:clinic", "-k3", *QUICK_FLAGS, "-o", tmp_path)
    model = quick().fit(views, batch=clinic.iloc[::-1])
    assert_same_fit(model, tmp_path)
    assert not np.array_equal(model.embedding_, quick().fit_transform(views))
    np.testing.assert_array_equal(model.predict(views, batch=clinic), model.labels_)


@pytest.mark.filterwarnings("ignore:.*unlike the training data")
def test_a_model_keeps_its_marks_of_a_missing_value(tmp_path: Path) -> None:
    facet("fit", FILES[0], "--na=-999", "-k3", *QUICK_FLAGS, "-o", tmp_path)
    model, marked, missing = Facet.load(tmp_path), np.ones((1, 12)), np.ones((1, 12))
    marked[0, 3], missing[0, 3] = -999, np.nan
    with pytest.warns(FacetWarning, match="filled 1 NA cell") as warned:
        np.testing.assert_array_equal(model.transform(marked), model.transform(missing))
    assert sum("filled" in str(warning.message) for warning in warned) == 2
