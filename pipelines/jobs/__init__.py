"""The graphs of the Beam jobs."""
