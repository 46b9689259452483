"""Scores methods against reference summaries or marked main events."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from ...models.errors import UsageError
from ...models.metrics.comparison import compare
from ...models.metrics.rouge import DEFAULT_METRICS, Rouge
from ...models.metrics.stemming import Stemming
from ...models.metrics.trial import Trial
from ...storage.examples import read_examples
from .. import options
from ..cluster import Cluster
from ..scoreboard import draw_plot, load_plotting, tables

_METHODS = "lead,frequency,tfidf,lexrank,textrank,conceptrank,centroid,ranker"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", nargs="+", metavar="DATA", help="articles with `summaries` or `main_event` offsets"
    )
    parser.add_argument("--json", action="store_true", help="print {method: {metric: value}}")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="IMAGE",
        help="draw quality against cost, as .png, .svg or .pdf",
    )
    options.add_input(parser)
    options.add_workers(parser)
    scoring = parser.add_argument_group("scoring")
    scoring.add_argument(
        "--metrics", type=options.names, default=DEFAULT_METRICS, metavar="A,B",
        help=f"also rouge3, rougeW, rougeS4, rougeSU4 and so on (default: {','.join(DEFAULT_METRICS)})",
    )  # fmt: skip
    scoring.add_argument(
        "--stemming",
        choices=get_args(Stemming),
        default="rouge-score",
        help="(default: %(default)s)",
    )
    scoring.add_argument(
        "--references",
        choices=("average", "best"),
        default="average",
        help="of several (default: average)",
    )
    scoring.add_argument(
        "--systems",
        type=options.names,
        default=(),
        metavar="FIELD,...",
        help="fields that hold other systems' summaries",
    )
    scoring.add_argument(
        "--baseline", metavar="METHOD", help="to test the others against (default: the first)"
    )
    scoring.add_argument(
        "--seed", type=int, default=0, help="of the intervals and tests (default: 0)"
    )
    options.add_extraction(parser, _METHODS, also=("t5", "oracle"))
    options.add_abstracts(parser, default=None)


def main(arguments: Namespace) -> int:
    from ..evaluation import evaluate

    rouge = Rouge(arguments.metrics, arguments.stemming, arguments.references)
    trial = Trial(
        arguments.methods,
        options.length(arguments),
        rouge,
        options.abstract_settings(arguments),
        arguments.device,
    )
    contenders = [*arguments.methods, *arguments.systems]
    if not contenders or len(set(contenders)) < len(contenders) or not arguments.metrics:
        raise UsageError("give at least one metric and one method or system, and each name once")
    baseline = arguments.baseline or contenders[0]
    if baseline not in contenders:
        raise UsageError(f"the baseline {baseline!r} is not among {', '.join(contenders)}")
    if arguments.plot:
        load_plotting(arguments.plot)

    examples = read_examples(arguments.data, options.reader(arguments), arguments.systems)
    if not any(example.references or example.main_event for example in examples):
        raise UsageError(
            "the data has no summaries and no main_event offsets: name them with --field summary=NAME"
        )
    results = evaluate(examples, trial, Cluster(arguments.workers, tuple(arguments.beam_options)))
    if not results:
        raise UsageError("no article of the data has a sentence to choose")
    if left_out := len(examples) - len(results):
        print(
            f"mainevent: left out {left_out:,} articles without an answer or without sentences",
            file=sys.stderr,
        )

    figures = compare(results, baseline, arguments.seed)
    print(
        json.dumps(figures, indent=2)
        if arguments.json
        else tables(figures, arguments.metrics, baseline)
    )
    if arguments.plot:
        draw_plot(figures, arguments.metrics, arguments.plot)
    return 0
