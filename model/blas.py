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

# The setting belongs to the whole process, and only the thread that changed it may restore it. So
# one call at a time holds the limit, and any that overlap it share it while it lasts.
_limiting = threading.Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A context, or a decorator, that may be nested and used by several threads at once."""
    with ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            blas = _libraries(len(sys.modules))
            if any(library.num_threads != 1 for library in blas.lib_controllers):
                stack.enter_context(blas.limit(limits=1))
        yield


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """The BLAS libraries that are loaded. They are sought again after any import."""
    return ThreadpoolController().select(user_api="blas")
