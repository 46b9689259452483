"""The Flex Template's entry point: turns its parameters into `mainevent run`."""

import argparse
import shlex
import sys

from mainevent.pipelines.cli import main

parser = argparse.ArgumentParser(allow_abbrev=False)
parser.add_argument("--input", required=True)
parser.add_argument("--output", required=True)
parser.add_argument("--options", type=shlex.split, default=[])
ours, beam_options = parser.parse_known_args()

beam_options.append("--sdk_location=container")
sys.exit(main(["run", ours.input, "-o", ours.output, *ours.options, "--", *beam_options]))
