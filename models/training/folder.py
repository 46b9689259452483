"""The folder that a model is trained into, on disk or in a store. This needs no torch."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import UsageError
from ..runtime.cache import cache_folder
from ..runtime.stores import open_store

SNAPSHOT = "unfinished.safetensors"


@contextmanager
def training_folder(url: str) -> Iterator[Path]:
    """A local folder that is empty or holds an unfinished run. For a store, it is uploaded after."""
    store, path = open_store(url)
    names = {name.rpartition("/")[2] for name in store.find(path)} - {".partial"}
    if names and SNAPSHOT not in names:
        raise UsageError(f"{url} is not empty: train into a new folder")
    if "file" in store.protocol:
        yield Path(path)
        return
    folder = cache_folder() / f"training-{hashlib.sha256(url.encode()).hexdigest()[:16]}"
    yield folder
    for file in sorted(folder.iterdir()):
        store.put_file(str(file), f"{path}/{file.name}")
    shutil.rmtree(folder)
