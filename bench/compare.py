"""Times an epoch of Facet beside one of PyTorch, in turns, and prints the ratio.

    python bench/compare.py ./facet mcmvc-m Scene-15.mat --views 1,2

The data is a .mat file with a cell X, or with X1, X2 and so on, and labels Y; or an .npz
file with view_0, view_1 and so on, and labels. Both programs get the same unscaled values.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io

PEER = Path(__file__).parent / "oracle" / "train.py"


@dataclass(frozen=True)
class Work:
    """The arguments that make each program run a method's main stage alone."""

    facet: tuple[str, ...]
    peer: tuple[str, ...]


NO_PRETRAINING = ("--set", "pretrain-epochs=0")
WORK = {
    "mcmvc-m": Work((), ("mcmvc",)),
    "mcmvc+": Work(NO_PRETRAINING, ("multilevel", "--pretrain", "0", "--enhance", "0")),
    "gcfagg": Work(NO_PRETRAINING, ("gcfagg", "--pretrain", "0")),
}


def write_views(source: Path, positions: list[int] | None, target: Path) -> None:
    """Writes the chosen views and the labels as the .npz file that both programs read."""
    if source.suffix == ".npz":
        file = dict(np.load(source))
        views, labels = [file[name] for name in sorted(file) if name.startswith("view_")], file["labels"]
    else:
        file = scipy.io.loadmat(source)
        views = list(file["X"].ravel()) if "X" in file else [file[name] for name in sorted(file) if name[0] == "X"]
        labels = file["Y"].ravel()
    chosen = [views[position - 1] for position in positions] if positions else views
    arrays = {f"view_{v}": view.reshape(len(labels), -1).astype(np.float32) for v, view in enumerate(chosen)}
    np.savez(target, labels=labels, **arrays)


def run(command: list[str]) -> dict[str, Any]:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)
    return json.loads(result.stdout)


def time_facet(args: argparse.Namespace, data: Path) -> float:
    """The mean epoch, so the first one's set-up counts against Facet."""
    command = [args.facet, "fit", str(data), "--method", args.method, "-k", "labels", "--scale", "none"]
    command += ["--set", f"epochs={args.epochs}", *WORK[args.method].facet]
    command += ["--precision", "f32", "-o", str(data.parent / "out"), "--force", "--json"]
    stage = next(stage for stage in run(command)["stages"] if stage["name"] in {"train", "contrast"})
    return float(stage["seconds"] / stage["epochs"])


def time_peer(args: argparse.Namespace, data: Path) -> float:
    """The median epoch, with PyTorch's default settings."""
    method, *options = WORK[args.method].peer
    command = [sys.executable, str(PEER), method, str(data), *options, "--epochs", str(args.epochs)]
    (seconds,) = run(command)["seconds_per_epoch"].values()
    return float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("facet", help="the facet binary")
    parser.add_argument("method", choices=WORK)
    parser.add_argument("data", type=Path)
    parser.add_argument("--views", type=lambda text: [int(v) for v in text.split(",")], help="positions from 1")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3, help="turns for each program; the medians are compared")
    args = parser.parse_args()

    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "views.npz"
        write_views(args.data, args.views, data)
        for number in range(1, args.rounds + 1):
            ours.append(time_facet(args, data))
            theirs.append(time_peer(args, data))
            print(f"round {number}: Facet {ours[-1]:.4g} s, PyTorch {theirs[-1]:.4g} s", file=sys.stderr)
    facet, peer = statistics.median(ours), statistics.median(theirs)
    print(
        f"{args.method} on {args.data.name}, float32: an epoch takes "
        f"{facet:.4g} s in Facet and {peer:.4g} s in PyTorch, a ratio of {peer / facet:.2f}"
    )


if __name__ == "__main__":
    main()
