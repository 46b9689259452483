"""Keeps BLAS to one thread while it works on an article's small matrices, where more only spin."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_limiting = threading.Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")  # the search takes milliseconds


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit holds for the whole process, so only one thread at a time sets and restores it."""
    is_needed = any(library.num_threads != 1 for library in _blas().lib_controllers)
    if not is_needed or not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _blas().limit(limits=1):
            yield
    finally:
        _limiting.release()
