"""Beam transforms over `storage` and `models`. These two are for any pipeline."""

from .events import ExtractEvents, WriteAbstracts

__all__ = ["ExtractEvents", "WriteAbstracts"]
