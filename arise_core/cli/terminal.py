"""What the commands print. Results go to standard output, and everything else to standard error."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.progress import Progress

    from arise_core.oracles.language.config import ModelConfig
    from arise_core.oracles.protocol import Usage
    from arise_core.results.run import Run

_SHOWN_CALLS = 15
_LONGEST_NAME = 60


def tell(*lines: str) -> None:
    for line in lines:
        click.echo(_plain(line), err=True)


def progress_display() -> "Progress":
    """Shown on a terminal only, and gone when the work ends."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def describe_usage(usage: "Usage", config: "ModelConfig") -> str:
    cost = config.cost(usage)
    return f"{usage.calls:,} calls, {usage.tokens:,} tokens" + ("" if cost is None else f", cost {cost:.4f}")


def print_summary(run: "Run") -> None:
    results, study = run.results, run.study
    counts = results["status"].value_counts()
    called = results[results["status"] == "enriched"]
    others = [
        f"{counts[status]} {status}" for status in ("covered", "unconfirmed", "open") if status in counts
    ]
    lines = [
        f"{len(called)} of {len(results):,} pathways enriched after {len(run.rounds)} rounds"
        + " (exploratory)" * run.exploratory
        + (f". Also significant: {', '.join(others)}." if others else "."),
        f"Library: {study.library.title}. Oracle: {study.oracle.label}.",
    ]
    if len(called):
        shown = called.head(_SHOWN_CALLS)
        names = [
            name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 3]}..."
            for name in shown["name"]
        ]
        width = max(map(len, [*names, "Pathway"]))
        lines += ["", f"  {'Pathway':<{width}}  Direction    Genes        q"]
        lines += [
            f"  {name:<{width}}  {row.direction:<9}  {f'{row.overlap}/{row.set_size}':>7}  {row.q_list:>7.2g}"
            for name, row in zip(names, shown.itertuples(), strict=True)
        ]
        lines += [f"  and {len(called) - len(shown)} more"] if len(called) > len(shown) else []
        lines += [""]
    if run.habits.summary and not run.habits.no_better_than_decoys:
        lines.append(run.habits.summary)
    for line in [*lines, *(f"Warning: {warning}" for warning in run.warnings)]:
        click.echo(_plain(line))


def _plain(text: str) -> str:
    """Names come from files and servers, and must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
