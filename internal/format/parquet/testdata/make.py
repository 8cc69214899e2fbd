"""Write the Parquet fixtures beside this file, with pandas and pyarrow."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd


def frames() -> dict[str, pd.DataFrame]:
    """Return the fixtures by name."""
    plain = pd.DataFrame({"x": [0.5, None, -2.0], "n": [1, 2, 3]})
    types = {
        "id": np.array([2**64 - 1, 7], dtype=np.uint64),
        "half": np.array([1.5, -0.25], dtype=np.float16),
        "single": np.array([0.1, 2], dtype=np.float32),
        "small": pd.array([-3, None], dtype="Int8"),
        "flag": [True, False],
        "price": [Decimal("-1.25"), Decimal("300.50")],
        "kind": pd.Categorical([None, "é"]),
        "digits": ["1", "2"],
        "day": [date(2024, 1, 2), date(1969, 12, 31)],
        "time": pd.to_datetime(["2024-01-02 03:04:05", None]),
    }
    return {
        "plain": plain,
        "named_index": plain.set_axis(pd.Index(["007", "b", "c"], name="sample")),
        "unnamed_index": plain.set_axis([30, 10, 2**53 + 1]),
        "range_index": plain.iloc[1:],
        "types": pd.DataFrame(types),
        "lists": pd.DataFrame({"e": [None, [1.0, 2.0], [None, 4.0]]}),
        "ragged": pd.DataFrame({"e": [[1.0, 2.0], [3.0]]}),
        "nested": pd.DataFrame({"s": [{"a": 1, "b": 2}]}),
    }


if __name__ == "__main__":
    for name, frame in frames().items():
        frame.to_parquet(Path(__file__).with_name(f"{name}.parquet"), row_group_size=2)
