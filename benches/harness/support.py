"""What every part of the harness shares."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

REPOSITORY = Path(__file__).resolve().parents[2]
#: Each project has a link to this missing file. A checker has to report it.
PLANTED = "planted-on-disk.md"


class NotMeasured(Exception):
    """A tool could not be run or did not do the work. The message says which."""


def cache_folder() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("CALLSHEET_TOOLS") or home / "callsheet-tools").resolve()


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def remembered(measure: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Like `functools.cache`, but a failure, which may have taken long, is kept too."""
    outcomes: dict[str, Result | NotMeasured] = {}

    def recall(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        key = repr((args, kwargs))
        if key not in outcomes:
            try:
                outcomes[key] = measure(*args, **kwargs)
            except NotMeasured as reason:
                outcomes[key] = reason
        outcome = outcomes[key]
        if isinstance(outcome, NotMeasured):
            raise outcome
        return outcome

    return recall


def median_of(measure: Callable[[], float], *, least: int, most: int, seconds: float) -> float:
    """Takes `most` samples, or as few as `least` from a tool that needs over `seconds`."""
    samples: list[float] = []
    deadline = time.monotonic() + seconds
    while len(samples) < least or (len(samples) < most and time.monotonic() < deadline):
        samples.append(measure())
    return median(samples)
