"""The jobs, the command line, and `analyze`."""

from .analysis import Analysis, analyze

__all__ = ["Analysis", "analyze"]
