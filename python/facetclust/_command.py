"""Finds and runs the facet binary."""

import contextlib
import functools
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from ._messages import exception, reword, warn
from ._progress import Bar, new_bar

_NAME = "facet.exe" if os.name == "nt" else "facet"
_PROGRESS = re.compile(r"(?P<stage>[^:]+): epoch (?P<done>\d+)/(?P<total>\d+), (?P<left>\S+) left")
_WARNING = "warning: "


@functools.cache
def _installed_binary() -> Path:
    places = [Path(__file__).parent.parent / "bin" / _NAME]  # where pip install --target puts it
    with contextlib.suppress(metadata.PackageNotFoundError):
        places += [Path(file.locate()) for file in metadata.files("facetclust") or [] if file.name == _NAME]
    for place in places:
        if place.is_file():
            return place
    raise FileNotFoundError("facetclust lacks its facet binary: install the package again, or set FACET_BINARY")


def binary() -> Path:
    """Returns the binary that came with this package. One on the PATH could be of another version."""
    return Path(os.environ.get("FACET_BINARY") or _installed_binary()).absolute()


@contextlib.contextmanager
def scratch() -> Iterator[Path]:
    """Gives a private folder, which is removed however the block ends."""
    with tempfile.TemporaryDirectory(prefix="facet-") as folder:
        yield Path(folder)


def run(folder: Path, *arguments: str, progress: bool = False) -> dict[str, Any]:
    """Runs the command in a folder, and returns its result. The process never outlives the call."""
    result = folder / "result.json"
    with result.open("wb") as stdout, contextlib.closing(new_bar() if progress else Bar()) as bar:
        command = [str(binary()), *arguments, "--json"]
        with subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE
        ) as process:
            try:
                lines = _follow(process, bar)
            finally:
                # Asked politely, it would first save a checkpoint that nobody wants.
                process.kill()
                process.wait()
    if process.returncode != 0:
        raise _failure(process.returncode, lines)
    for line in lines:
        if line.startswith(_WARNING):
            warn(reword(line.removeprefix(_WARNING)))
    return json.loads(result.read_bytes())


def _follow(process: subprocess.Popen[bytes], bar: Bar) -> list[str]:
    """Shows the progress of a process until it ends, and returns all else that it said."""
    lines = []
    for raw in process.stderr or ():
        line = raw.decode(errors="replace").rstrip()
        if not line.startswith(_WARNING) and (step := _PROGRESS.match(line)):
            done, total = int(step["done"]), int(step["total"])
            left = f", {step['left']} left" if done < total else ""
            bar.update(f"{step['stage']} {done}/{total}{left}", done, total)
        else:
            lines.append(line)
    process.wait()
    return lines


def _failure(status: int, lines: list[str]) -> BaseException:
    if lines and lines[-1].startswith('{"error"'):
        return exception(json.loads(lines[-1])["error"])
    if status < 0:
        return ChildProcessError(f"facet was ended by signal {-status}, perhaps because the memory ran out")
    return ChildProcessError("\n".join([f"facet ended with status {status}:", *lines]))
