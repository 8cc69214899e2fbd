"""Finds the views and the columns of AnnData and MuData objects. Neither package need be installed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from ._messages import warn
from ._view import Matrix, View

Annotated: TypeAlias = Any
Layer: TypeAlias = str | Mapping[str, str | None] | None
Representations: TypeAlias = str | Sequence[str] | Mapping[str, str | Sequence[str] | None] | None


def is_annotated(data: object) -> bool:
    return any(kind.__name__ in ("AnnData", "MuData") for kind in type(data).__mro__)


def views(
    data: Annotated, *, layer: Layer = None, use_rep: Representations = None, modalities: Sequence[str] | None = None
) -> dict[str, View]:
    """Returns the views of an AnnData or MuData object, for `Facet.fit` or `Facet.predict`.

    By default they are X, or each modality's X, with a view for each of `var["feature_types"]`. `layer` takes a
    layer in place of X. `use_rep` takes one or several members of obsm in its place, where "X" keeps the matrix
    too. For MuData, either may be a dict by modality, and `modalities` picks some.
    """
    if not is_annotated(data):
        raise ValueError(f"data must be an AnnData or MuData object, not {type(data).__name__}: Facet takes matrices")
    if not hasattr(data, "mod"):
        if isinstance(layer, Mapping) or isinstance(use_rep, Mapping) or modalities is not None:
            raise ValueError("an AnnData object has no modalities: give layer a name, and use_rep a name or a list")
        return _views_of("", data, layer, listed(use_rep))
    if data.axis == 1:
        raise ValueError("the modalities of this MuData object do not share their observations: its axis must be 0")
    for argument, names in [("modalities", listed(modalities)), ("layer", layer), ("use_rep", use_rep)]:
        if (argument == "modalities" or isinstance(names, Mapping)) and set(names or ()) - set(data.mod):
            raise ValueError(f"{argument} names {list(names or ())}, but the modalities are {list(data.mod)}")
    parts = {name: data.mod[name] for name in listed(modalities) or data.mod}
    shared = [] if isinstance(use_rep, Mapping) else listed(use_rep)
    if shared and all(key in data.obsm and not any(key in part.obsm for part in parts.values()) for key in shared):
        if layer is None and modalities is None:
            return _views_of("", data, None, shared)
        raise ValueError(f"use_rep={use_rep!r} belongs to no modality, so it goes with neither layer nor modalities")
    layers = _by_modality("layer", layer, {name: set(part.layers) for name, part in parts.items()})
    representations = _by_modality("use_rep", use_rep, {name: {"X", *part.obsm} for name, part in parts.items()})
    found: dict[str, View] = {}
    for name, part in parts.items():
        if not layers[name] and not representations[name] and any(_is_for_all(x) for x in (layer, use_rep)):
            warn(f"modality {name!r} lacks what layer or use_rep names, so its X is used; a dict by modality says so")
        found |= _views_of(name, part, next(iter(layers[name]), None), representations[name])
    return found


def listed(names: str | Sequence[str] | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def _is_for_all(choice: Layer | Representations) -> bool:
    return choice is not None and not isinstance(choice, Mapping)


def _by_modality(argument: str, choice: Layer | Representations, held: dict[str, set[str]]) -> dict[str, list[str]]:
    """Gives each modality its own entry of a dict, or else those of the names that it has."""
    if isinstance(choice, Mapping):
        return {name: listed(choice.get(name)) for name in held}
    for key in listed(choice):
        if not any(key in keys for keys in held.values()):
            has = {name: sorted(keys - {"X", None}) for name, keys in held.items()}
            raise ValueError(f"{argument}={key!r} is in no modality: they have {has}")
    return {name: [key for key in listed(choice) if key in keys] for name, keys in held.items()}


def _views_of(modality: str, data: Annotated, layer: str | None, representations: list[str]) -> dict[str, View]:
    """Names the views as the command names those of an h5ad or h5mu file, so that either can use the other's model."""
    owner = f"modality {modality!r}" if modality else "the object"
    found = {}
    if not representations or (layer is not None and "X" not in representations):
        representations = ["X", *representations]
    for key in representations:
        if key != "X":
            if key not in data.obsm:
                raise ValueError(f"use_rep={key!r}: {owner} has only {list(data.obsm)} in obsm")
            found[_path(modality, "obsm", key)] = _representation(key, data.obsm[key], data.obs_names)
        elif layer is not None and layer not in data.layers:
            raise ValueError(f"layer={layer!r}: {owner} has only the layers {list(data.layers)}")
        elif layer is None and data.X is None:
            raise ValueError(f"{owner} has no X: name a matrix with layer or use_rep")
        else:
            place = _path(modality, "" if layer is None else f"layers/{layer}")
            found |= _by_feature_type(place, whole(data, layer), data.var.get("feature_types"))
    return found


def _path(*parts: str) -> str:
    return "/".join(filter(None, parts))


def whole(data: Annotated, layer: str | None = None) -> View:
    """Returns the X or a layer of an AnnData object as one view."""
    values = data.X if layer is None else data.layers[layer]
    return View(_in_memory(values), data.obs_names, data.var_names)


def _in_memory(values: Matrix) -> Matrix:
    """Reads a matrix that is backed by a file or by Dask. A sparse one stays sparse."""
    for read in ("to_memory", "compute"):
        if hasattr(type(values), read):
            return getattr(values, read)()
    return values if sparse.issparse(values) or isinstance(values, pd.DataFrame) else np.asanyarray(values)


def _representation(key: str, values: Matrix, index: pd.Index) -> View:
    """Takes for coordinates what scanpy names as such, unless it holds only counts."""
    values = _in_memory(values)
    if not key.startswith("X_"):
        return View(values, index)
    numbers = values.data if sparse.issparse(values) else np.asarray(values, dtype=np.float32)
    return View(values, index, kind="embedding" if ((numbers < 0) | (numbers > np.floor(numbers))).any() else None)


def _by_feature_type(place: str, view: View, types: pd.Series | None) -> dict[str, View]:
    codes, names = pd.factorize(pd.Series(types, dtype=object).fillna("untyped"))
    if len(names) < 2:
        return {place or "X": view}
    found = {}
    for code, name in enumerate(names):
        slug = "_".join(re.findall(r"[^\W_]+", str(name).lower())) or str(name)
        columns = np.flatnonzero(codes == code)
        found[_path(place, slug)] = View(view.values[:, columns], view.index, pd.Index(view.features)[columns])
    if len(found) < len(names):
        raise ValueError(f"var['feature_types'] has several spellings of one type, among {list(names)}: keep one")
    return found


def columns(argument: str, data: Annotated, names: str | Sequence[str] | None) -> pd.DataFrame | None:
    """Returns columns of obs. MuData may hold one in its modalities alone."""
    if not listed(names):
        return None
    if not all(isinstance(name, str) for name in listed(names)):
        raise ValueError(f"{argument} takes the names of columns of obs, and not their values")
    return pd.DataFrame({name: _column(argument, data, name) for name in listed(names)})


def _column(argument: str, data: Annotated, name: str) -> pd.Series:
    if name in data.obs:
        return data.obs[name]
    parts = getattr(data, "mod", {}).items()
    held = [part.obs[key] for m, part in parts for key in {name, name.removeprefix(f"{m}:")} if key in part.obs]
    if not held:
        raise ValueError(f"{argument}: obs has no column {name!r}, only {list(data.obs.columns)}")
    cells = pd.concat(held).dropna()
    first = cells[~cells.index.duplicated()]
    if (cells.to_numpy(dtype=object) != first.reindex(cells.index).to_numpy(dtype=object)).any():
        raise ValueError(f"{argument}: the modalities disagree on {name!r}, so name one, as in 'MODALITY:{name}'")
    return first.reindex(data.obs_names)
