"""Keeps deletion honest: while decoding by `jumps`, and afterwards by `repair`."""
