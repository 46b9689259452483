"""Thin Beam transforms over `storage` and `models`."""

import sys

# `RunInference` tries to import this optional part of Beam, which loads torch wherever that is
# installed: 500 MB and some seconds in every process, for nothing that the job uses.
sys.modules.setdefault("apache_beam.ml.inference.model_manager", None)  # pyright: ignore[reportArgumentType]
