"""Built graphs and fetched models on disk, shared by all workers on a machine."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "mainevent")
    return Path(os.environ.get("MAINEVENT_CACHE") or default)


def digest(*files: Path) -> str:
    total = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            hashlib.file_digest(stream, lambda: total)
    return total.hexdigest()[:16]


def cached(settings: object, builder: Path, build: Callable[[Path], None]) -> Path:
    """The folder that `build` filled. One process builds; the others wait for it.

    A change to the settings, or to any source beside the builder's or this one, gives another folder.
    """
    sources = (
        file for near in (builder, Path(__file__)) for file in sorted(near.parent.glob("*.py"))
    )
    key = repr((settings, digest(*sources)))
    folder = cache_folder() / hashlib.sha256(key.encode()).hexdigest()[:24]
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            aside = folder.with_suffix(".partial")
            shutil.rmtree(aside, ignore_errors=True)
            aside.mkdir()
            build(aside)
            aside.rename(folder)
    return folder
