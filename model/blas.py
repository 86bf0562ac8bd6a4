"""Keeping BLAS to one thread while baseout works, and restoring the caller's setting afterwards.

The matrices here are small. BLAS's extra threads finish them no sooner, and then spin, which
doubles the processor time and slows everything down on a busy machine. Work that gains from threads
shares out whole games or batting orders instead.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

from threadpoolctl import ThreadpoolController

# The setting belongs to the whole process, so the first caller in sets it and the last one out
# restores it.
_lock, _limit, _callers = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A context, or a decorator, that may be nested and used by several threads at once."""
    global _callers
    with _lock:
        if _callers == 0:
            _limit.enter_context(_libraries(len(sys.modules)).limit(limits=1))
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if _callers == 0:
                _limit.close()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """The BLAS libraries that are loaded. They are sought again after any import."""
    return ThreadpoolController().select(user_api="blas")
