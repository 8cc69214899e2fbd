"""Results, and what is known of the samples, stay with the right sample."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from mudata import MuData

from support import counts, quick

IDS = pd.Index([f"s{i}" for i in range(90)])
A, B = pd.DataFrame(counts(0, 12), IDS).add_prefix("a"), pd.DataFrame(counts(1, 12), IDS).add_prefix("b")


def test_a_shuffled_mudata_keeps_its_order() -> None:
    cells = MuData({"a": AnnData(A.iloc[20:]), "b": AnnData(B)})[np.random.default_rng(0).permutation(90)]
    model = quick().fit(cells)
    assert list(model.samples_.index) == list(model.place(cells).index) == list(cells.obs_names)
    assert len(set(zip(model.labels_, IDS.get_indexer(cells.obs_names) % 3, strict=True))) == 3


def test_the_order_of_keys_changes_nothing() -> None:
    model = quick().fit({"a": A, "b": B})
    np.testing.assert_array_equal(model.predict({"b": B[::-1], "a": A}), model.labels_)


def test_an_array_beside_a_series_goes_by_position() -> None:
    kinds = pd.Series(np.arange(90) % 3, IDS).map("k{}".format)
    mixed = {"series": kinds.sample(frac=1, random_state=1), "array": kinds.to_numpy(), "dict": kinds[::-1].to_dict()}
    tests = quick().fit([A, B], covariates=mixed).covariates_
    assert tests is not None and tests["p"].nunique() == 1 and tests["p"].max() < 1e-20


def test_pandas_output_has_the_joined_index() -> None:
    model = quick().set_output(transform="pandas")
    assert model.fit_transform([A, B[::-1]]).index.equals(IDS) and model.transform([A, B]).index.equals(IDS)


def test_what_only_a_position_could_match_is_refused() -> None:
    a, b = pd.DataFrame(A.to_numpy()), pd.DataFrame(B.to_numpy())
    model = quick().fit({"a": a, "b": b})
    with pytest.raises(ValueError, match="has no view 'B'"):
        model.predict({"B": b, "A": a})
    with pytest.raises(ValueError, match="numbered columns out of order"):
        model.predict([a.iloc[:, ::-1], b])
