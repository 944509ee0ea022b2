"""Running code that may take very long. Python cannot stop a thread, so the most we can do is leave it."""

import contextvars
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


def in_background(function: Callable[..., T], *args: Any, **options: Any) -> Future[T]:
    """Run in a daemon thread, which neither `asyncio.run` nor the interpreter waits for when it ends."""
    future = Future[T]()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(function(*args, **options))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=contextvars.copy_context().run, args=(run,), daemon=True).start()
    return future
