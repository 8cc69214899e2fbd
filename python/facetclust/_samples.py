"""Finds the views in what a caller gives, and lines up their rows."""

from collections.abc import Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from . import _cells
from ._view import CheckedView, Matrix, View, counts_rows

# A list or a dict of views, one view alone, or an AnnData or MuData object.
Views: TypeAlias = Any

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Samples:
    """Views, and which of their rows is which sample."""

    views: list[CheckedView]
    # None if no view names its rows.
    index: pd.Index | None
    # For each view, each sample's row, or ABSENT.
    rows: NDArray[np.intp]

    def __len__(self) -> int:
        return self.rows.shape[1]

    def names(self) -> pd.Index:
        return pd.RangeIndex(len(self)) if self.index is None else self.index

    def ordered_as(self, given: Views) -> "Samples":
        """Puts the samples of a MuData in the order of its `obs`, which need not be that of its modalities."""
        if not _cells.is_annotated(given) or self.index is None or not self.index.is_unique:
            return self
        places = self.index.get_indexer(given.obs_names)
        places = pd.unique(np.concatenate([places[places != ABSENT], np.arange(len(self))]))
        return Samples(self.views, self.index[places], self.rows[:, places])

    def check_linked(self) -> None:
        """Refuses views that no sample ties together, even through a third view."""
        present = self.rows != ABSENT
        for view, has in zip(self.views, present, strict=True):
            if not has.any():
                raise ValueError(f"view {view.name!r} is all NaN: leave it out")
        count, groups = connected_components(present @ present.T)
        if count > 1:
            first, stray = self.views[0], self.views[np.flatnonzero(groups != groups[0])[0]]
            starts = [list(view.index[:3]) for view in (first, stray) if view.index is not None]
            raise ValueError(
                f"views {first.name!r} and {stray.name!r} have no sample in common"
                + (" (their indexes start {} and {})".format(*starts) if len(starts) == 2 else "")
                + ": give each a row for each sample, and name the samples alike"
            )


def named_views(given: Views, model_views: Sequence[str] = ()) -> dict[str, Matrix]:
    """Returns the views by name. Those of a list take the names of the model's views, if there is a model."""
    if _cells.is_annotated(given):
        return dict(_cells.views(given))
    given = list(given) if isinstance(given, ValuesView | Iterator) else given
    if any(isinstance(x, str | PathLike) for x in (given if isinstance(given, list | tuple) else [given])):
        raise ValueError("X holds a file's name: read the file first, as with pandas.read_csv(name, index_col=0)")
    if isinstance(given, Mapping) and not sparse.issparse(given):
        named = {str(name): view for name, view in given.items()}
        if len(named) < len(given) or "" in named:
            raise ValueError(f"the views need different names that are not empty, not {list(given)}")
    else:
        is_list = isinstance(given, list | tuple) and (len(given) == 0 or any(map(_is_view, given)))
        listed = given if is_list else [given]
        if len(model_views) > 1 and not is_list and isinstance(given, list | tuple):
            raise ValueError("X holds vectors, not views. Reshape your data with reshape(1, -1) if it is one sample")
        if model_views and len(listed) != len(model_views):
            raise ValueError(
                f"the model has the views {list(model_views)}, but X has {len(listed)}: "
                "give them in this order, with None for one that the samples lack, or give a dict"
            )
        named = dict(zip(model_views or [f"view{i}" for i in range(len(listed))], listed, strict=True))
    views = {name: _cells.whole(v) if _cells.is_annotated(v) else v for name, v in named.items() if v is not None}
    if not views:
        raise ValueError("X holds no view: give a list or a dict of matrices, each with a row for each sample")
    return views


def _is_view(element: object) -> bool:
    """Tells an element of a list of views from a row of one view."""
    if isinstance(element, list | tuple):
        return len(element) > 0 and np.ndim(element[0]) > 0
    return isinstance(element, View | pd.Series) or len(getattr(element, "shape", ())) > 1


def line_up(views: list[CheckedView]) -> Samples:
    """Joins views on their indexes if all have one, and otherwise row by row."""
    indexes = [view.index for view in views if view.index is not None]
    named = [index for index in indexes if not counts_rows(index)]
    if len(indexes) == len(views) and named and not all(index.equals(named[0]) for index in indexes):
        index, rows = _join(views, indexes)
    else:
        _check_in_line(views, indexes)
        index, rows = next(iter(named), None), np.tile(np.arange(views[0].values.shape[0]), (len(views), 1))
    for view, picked in zip(views, rows, strict=True):
        picked[view.blank_rows()[picked]] = ABSENT
    samples = Samples(views, index, rows)
    if len(empty := samples.names()[(rows == ABSENT).all(axis=0)]):
        raise ValueError(f"{len(empty)} of the samples are NaN in every view, such as {list(empty[:3])}: remove them")
    return samples


def _join(views: list[CheckedView], indexes: list[pd.Index]) -> tuple[pd.Index, NDArray[np.intp]]:
    """Keeps every sample of every view, in the order in which they first appear."""
    for view, index in zip(views, indexes, strict=True):
        if not index.is_unique:
            repeated = list(index[index.duplicated()].unique()[:3])
            raise ValueError(f"the index of view {view.name!r} repeats {repeated}: keep one row for each sample")
        if index.to_frame().isna().any(axis=None):
            raise ValueError(f"the index of view {view.name!r} has a gap: give every sample a name")
        # Joined to ids that count from 1, the numbers that pandas gives to rows would be one off.
        others = [other for other in indexes if other.name is not None and not index.isin(other).all()]
        if counts_rows(index) and others:
            raise ValueError(
                f"view {view.name!r} only numbers its rows, and another has the index {others[0].name!r}: "
                f"give it that index too, with set_index or rename_axis({others[0].name!r})"
            )
    union = indexes[0].append(indexes[1:]).unique()
    return union, np.array([index.get_indexer(union) for index in indexes])


def _check_in_line(views: list[CheckedView], indexes: list[pd.Index]) -> None:
    first = views[0]
    for view in views:
        if view.values.shape[0] != first.values.shape[0]:
            raise ValueError(
                f"view {first.name!r} has {first.values.shape[0]} rows but {view.name!r} has {view.values.shape[0]}: "
                "give every view a row for every sample, or give DataFrames whose index names the samples. "
                "If the rows' numbers 0, 1, 2 are their names, say so with rename_axis('id')"
            )
    if not all(index.equals(indexes[0]) for index in indexes):
        unnamed = next(view.name for view in views if view.index is None)
        raise ValueError(f"view {unnamed!r} has no index, and those of the others differ: make it a DataFrame too")
