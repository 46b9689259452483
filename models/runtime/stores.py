"""Opens fsspec URLs, for inputs, outputs and model folders alike."""

import logging
import os
import re
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, cast

import fsspec
from fsspec.implementations.local import LocalFileSystem

from ..errors import MainEventError, UsageError
from .cache import cached

Listing = dict[str, dict[str, Any]]

_HAS_SECRET = re.compile(
    r"(?<!\S)(?>\S*?://[^/@:]*+:)[^@\s]*+@"  # a password
    r"|\b(?:https?|(?:web)?davs?|s3a?|gc?s)://[^/@\s]*+@"  # where no user is named, a token
    r"|(?<!\S)(?>\S*?\bhttps?://)[^?\s]*+\?(?:[^=\s]*+=|[\w-]{16})"
    r"|(?<![^\s?])(?>[^\s?]*?://)[^?\s]*+\?\w++=",  # elsewhere, a question mark may be a glob's
    re.IGNORECASE,
)
# At their lower levels these log request headers, with the credentials in them.
_CLIENT_LOGS = ("aiobotocore", "botocore", "s3fs", "gcsfs", "google.auth", "urllib3")
_EXTRAS = {"s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs"}
_VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "updated", "last_modified", "created")


def refuse_secrets(text: str) -> None:
    """URLs are printed, and written to the manifest and to every row."""
    if _HAS_SECRET.search(text):
        raise UsageError(
            "a URL may hold no password, token or query:"
            " give credentials through fsspec's configuration"
        )


def open_store(url: str) -> tuple[fsspec.AbstractFileSystem, str]:
    refuse_secrets(url)
    if "::" in url and "://" in url:
        raise UsageError(f"{url} chains several stores: give one URL")
    try:
        if "://" in url:
            _adjust_client(url.partition("://")[0])
        store, path = fsspec.url_to_fs(url)
    except (ImportError, ValueError) as error:
        extra = _EXTRAS.get(url.partition("://")[0]) if isinstance(error, ImportError) else None
        advice = f"install mainevent with its `{extra}` extra" if extra else error
        raise MainEventError(f"cannot open {url}: {advice}") from error
    return store, os.path.realpath(path) if isinstance(store, LocalFileSystem) else path


@cache
def _adjust_client(scheme: str) -> None:
    for name in _CLIENT_LOGS:
        logging.getLogger(name).setLevel(logging.WARNING)
    if _EXTRAS.get(scheme) == "s3":
        from botocore.exceptions import ConnectionError as UnreachableError
        from s3fs import set_custom_error_handler

        def is_passing(error: Exception) -> bool:
            reply = getattr(error, "response", None) or {}
            status = reply.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
            return status >= 500 or isinstance(error, UnreachableError)

        # On its own, botocore gives up after three tries within a tenth of a second.
        set_custom_error_handler(is_passing)


def url_in(store: fsspec.AbstractFileSystem, path: str, like: str) -> str:
    """The canonical URL of a path in the store that `like` names."""
    url = store.unstrip_protocol(path)
    scheme, _, rest = url.partition("://")
    host = like.partition("://")[2].partition("/")[0]
    if "host" in store.storage_options:  # as ftp:// and hdfs://, whose paths lack it
        return f"{scheme}://{host}/{rest.lstrip('/')}"
    if "@" in host:  # as abfss://container@account, whose paths start with the container
        return f"{like.partition('://')[0]}://{host}/{rest.lstrip('/').partition('/')[2]}".rstrip(
            "/"
        )
    return url


def stamp_of(info: dict[str, Any]) -> str:
    """Changes when the file does, and perhaps when it does not."""
    version = next((info[key] for key in _VERSION_KEYS if info.get(key)), "")
    return f"{info['size']}/{version.timestamp() if isinstance(version, datetime) else version}"


def local_folder(name: str) -> Path:
    """The folder itself, or a copy in the cache of the files at a URL."""
    if "://" not in name:
        return Path(name)
    store, path = open_store(name)
    if isinstance(store, LocalFileSystem):
        return Path(path)
    store.invalidate_cache()
    files = cast(Listing, store.find(path, maxdepth=1, detail=True))
    stamps = {
        file: stamp_of(info) for file, info in sorted(files.items()) if not file.endswith("/")
    }
    if not stamps:
        raise UsageError(f"there is no model folder at {name}")

    def download(folder: Path) -> None:
        for file in stamps:
            store.get_file(file, str(folder / file.rpartition("/")[2]))

    return cached((name, stamps), Path(__file__), download)
