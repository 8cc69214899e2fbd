"""Checks that the golden files are still what the PyTorch reference gives.

python bench/oracle/check.py
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ORACLE = Path(__file__).resolve().parent
REPOSITORY = ORACLE.parents[1]
# The files keep nine digits. Sums differ in their last bits from one CPU to another, which shows where a value is 0.
RELATIVE, ABSOLUTE = 1e-6, 1e-9


def differences(kept: object, fresh: object, place: str) -> Iterator[str]:
    if isinstance(kept, dict) and isinstance(fresh, dict) and kept.keys() == fresh.keys():
        for key in kept:
            yield from differences(kept[key], fresh[key], f"{place}.{key}")
    elif isinstance(kept, list) and isinstance(fresh, list) and len(kept) == len(fresh):
        for i, (a, b) in enumerate(zip(kept, fresh, strict=True)):
            yield from differences(a, b, f"{place}[{i}]")
    elif isinstance(kept, float) and isinstance(fresh, float):
        if not math.isclose(kept, fresh, rel_tol=RELATIVE, abs_tol=ABSOLUTE):
            yield f"{place} is {kept}, and the reference gives {fresh}"
    elif kept != fresh:
        yield f"{place} is not what the reference gives"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, ORACLE / "golden.py", "--root", folder], check=True)
        fresh = {path.relative_to(folder): json.loads(path.read_text()) for path in Path(folder).rglob("*.json")}
    if not fresh:
        sys.exit("golden.py wrote no file")
    for name, content in sorted(fresh.items()):
        for difference in differences(json.loads((REPOSITORY / name).read_text()), content, f"{name}: "):
            sys.exit(difference)
    print(f"{len(fresh)} golden files agree with the reference.")


if __name__ == "__main__":
    main()
