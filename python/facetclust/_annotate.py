"""Clusters an AnnData or MuData object in place, as scanpy's tools do."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from . import _cells
from ._cells import Annotated, Layer, Representations
from ._estimator import Facet
from ._report import Report

# How many markers uns keeps for each cluster and view. All of them could outweigh the counts.
_MARKERS = 100


def cluster(
    data: Annotated,
    n_clusters: int | tuple[int, int] | None = None,
    *,
    layer: Layer = None,
    use_rep: Representations = None,
    modalities: Sequence[str] | None = None,
    batch: str | Sequence[str] | None = None,
    covariates: str | Sequence[str] | None = None,
    survival: tuple[str, str] | None = None,
    key_added: str = "facet",
    copy: bool = False,
    **params: Any,  # noqa: ANN401
) -> Annotated | None:
    """Clusters the observations of an AnnData or MuData object.

    `layer`, `use_rep` and `modalities` pick the views, as for `views`. `batch`, `covariates` and `survival` name
    columns of obs. Any further argument is a parameter of `Facet`.

    It writes `obs["facet"]`, `obs["facet_confidence"]`, `obs["facet_stability"]`, `obsm["X_facet"]` and
    `uns["facet"]`, with `key_added` in place of "facet". With `copy=True` it writes them to a copy, and returns that.
    """
    views = _cells.views(data, layer=layer, use_rep=use_rep, modalities=modalities)
    named = {"batch": batch, "covariates": covariates, "survival": survival}
    facts = {argument: _cells.columns(argument, data, names) for argument, names in named.items()}
    for name, view in views.items():
        index = pd.Index(view.index)
        if not index.equals(data.obs_names) and not (data.obs_names.is_unique and index.isin(data.obs_names).all()):
            raise ValueError(
                f"the cells of {name!r} cannot be found in obs: make their names unique, and call update()"
            )
    model = Facet(n_clusters, **params).fit(views, **facts)

    data = data.copy() if copy else data
    _write_samples(data, key_added, model)
    asked = {"n_clusters": n_clusters, "layer": layer, "use_rep": use_rep, "modalities": modalities, **named, **params}
    # The colours of an earlier run may be too few for these clusters.
    data.uns.pop(f"{key_added}_colors", None)
    data.uns[key_added] = _summary(model, asked)
    return data if copy else None


def report(data: Annotated, key: str = "facet") -> Report:
    """Returns the report that `cluster` kept in `uns[key]`. A notebook shows it inline."""
    if "report" not in data.uns.get(key, {}):
        raise ValueError(f"uns[{key!r}] holds no report: run facetclust.cluster first, without report=False")
    return Report(str(data.uns[key]["report"]))


def _write_samples(data: Annotated, key: str, model: Facet) -> None:
    """Writes obs and obsm. A cell that has none of the views gets no cluster."""
    index = model.samples_.index
    rows = np.arange(len(index)) if index.equals(data.obs_names) else index.get_indexer(data.obs_names)
    names = [str(number) for number in range(model.n_clusters_)]
    data.obs[key] = pd.Categorical.from_codes(np.where(rows < 0, -1, model.labels_[rows]), names)
    for name in ("confidence", "stability"):
        if name in model.samples_:
            data.obs[f"{key}_{name}"] = np.where(rows < 0, np.nan, model.samples_[name].to_numpy()[rows])
        elif f"{key}_{name}" in data.obs:
            del data.obs[f"{key}_{name}"]
    embedding = model.embedding_[rows]
    embedding[rows < 0] = np.nan
    data.obsm[f"X_{key}"] = embedding


def _summary(model: Facet, asked: dict[str, Any]) -> dict[str, Any]:
    """Returns what uns keeps, in types that anndata can write."""
    run, markers = model.run_, model.markers_
    if markers is not None:
        markers = markers.groupby(["cluster", "view"]).head(_MARKERS).astype({"cluster": str})
    tables = {
        "clusters": model.clusters_.rename(index=str).reset_index(),
        "views": model.views_.reset_index(),
        "candidates": None if model.candidates_ is None else model.candidates_.reset_index(),
        "covariates": None if model.covariates_ is None else model.covariates_.reset_index(),
        "markers": markers,
    }
    summary = {
        "params": _storable(asked | {"method": run["method"], "random_state": run["seed"]}),
        "version": run["version"],
        "n_clusters": model.n_clusters_,
        "stability": (run.get("stability") or {}).get("overall"),
        "mixing": run.get("mixing"),
        "warnings": np.array(run["warnings"], dtype=str),
        "report": model.report_.html if model.report_ else None,
        **{name: _storable_table(table) for name, table in tables.items() if table is not None},
    }
    return {key: value for key, value in summary.items() if value is not None}


def _storable_table(table: pd.DataFrame) -> pd.DataFrame:
    text = [name for name, kind in table.dtypes.items() if kind.kind not in "biuf"]
    table = table.fillna(dict.fromkeys(text, "")).astype(dict.fromkeys(text, object))
    return table.set_axis(pd.Index(np.arange(len(table)).astype(str), dtype=object))


def _storable(value: object) -> object:
    if hasattr(value, "items"):
        # HDF5 takes a slash for a step into a group.
        return {str(key).replace("/", ":"): _storable(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return np.array(value) if None not in value else _storable(dict(enumerate(value)))
    return value
