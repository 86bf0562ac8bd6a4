"""A progress bar on standard error, for work that turns out to be long."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from datetime import timedelta
from typing import TypeVar

from baseout.model.errors import logger

Item = TypeVar("Item")

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LINES = 10.0
_showing = threading.Lock()


@contextmanager
def progress_bar(
    total: int, unit: str, *, counted: bool = True
) -> Iterator[Callable[[float], None]]:
    """A function to call with each amount of work done, out of `total`.

    The job is shown as "500 games". Where the total would mean nothing to a user, as with batches,
    it is not `counted`, and `unit` is its whole name, such as "the checks".

    Nothing is shown in the first second. If standard error is not a terminal, a line is logged
    every few seconds instead. Only one job is shown at a time, so the parts of a longer job, in
    this thread or another, stay silent.
    """
    if not _showing.acquire(blocking=False):
        yield lambda _: None
        return
    done, began = 0.0, time.monotonic()
    due = began + _QUIET_SECONDS
    work = f"{total:,} {unit}" if counted else unit
    show: Callable[[float], None] | None = None

    def advance(amount: float) -> None:
        nonlocal done, due, show
        done += amount
        if time.monotonic() < due or done >= total:
            return
        if sys.stderr and sys.stderr.isatty():
            show = show or stack.enter_context(_bar(total, work))
            show(done)
        else:
            # Past `collected_notes`, since this says nothing about the result.
            pace = _pace(time.monotonic() - began, done / total)
            logger.logger.info("%.0f%% of %s%s", 100 * done / total, work, pace)
            due = time.monotonic() + _SECONDS_BETWEEN_LINES

    with ExitStack() as stack:
        stack.callback(_showing.release)
        yield advance


def with_progress(
    items: Iterable[Item], total: int, unit: str, *, counted: bool = True
) -> Iterator[Item]:
    """The items, each of which counts as one of `total` once the next is asked for."""
    with progress_bar(total, unit, counted=counted) as advance:
        for item in items:
            yield item
            advance(1)


def progress_over(
    parts: int, unit: str, *, counted: bool = True
) -> AbstractContextManager[Callable[[float], None]]:
    """A `progress_bar` over the parts of a job. If there is only one, it shows its own progress."""
    return progress_bar(parts, unit, counted=counted) if parts > 1 else nullcontext(lambda _: None)


def _pace(seconds: float, share: float) -> str:
    """The time taken and left, once a job has run long enough to judge it."""
    if seconds < _SECONDS_BETWEEN_LINES or not share:
        return ""
    taken, left = (timedelta(seconds=round(s)) for s in (seconds, seconds / share - seconds))
    return f" in {taken}, with about {left} left"


@contextmanager
def _bar(total: int, work: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(work, total=total)
        yield lambda done: bar.update(task, completed=done)
