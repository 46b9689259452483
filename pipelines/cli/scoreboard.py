"""`evaluate`'s figures as tables and as a plot."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...models.errors import MainEventError, UsageError
from ...models.evaluation.comparison import FACTS, HIT, TYPE_TOKEN_GROUPS, Figures
from ..terminal import aligned

_SIGNIFICANT = 0.05
_OTHER_COLUMNS = (
    HIT,
    "main_event_f1",
    "calibration_error",
    FACTS,
    "words",
    "generated",
    "title",
    "ms",
)


def tables(figures: dict[str, Figures], metrics: Sequence[str], baseline: str) -> str:
    shown = _present(figures, [*metrics, *_OTHER_COLUMNS])
    scores = [
        [method, *(_cell(row, metric) for metric in shown)] for method, row in figures.items()
    ]
    groups = [f"{shown[0]}_{group}" for group in TYPE_TOKEN_GROUPS]
    by_ratio = [
        [method, *(_cell(row, group) for group in groups)] for method, row in figures.items()
    ]
    count = next(iter(figures.values()))["articles"]
    return "\n".join(
        [
            *aligned([["method", *shown], *scores]),
            "",
            f"{count:,.0f} articles. ± spans the 95% interval; * differs from {baseline} at p < {_SIGNIFICANT}.",
            "",
            f"{shown[0]} by thirds of the articles' type-token ratio:",
            *aligned([["method", "low", "middle", "high"], *by_ratio]),
        ]
    )


def grouping_line(figures: Figures) -> str:
    return (
        f"Grouping {figures['articles']:,} articles: B-cubed F1 {figures['bcubed']:.1f},"
        f" precision {figures['bcubed_precision']:.1f}, recall {figures['bcubed_recall']:.1f}."
    )


def column_table(columns: dict[str, Figures]) -> str:
    shown = _present(columns, ["right", "given", "right_if_given", "precision", "recall", "f1"])
    rows = [
        [name, f"{row['articles']:,}", *(_cell(row, metric) for metric in shown)]
        for name, row in columns.items()
    ]
    return "\n".join(aligned([["column", "articles", *shown], *rows]))


def load_plotting(path: Path) -> Any:
    try:
        from matplotlib.figure import Figure
    except ModuleNotFoundError as error:
        raise MainEventError(
            "--plot needs matplotlib: install mainevent with its `plot` extra"
        ) from error
    figure = Figure(figsize=(7, 4.5), layout="constrained")
    if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise UsageError(f"--plot takes the name of a .png, .svg or .pdf file, not {path}")
    return figure


def draw_plot(figures: dict[str, Figures], metrics: Sequence[str], path: Path) -> None:
    figure = load_plotting(path)
    from matplotlib.ticker import LogFormatter

    axes = figure.subplots()
    metric = _present(figures, [*metrics, HIT, FACTS])[0]
    for number, (method, row) in enumerate(figures.items()):
        if metric not in row:
            continue
        label, color = method.replace("$", r"\$"), f"C{number}"
        if "ms" in row:
            spread = [[row[metric] - row[f"{metric}_low"]], [row[f"{metric}_high"] - row[metric]]]
            axes.errorbar(
                row["ms"],
                row[metric],
                spread,
                fmt="osD"[number // 10 % 3],
                capsize=3,
                color=color,
                label=label,
            )
        else:  # another system's cost is unknown
            axes.axhline(row[metric], linestyle="--", color=color, label=label)
    axes.set(xscale="log", xlabel="ms an article", ylabel=f"{metric}, with its 95% interval")
    for set_format in (axes.xaxis.set_major_formatter, axes.xaxis.set_minor_formatter):
        set_format(LogFormatter())
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=150)


def _present(figures: dict[str, Figures], metrics: list[str]) -> list[str]:
    return [metric for metric in metrics if any(metric in row for row in figures.values())]


def _cell(row: Figures, metric: str) -> str:
    if metric not in row:
        return ""
    if f"{metric}_low" not in row:
        return f"{row[metric]:.1f}"
    mark = "*" if row.get(f"{metric}_p", 1) < _SIGNIFICANT else " "
    return f"{row[metric]:.1f} ±{(row[f'{metric}_high'] - row[f'{metric}_low']) / 2:.1f}{mark}"
