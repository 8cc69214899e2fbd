"""Writes the tutorial's tables beside this script: made-up patients of three kinds.

No table separates all three kinds, some patients are missing from some tables, and
each table has its own row order.
"""

import csv
import random
from pathlib import Path

# For each table: its columns, the share of patients that it has, and for each kind
# the columns that are raised.
TABLES: dict[str, tuple[list[str], float, list[range]]] = {
    "genes": ([f"gene_{i}" for i in range(1, 13)], 1.0, [range(4), range(4, 8), range(4, 8)]),
    "proteins": ([f"protein_{i}" for i in range(1, 10)], 0.9, [range(3), range(3), range(3, 6)]),
    "metabolites": ([f"metabolite_{i}" for i in range(1, 10)], 0.8, [range(2), range(2, 4), range(4, 6)]),
}


def write(prefix: str, numbers: range, draw: random.Random) -> dict[str, int]:
    kinds = {f"P{number:03}": draw.choices(range(3), weights=[4, 3, 2])[0] for number in numbers}
    for name, (columns, share, raised) in TABLES.items():
        patients = draw.sample(sorted(kinds), round(share * len(kinds)))
        with (Path(__file__).parent / f"{prefix}{name}.csv").open("w", newline="") as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(["patient", *columns])
            for patient in sorted(patients) if share == 1 else patients:
                means = [8 if column in raised[kinds[patient]] else 5 for column in range(len(columns))]
                table.writerow([patient, *(f"{draw.gauss(mean, 1):.1f}" for mean in means)])
    return kinds


if __name__ == "__main__":
    generator = random.Random(1)
    rows = (f"{patient},{'ABC'[kind]}\n" for patient, kind in write("", range(1, 241), generator).items())
    (Path(__file__).parent / "kinds.csv").write_text("patient,kind\n" + "".join(rows))
    write("new-", range(241, 247), generator)
