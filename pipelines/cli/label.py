"""Turns reference summaries into a 0 or 1 for each sentence."""

from argparse import ArgumentParser, Namespace

from ..terminal import by_count
from . import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="+", metavar="DATA", help="texts with a summary, as for `evaluate`"
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help="a .jsonl file, perhaps compressed"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace that file")
    parser.add_argument(
        "--sections",
        action="store_true",
        help="give each section its part of the summary, and label it alone",
    )
    parser.add_argument(
        "-n",
        type=options.positive,
        help="the most sentences to mark (default: 3; in a text with sections, all that help)",
    )
    options.add_input(parser)
    options.add_workers(parser)


def main(arguments: Namespace) -> int:
    from ...transforms.label import Labeller
    from ..jobs.labelling import label
    from ..runner.cluster import Cluster

    labeller = Labeller(options.reader(arguments), arguments.sections, arguments.n)
    cluster = Cluster(arguments.workers, tuple(arguments.beam_options))
    outcome = label(
        arguments.data, arguments.output, labeller, cluster, overwrite=arguments.overwrite
    )
    print(f"Labelled   {outcome.labelled:,} in {arguments.output}")
    print(f"Left out   {by_count(outcome.left_out) or 'none'}")
    return outcome.exit_status
