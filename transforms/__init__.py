"""Thin Beam transforms over `storage` and `models`."""
