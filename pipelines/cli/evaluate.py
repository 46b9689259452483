"""Scores methods against summaries or marked main events, and the event's columns against labels."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from ...models.errors import UsageError
from ...models.evaluation.columns import column_figures
from ...models.evaluation.comparison import Figures, compare
from ...models.evaluation.evaluator import T5, Evaluator, Result
from ...models.evaluation.example import Example
from ...models.evaluation.rouge import DEFAULT_METRICS, Rouge
from ...models.evaluation.stemming import Stemming
from ...models.options import method_folder
from ...storage.input.examples import read_column_examples
from ...storage.input.story_examples import read_story_examples
from ..runner.cluster import Cluster
from . import options
from .scoreboard import column_table, draw_plot, grouping_line, load_plotting, tables

_METHODS = "lead,frequency,tfidf,lexrank,textrank,conceptrank,centroid,ranker"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="+",
        metavar="DATA",
        help="articles with `summaries`, `main_event` offsets or labels",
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
    options.add_across_languages(parser)
    scoring = parser.add_argument_group("scoring")
    scoring.add_argument(
        "--stories", action="store_true",
        help="score the grouping by each article's `story`, and the summaries of records that list `documents`",
    )  # fmt: skip
    scoring.add_argument(
        "--match-length",
        action="store_true",
        help="give each summary its references' number of words",
    )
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
    rouge = Rouge(arguments.metrics, arguments.stemming, arguments.references)
    evaluator = Evaluator(
        arguments.methods,
        options.length(arguments),
        rouge,
        options.abstract_settings(arguments),
        arguments.device,
        method_folder(arguments.methods, arguments.model),
        arguments.match_length,
    )
    contenders = [*arguments.methods, *arguments.systems]
    if not contenders or len(set(contenders)) < len(contenders) or not arguments.metrics:
        raise UsageError("give at least one metric and one method or system, and each name once")
    if arguments.match_length and any(
        amount is not None
        for amount in (arguments.n, arguments.words, arguments.ratio, arguments.threshold)
    ):
        raise UsageError("--match-length sets the length: give no other")
    baseline = arguments.baseline or contenders[0]
    if baseline not in contenders:
        raise UsageError(f"the baseline {baseline!r} is not among {', '.join(contenders)}")
    if arguments.plot:
        load_plotting(arguments.plot)

    if arguments.across_languages and not arguments.stories:
        raise UsageError("--across-languages joins stories: add --stories")
    if arguments.stories:
        examples, grouping = _stories(arguments, evaluator)
    else:
        examples = read_column_examples(
            arguments.data, options.reader(arguments), arguments.systems
        )
        grouping = None
    columns = column_figures(examples, evaluator.extractor)
    figures = {}
    if any(example.has_answers for example in examples) or not (grouping or columns):
        figures = compare(_results(examples, evaluator, arguments), baseline, arguments.seed)
    if arguments.json:
        others = {"grouping": grouping, "columns": columns}
        print(json.dumps(figures | {name: own for name, own in others.items() if own}, indent=2))
    else:
        parts = [tables(figures, arguments.metrics, baseline)] if figures else []
        parts += [grouping_line(grouping)] if grouping else []
        parts += [column_table(columns)] if columns else []
        print("\n\n".join(parts))
    if arguments.plot and figures:
        draw_plot(figures, arguments.metrics, arguments.plot)
    return 0


def _stories(arguments: Namespace, evaluator: Evaluator) -> tuple[list[Example], Figures | None]:
    from ...models.evaluation.stories import grouping_figures

    if T5 in arguments.methods:
        raise UsageError("a story's summary is extractive: leave out t5")
    articles, stories = read_story_examples(
        arguments.data, options.reader(arguments), arguments.systems
    )
    is_labelled = any(article.story for article in articles)
    if not (stories or is_labelled):
        raise UsageError(
            "the data has no `story` and no `documents`: name them with --field story=NAME"
        )
    if not is_labelled:
        return stories, None
    across = arguments.across_languages
    return stories, grouping_figures(articles, evaluator.extractor, across_languages=across)


def _results(examples: list[Example], evaluator: Evaluator, arguments: Namespace) -> list[Result]:
    from ..jobs.evaluation import evaluate

    if not any(example.has_answers for example in examples):
        raise UsageError(
            "the data has no summaries and no main_event offsets: name them with --field summary=NAME"
        )
    results = evaluate(
        examples, evaluator, Cluster(arguments.workers, tuple(arguments.beam_options))
    )
    if not results:
        raise UsageError("no article of the data has a sentence to choose")
    if left_out := len(examples) - len(results):
        print(
            f"mainevent: left out {left_out:,} articles without an answer or without sentences",
            file=sys.stderr,
        )
    return results
