"""The calls by direction, each with its genes and the pathways that stand behind it."""

from typing import Any, NamedTuple

from arise_core.results.run import Run
from arise_core.text import findings
from arise_core.text.labels import capitalised, direction_label

DIRECTIONS = ("up", "down", "mixed", "none")


class Call(NamedTuple):
    """`row`, and each of `alternatives` and `covered`, is a row of the results."""

    row: Any
    # On the side that it was tested on, strongest first.
    genes: list[str]
    alternatives: list[Any]
    # Its alternatives are among these.
    covered: list[Any]


class Group(NamedTuple):
    direction: str
    title: str
    # The list's genes that go this way. None for calls that go both ways.
    genes: int | None
    calls: list[Call]


def side_genes(run: Run, row: Any) -> list[str]:
    """The genes that the row's q-value is about."""
    study = run.study
    weights, index = study.sides[study.side_index[row.side]].gene_weights, study.family.gene_index
    return [gene for gene in row.genes if weights[index[gene]]]


def direction_title(run: Run, direction: str) -> str:
    if direction == "none":
        return "No direction" if findings.has_directions(run) else "Your list"
    return capitalised(direction_label(direction, run.study.genes.conditions))


def by_direction(run: Run) -> list[Group]:
    """Each side of the list is there even with no call, since that is a finding too."""
    rows = findings.significant(run)
    by_id = {row.pathway: row for row in rows.itertuples()}
    calls = [
        Call(
            row,
            side_genes(run, row),
            [by_id[other] for other in row.alternatives if other in by_id],
            [other for other in by_id.values() if other.covered_by == row.pathway],
        )
        for row in findings.calls(run).itertuples()
    ]
    sizes = {"none" if side.name == "all" else side.name: len(side.genes) for side in run.study.sides}
    groups = [
        Group(way, direction_title(run, way), sizes.get(way), [c for c in calls if c.row.direction == way])
        for way in DIRECTIONS
    ]
    return [group for group in groups if group.calls or group.genes]


def count_on_side(row: Any) -> str:
    """A call that is selected on both sides has the q-value, and so the count, of its stronger one."""
    side = f" {row.side}" if row.direction == "mixed" and row.side != "both" else ""
    return f"{row.side_overlap} of {row.set_size}{side}"


def library_titles(run: Run) -> dict[str, str]:
    """Empty where one library holds every pathway, and naming it would say nothing."""
    parts = run.study.library.parts
    return {part.key: part.title for part in parts} if len(parts) > 1 else {}
