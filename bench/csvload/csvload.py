"""Measure `facet inspect` beside `pandas.read_csv` on one generated CSV file.

    go build -o facet ./cmd/facet && python bench/csvload/csvload.py ./facet

Facet's time is that of its whole process; pandas' is that of the call alone,
without start-up and imports. The exit status is 1 if Facet is the slower, or
its peak memory is over twice the table's size as float32.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

MEGABYTE = 1_000_000
DISTINCT_ROWS = 1000

READ_WITH_PANDAS = """
import sys, time, pandas
start = time.perf_counter()
frame = pandas.read_csv(sys.argv[1], index_col=0)
print(time.perf_counter() - start)
"""


@dataclass(frozen=True)
class Run:
    """What one process took, and what it printed."""

    seconds: float
    peak_bytes: int
    output: str


def write_table(path: Path, size: int, columns: int, digits: int) -> int:
    """Write ids and normal deviates up to size bytes; return the number of rows."""
    generator = random.Random(0)
    bodies = [",".join(f"{generator.gauss(0, 1):.{digits}f}" for _ in range(columns)) for _ in range(DISTINCT_ROWS)]
    rows = 0
    with path.open("w", encoding="ascii") as file:
        written = file.write("id," + ",".join(f"f{j}" for j in range(columns)) + "\n")
        while written < size:
            written += file.write(f"s{rows},{bodies[rows % DISTINCT_ROWS]}\n")
            rows += 1
    return rows


def measure(command: list[str]) -> Run:
    """Run a command to its end."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(time.perf_counter() - start, usage.ru_maxrss * unit, output)


def report(name: str, runs: list[Run], float32_bytes: int) -> tuple[float, float]:
    """Print and return the median time, and the peak over the float32 size."""
    times = [run.seconds for run in runs]
    median, peak = statistics.median(times), max(run.peak_bytes for run in runs)
    print(
        f"{name:16} {median:5.2f} s ({min(times):.2f} to {max(times):.2f})"
        f"  {peak / MEGABYTE:5.0f} MB ({peak / float32_bytes:.2f} x float32)"
    )
    return median, peak / float32_bytes


def main() -> int:
    """Run the two readers in turn, and compare them."""
    parser = argparse.ArgumentParser(description="Time facet beside pandas.read_csv.")
    parser.add_argument("facet", help="the facet binary")
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--columns", type=int, default=500)
    parser.add_argument("--digits", type=int, default=6, help="after the point")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    facet_runs, pandas_runs = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        rows = write_table(path, args.megabytes * MEGABYTE, args.columns, args.digits)
        for _ in range(args.repeats):
            facet_runs.append(measure([args.facet, "inspect", "--json", str(path)]))
            run = measure([sys.executable, "-c", READ_WITH_PANDAS, str(path)])
            pandas_runs.append(replace(run, seconds=float(run.output)))

    found = json.loads(facet_runs[0].output)
    if (found["samples"], found["views"][0]["features"]) != (rows, args.columns):
        sys.exit(f"facet misread the table: {found}")
    size = 4 * rows * args.columns
    print(f"{rows} x {args.columns}, {size / MEGABYTE:.0f} MB as float32")
    facet_seconds, facet_memory = report("facet inspect", facet_runs, size)
    pandas_seconds, _ = report("pandas.read_csv", pandas_runs, size)
    return int(facet_seconds > pandas_seconds or facet_memory > 2)


if __name__ == "__main__":
    sys.exit(main())
