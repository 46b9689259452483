"""Beam transforms over `storage` and `models`. These three are for any pipeline."""

from .events import ExtractEvents, WriteAbstracts
from .group import GroupStories

__all__ = ["ExtractEvents", "GroupStories", "WriteAbstracts"]
