"""Input shards and the output dataset, on any fsspec store. Nothing here needs Beam."""
