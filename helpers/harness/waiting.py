"""Waiting for code that may never return. Python cannot stop a thread, so the most we can do is leave it."""

import asyncio
import math
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from helpers.background import in_background
from helpers.errors import CourseError

T = TypeVar("T")


def checked_seconds(seconds: float) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not 0 < seconds < math.inf:
        raise CourseError(f"A time limit is a number of seconds above 0, not {seconds!r}.")
    return seconds


def is_timeout(error: BaseException | None) -> bool:
    """HTTP clients have timeout errors of their own, which share no base class with Python's."""
    return any("Timeout" in kind.__name__ for kind in type(error).__mro__)


def on_own_loop(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Run a coroutine where the threads that it starts hold nobody up."""

    async def main() -> T:
        asyncio.get_running_loop().set_default_executor(_Daemons())
        return await work

    return in_background(asyncio.run, main())


class _Daemons(ThreadPoolExecutor):
    def submit(self, function: Callable[..., T], /, *args: Any, **options: Any) -> Future[T]:
        return in_background(function, *args, **options)
