"""What else is known of the samples: their batches, covariates and survival."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ._samples import Samples
from ._view import counts_rows, spell, words

# A Series or a DataFrame, which is matched on its index, or anything else with a value or a row for each sample.
Column: TypeAlias = Any
Table: TypeAlias = Any


def _aligned(argument: str, given: Table, samples: Samples) -> pd.DataFrame:
    """Returns a row for each sample, which is empty for one that is not listed."""
    if isinstance(given, str):
        raise ValueError(f"{argument} takes the values, as in table[{given!r}], and not their name")
    if isinstance(given, Mapping) and any(map(pd.api.types.is_list_like, given.values())):
        # Each on its own, or an array would take the index of a Series beside it.
        columns = {name: _aligned(argument, column, samples).iloc[:, 0] for name, column in given.items()}
        return pd.DataFrame({name: column.reset_index(drop=True) for name, column in columns.items()})
    given = pd.Series(given) if isinstance(given, Mapping) and given else given
    table, names, has_index = pd.DataFrame(given), samples.names(), isinstance(given, pd.Series | pd.DataFrame)
    indexes = [view.index for view in samples.views if view.index is not None]
    if has_index and table.index.equals(names):
        return table
    # The numbers that pandas gives to rows are names only if the other side has them too.
    only_numbers = counts_rows(table.index) or counts_rows(names)
    if has_index and indexes and (not only_numbers or names.isin(table.index).all() or table.index.isin(names).all()):
        return _by_index(argument, table, names)
    complete = [index for index in indexes if len(index) == len(names)]
    if indexes and not (complete and all(index.equals(names) for index in complete)):
        raise ValueError(f"the views list their samples differently, so {argument} needs an index that names them")
    if len(table) != len(samples):
        raise ValueError(f"{argument} has {len(table)} rows for {len(samples)} samples: give one for each")
    return table


def _by_index(argument: str, table: pd.DataFrame, names: pd.Index) -> pd.DataFrame:
    if not table.index.is_unique:
        raise ValueError(f"the index of {argument} repeats: keep one row for each sample")
    if not names.isin(table.index).any():
        raise ValueError(
            f"{argument} and X have no sample in common "
            f"(their indexes start {list(table.index[:3])} and {list(names[:3])}): name the samples alike"
        )
    return table.reindex(names)


def batches(batch: Column, samples: Samples, *, fitting: bool) -> list[str] | None:
    """Returns each sample's batch. With several columns, each combination is a batch."""
    if batch is None:
        return None
    columns = [words(column) for _, column in _aligned("batch", batch, samples).items()]
    names = pd.Series(["/".join(cells) if all(cells) else "" for cells in zip(*columns, strict=True)], dtype=object)
    if len(unknown := samples.names()[(names == "").to_numpy()]):
        raise ValueError(
            f"batch is missing for {len(unknown)} of the samples, such as {list(unknown[:3])}: "
            "give every sample one, if need be one called 'unknown'"
        )
    if fitting and len(alone := names.drop_duplicates(keep=False)):
        raise ValueError(
            f"batch: a batch of one sample, such as {alone.iloc[0]!r}, cannot be corrected: "
            "merge it with another batch, or leave the sample out"
        )
    return names.tolist()


def covariates_and_survival(covariates: Table, survival: Table, samples: Samples) -> dict[str, Any]:
    """Returns both as the command takes them. `survival` is two columns, or the names of two of the covariates."""
    table = pd.DataFrame() if covariates is None else _aligned("covariates", covariates, samples)
    outcome = None
    if isinstance(survival, list | tuple) and all(isinstance(name, str) for name in survival):
        if lacking := [name for name in survival if name not in table]:
            raise ValueError(f"survival names {lacking}, which covariates lacks: it has {list(table.columns)}")
        outcome, table = table[list(survival)], table.drop(columns=list(survival))
    elif isinstance(survival, tuple) and len(survival) == 2:
        outcome = _aligned("survival", {"time": survival[0], "event": survival[1]}, samples)
    elif survival is not None:
        outcome = _aligned("survival", survival, samples)
    return {
        "covariates": [{"name": spell(name), "values": _covariate(column)} for name, column in table.items()],
        "survival": None if outcome is None else _survival(outcome),
    }


def _covariate(column: pd.Series) -> list[str]:
    kind = column.dtype
    if isinstance(kind, pd.CategoricalDtype) and not kind.ordered and kind.categories.dtype.kind in "iuf":
        # The command would take the numbers of many donors for amounts.
        return [word and f"#{word}" for word in words(column)]
    return words(column)


def _survival(outcome: pd.DataFrame) -> dict[str, Any]:
    if outcome.shape[1] != 2:
        raise ValueError(f"survival takes two columns, the time and the event, not {outcome.shape[1]}")
    time, event = (spell(name) for name in outcome.columns)
    cells = outcome.astype(object)
    numbers = cells.apply(pd.to_numeric, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    (times, events), (has_time, has_event) = numbers.T, cells.notna().to_numpy().T
    if (wrong := has_time & ~((times >= 0) & np.isfinite(times))).any():
        raise ValueError(f"survival: the time {time!r} holds {cells.iloc[wrong.argmax(), 0]!r}: give numbers from 0 up")
    if (wrong := has_event & (events != 0) & (events != 1)).any():
        raise ValueError(
            f"survival: the event {event!r} holds {cells.iloc[wrong.argmax(), 1]!r}: "
            "give 1 or True where it took place, and 0 or False where the sample was censored"
        )
    if not (known := has_time & has_event).any():
        raise ValueError("survival: no sample has both a time and an event")
    times = np.where(known, times, -1)
    return {"time": time, "event": event, "times": times.tolist(), "events": (events == 1).tolist()}
