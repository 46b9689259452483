"""Extractive methods, which only score, and the one selector that chooses."""
