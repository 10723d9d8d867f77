"""On Windows a file cannot be replaced while a reader has it open, nor opened while it is being replaced."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

PAUSES = [0.01 * 2**step for step in range(9)]  # five seconds in all

_Result = TypeVar("_Result")


def patiently(action: Callable[..., _Result], *arguments: Any) -> _Result:
    for pause in PAUSES:
        try:
            return action(*arguments)
        except PermissionError:
            time.sleep(pause)
    return action(*arguments)
