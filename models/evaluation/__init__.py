"""Scores against references, and their statistics."""
