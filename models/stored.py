"""The JSON files that mainevent stores, each of which names its format."""

import json
from typing import Any

from .errors import MainEventError


def read_stored(data: bytes, newest_format: int, place: object) -> dict[str, Any]:
    """Raises ValueError, KeyError or TypeError for a file that is none of ours."""
    fields = json.loads(data)
    if (version := fields["format_version"]) > newest_format:
        raise MainEventError(f"{place} is in format {version}: upgrade mainevent to open it")
    return fields
