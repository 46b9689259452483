"""The tables, the manifest, and the commit."""
