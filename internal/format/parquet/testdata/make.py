"""Write the Parquet fixtures beside this file, with pandas and pyarrow."""

import shutil
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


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
        "nested": pd.DataFrame({"s": [{"a": 1, "b": 2}], "tags": [["t"]], "grid": [[[1.0]]], "x": [0.5]}),
        "levels": plain.assign(visit=[1, 2, 1], patient=[7, 7, 8]).set_index(["patient", "visit"]),
        "periods": pd.DataFrame({"x": [0.5], "month": [pd.Period("1970-03")], "day": pd.to_datetime(["2024-01-02"])}),
    }


def tables() -> dict[str, pa.Table]:
    """Return the fixtures that pandas does not write itself, by name."""
    vectors = [
        {"type": 1, "size": None, "indices": None, "values": [1.0, 2.0, 3.0]},
        {"type": 0, "size": 3, "indices": [1, 2], "values": [4.0, 5.0]},
        {"type": 0, "size": 3, "indices": [], "values": []},
        None,
    ]
    indices, values = pa.list_(pa.int32()), pa.list_(pa.float64())
    spark = pa.struct({"type": pa.int8(), "size": pa.int32(), "indices": indices, "values": values})
    return {
        "spark": pa.table({"v": pa.array(vectors, spark)}),
        "durations": pa.table({"x": [0.5], "wait": [timedelta(seconds=2)], "at": [time(10, 30)]}),
        "stale": pa.Table.from_pandas(pd.DataFrame({"x": [0.5, 1.5, 2.5]}, pd.RangeIndex(1, 4, name="id"))).slice(1),
        "bare_index": pa.table({"x": [0.5], "__index_level_0__": ["a"]}),
    }


def write_data_sets(here: Path) -> None:
    """Write one data set in Hive partitions, and one in parts that differ as far as parts may."""
    for name in ("hive", "parts"):
        shutil.rmtree(here / name, ignore_errors=True)
    frame = pd.DataFrame(
        {"id": ["a", "b", "c"], "x": [0.5, 1.5, 2.5], "site": ["N/A", None, "N/A"], "year": [9, 9, 10]}
    )
    frame.to_parquet(here / "hive", partition_cols=["year", "site"], basename_template="p{i}.parquet")
    (here / "parts").mkdir()
    pq.write_table(pa.table({"x": [1], "kind": [None]}), here / "parts/part-2.parquet")
    pq.write_table(pa.table({"other": [1]}).slice(1), here / "parts/part-3.parquet")
    pq.write_table(pa.table({"kind": ["NA"], "x": [2.5]}), here / "parts/part-10.snappy.parquet")
    (here / "parts/_metadata.parquet").touch()


if __name__ == "__main__":
    for name, frame in frames().items():
        frame.to_parquet(Path(__file__).with_name(f"{name}.parquet"), row_group_size=2)
    for name, table in tables().items():
        pq.write_table(table, Path(__file__).with_name(f"{name}.parquet"))
    write_data_sets(Path(__file__).parent)
