"""What the commands print. Results go to standard output, and everything else to standard error."""

import textwrap
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.progress import Progress

    from arise_core.results.run import Run
    from arise_core.text.calls import Group

_SHOWN_CALLS, _SHOWN_GENES = 10, 4
_NAME_WIDTH = 48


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


def print_summary(run: "Run") -> None:
    from arise_core.text import classical, findings, themes
    from arise_core.text.calls import by_direction
    from arise_core.text.labels import STATUS_LABELS

    study, rows = run.study, findings.results(run)
    counts = rows["status"].value_counts()
    others = [f"{counts[s]:,} {s}" for s in ("covered", "unconfirmed", "open") if s in counts]
    lines = [findings.summary(run)]
    if len(rows):
        lines.append(
            f"{counts.get('enriched', 0)} of {len(rows):,} pathways enriched after {len(run.rounds)} rounds"
            + " (exploratory)" * run.exploratory
            + (f". Also significant: {', '.join(others)}." if others else ".")
        )
    lines.append(f"Library: {study.library.title}. Oracle: {study.oracle.label}.")
    if len(own := findings.hypotheses(run)):
        lines += ["", "Your hypotheses"]
        lines += [f"  {row.name}: {STATUS_LABELS[row.status]}. {row.reason}" for row in own.itertuples()]
    if study.themes:
        lines += ["", *themes.summary_lines(run)]
    if len(findings.calls(run)):
        lines += ["", *_call_lines(run, by_direction(run))]
    if run.explained.genes and len(left := run.unexplained["gene"]):
        order = "strongest" if findings.has_ranking(run) else "first"
        lines.append(f"Unexplained: {len(left):,} of the genes. The {order}: {', '.join(left.head(8))}.")
    lines += filter(None, [classical.classical_only_summary(run)])
    if run.habits.summary and not run.habits.no_better_than_decoys:
        lines.append(run.habits.summary)
    for line in [*lines, *(f"Warning: {warning}" for warning in run.warnings)]:
        click.echo(_plain(line))


def _call_lines(run: "Run", groups: list["Group"]) -> list[str]:
    """A long name is wrapped and never cut, since two may differ anywhere."""
    from arise_core.stats.p_text import format_p
    from arise_core.text.calls import count_on_side
    from arise_core.text.findings import has_ranking, is_ordered_by_score

    longest = max(len(call.row.name) + 2 for group in groups for call in group.calls)
    width = max(min(longest, _NAME_WIDTH), *(len(group.title) for group in groups))
    by_score, lines = is_ordered_by_score(run), []

    def line(name: str, count: str, adds: object, q: str, score: str, genes: str) -> str:
        return f"{name:<{width}} {count:>11} {adds:>5} {q:>9}{f' {score:>11}' * by_score}  {genes}"

    for group in groups:
        if not group.calls:
            lines += [f"{group.title}: no call.", ""]
            continue
        kind = "Strongest genes" if has_ranking(run) else "First genes"
        lines.append(line(group.title, "Genes", "Adds", "q", "Rank score", kind))
        for row, genes, *_ in group.calls[:_SHOWN_CALLS]:
            first, *rest = textwrap.wrap(row.name, width, initial_indent="  ", subsequent_indent="    ") or [
                ""
            ]
            numbers = (
                len(row.genes_added),
                format_p(row.q_list, run.study.settings.alpha),
                f"{row.rank_score:.1f}",
            )
            lines += [line(first, count_on_side(row), *numbers, ", ".join(genes[:_SHOWN_GENES])), *rest]
            lines += [f"    {row.note}"] * bool(row.note)
        if len(group.calls) > _SHOWN_CALLS:
            lines.append(f"  and {len(group.calls) - _SHOWN_CALLS} more")
        lines.append("")
    return lines


def _plain(text: str) -> str:
    """Names come from files and servers, and must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
