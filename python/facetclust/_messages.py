"""Turns the command's errors and warnings into Python's, with the names of Python's arguments."""

import inspect
import re
import warnings
from typing import Any


class FacetWarning(UserWarning):
    """A reason to doubt the input or the clusters."""


_ARGUMENTS = {"-k": "n_clusters", "--seed": "random_state", "--threads": "n_jobs", "--set": "settings", "--views": "X"}
_SAME_NAME = "method|preset|partition|resolution|kind|scale|weight|resamples|precision|batch|covariates|survival"
_FLAG = re.compile(rf"(?<![^\s(])({'|'.join(_ARGUMENTS)}|--(?:{_SAME_NAME}))(?![\w-])")

# Advice that takes more than another name.
_PHRASES = [
    (r"(?<!\S)-k (\d+):(\d+)", r"n_clusters=(\1, \2)"),
    (r", or leave others out with --drop", ""),
    (r"give one file a view, or see how the input was read with facet inspect", "give X a list of views"),
    (r" with --views\b", ""),
    (r" \(--views\)", ""),
    (r"give it to --na\b", "replace it with NaN"),
    (r"leave -k out\b", "pass n_clusters=None"),
    (r"(?<!\S)--(method|preset|partition|precision) (auto|kmeans|spectral|leiden|ward|f32|bf16)\b", r"\1='\2'"),
    (r"(?<!\S)--(resamples|resolution) (\d)", r"\1=\2"),
    (r"(?<!\S)--(weight|kind|scale) (VIEW|[^\s=]+)=([\w.-]*\w)", lambda m: _assignment(*m.groups())),
    (r"(?<!\S)--(set) ([^\s=]+)=([\w.,-]*\w)", lambda m: _assignment("settings", m[2], m[3])),
]


def _assignment(argument: str, key: str, value: str) -> str:
    return f"{argument}={{{key!r}: {_literal(value)}}}"


def _literal(value: str) -> str:
    return value if re.fullmatch(r"-?\d[\d.e-]*|[A-Z]+", value) else repr(value)


def reword(message: str) -> str:
    """Spells the flags in a message as arguments."""
    for pattern, replacement in _PHRASES:
        message = re.sub(pattern, replacement, message)  # type: ignore[call-overload]
    return _FLAG.sub(lambda flag: _ARGUMENTS.get(flag[1], flag[1][2:]), message)


def exception(error: dict[str, Any]) -> BaseException:
    """Returns what to raise for an error that the command printed as JSON."""
    if error["kind"] == "interrupted":
        return KeyboardInterrupt()
    message = error["message"]
    for option in error["options"]:
        flag, value = option["flag"], option.get("value")
        if value and _FLAG.fullmatch(flag) and not re.search("[=:]", value):
            typed = rf"{flag} (?:{re.escape(value)}|'{re.escape(value)}')"
            message = f"{reword(flag)}={_literal(value)}".join(re.split(typed, message))
    return (OSError if error["kind"] == "file" else ValueError)(reword(message))


def warn(message: str) -> None:
    """Warns in the name of the first caller outside this package and scikit-learn's wrappers."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(("facetclust.", "sklearn.")):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, FacetWarning, stacklevel=level)
