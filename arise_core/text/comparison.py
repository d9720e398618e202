"""A comparison in words, for the page, the report and the terminal."""

from typing import Any

import pandas as pd

from arise_core.inputs.options import counted, listed
from arise_core.results.cell_names import UNCLEAR
from arise_core.results.comparison import Comparison
from arise_core.stats.p_text import equals_p, format_p
from arise_core.text import findings

VERDICTS = {
    "shared": "Significant in the same direction in two or more contrasts, and not shown to be specific.",
    "specific": "Significant in some contrasts, and weaker in every other by a test of the difference.",
    "opposite": "Significant up in one contrast and down in another, and the difference passes its test.",
    "undecided": "Only one contrast shows it in this direction, but the others may just have less power.",
}
DIFFERENCE_TEST = (
    "A pathway is specific only when a test shows it to be weaker in each other contrast than that "
    "contrast's power explains. With whole tables, the test compares the pathway's gene scores between the "
    "two contrasts, after scaling for power and allowing for co-expression. With lists of hits, it compares "
    "the pathway's share of the genes that only one list holds. The p-values are corrected for all the cells "
    "(Benjamini-Hochberg)."
)
CELL_NAMES = (
    "A cluster takes the name of its first call among the cell types, from its up markers. It is unclear "
    "when nothing is called, when the call is weak or misses the strongest markers, or when a type of "
    "another lineage fits as well. Where the runner-up is close, trust the lineage more than the name. "
    "The library does not know your tissue, so check the markers."
)
GRID = "Each row was called in at least one contrast. Each cell shows its evidence there, called or not."
OVERLAP = "The diagonal gives each list's length, and the other cells the genes that two lists share."
CONTRAST_COLUMNS = {
    "Significant in": "significant_in",
    "Opposite in": "opposite_in",
    "Called in": "called_in",
    "Weaker in": "weaker_in",
}
COLUMNS = {
    "verdict": " ".join(f"{verdict}: {meaning}" for verdict, meaning in VERDICTS.items()),
    "strongest_in": "The contrast with the smallest p-value. The others are tested against it.",
    "called_in": "The contrasts that call this pathway, or a twin of it.",
    "significant_in": "The contrasts in which it passes the list test in its direction, called or not.",
    "opposite_in": "The contrasts in which it passes the list test in the other direction.",
    "weaker_in": "The contrasts in which the test of difference finds it weaker than at its strongest.",
    "q_difference": "The largest q-value of the test of difference among the contrasts that do not share it. "
    "For an opposite row, the smallest among those that go the other way.",
    "twins": "Pathways with much the same genes that a contrast called in its place.",
    "place": "Its best place among the calls of any contrast.",
    "called_as": "The pathway that this contrast called for this row. Empty if it called none.",
    "called_name": "The name of called_as.",
    "score": "-log10 of q_list, negative for down.",
    "q_weaker": "The q-value for being weaker in this contrast than in strongest_in.",
    "expected": "The genes that two unrelated lists of these lengths would share.",
    "jaccard": "The shared genes, as a share of those in either list.",
    "sign_agreement": "The share of the shared genes that go the same way in both.",
}


def summary(comparison: Comparison) -> str:
    if not comparison.runs:
        return "No contrast has been analysed."
    if comparison.names_cell_types:
        names = comparison.cell_types["cell_type"]
        named = names[names != UNCLEAR]
        unclear = f" {len(names) - len(named):,} unclear." * (len(named) < len(names))
        kinds = f", as {counted(named.nunique(), 'cell type')}" * bool(len(named))
        return f"{len(named):,} of {counted(len(names), 'cluster')} named{kinds}.{unclear}"
    verdicts, contrasts = comparison.pathways["verdict"], counted(len(comparison.runs), "contrast")
    if verdicts.empty:
        return f"No pathway is called in the {contrasts} analysed."
    parts = [f"{count:,} {verdict}" for verdict in VERDICTS if (count := (verdicts == verdict).sum())]
    return f"{counted(len(verdicts), 'pathway')} called across {contrasts}: {', '.join(parts)}."


def figure_stamp(comparison: Comparison) -> str:
    """The runs' cautions in brief, for a figure that may travel without its page."""
    stamps = (findings.figure_stamp(run) for run in comparison.runs.values() if run.finished)
    marks = [mark for stamp in stamps for mark in stamp.split(" · ")] + ["Unfinished"] * (
        not comparison.finished
    )
    return " · ".join(dict.fromkeys(filter(None, marks)))


def verdict_label(row: Any, contrasts: int) -> str:
    """A few words for a row of `Comparison.pathways`."""
    held = row.significant_in
    if row.verdict == "shared":
        return "Shared by all" if len(held) == contrasts else f"Shared by {len(held)} of {contrasts}"
    if row.verdict == "specific":
        names = ", ".join(held)
        return f"Specific to {names if len(names) <= 18 else f'{len(held)} of {contrasts}'}"
    return {"opposite": "Opposite ways", "undecided": "Undecided"}[row.verdict]


def _some_of(names: list[str], comparison: Comparison) -> str:
    total = len(comparison.runs)
    if len(names) == total > 1:
        return "both" if total == 2 else f"all {total}"
    if len(names) == total - 1 > 2:
        return f"all but {next(iter(comparison.runs.keys() - names))}"
    return listed(names, 6)


def verdict_table(comparison: Comparison, rows: pd.DataFrame) -> pd.DataFrame:
    """These rows of `Comparison.pathways` as text, less the columns that would be empty."""
    table = {
        "Pathway": rows["name"].tolist(),
        "Verdict": [verdict.title() for verdict in rows["verdict"]],
        "Direction": [{"mixed": "both ways", "none": ""}.get(way, way) for way in rows["direction"]],
        **{
            title: [_some_of(names, comparison) for names in rows[column]]
            for title, column in CONTRAST_COLUMNS.items()
        },
        "q of difference": [format_p(q, comparison.alpha) for q in rows["q_difference"]],
    }
    return pd.DataFrame({title: cells for title, cells in table.items() if any(cells)}, index=rows.index)


def overlap_summary(genes: pd.DataFrame) -> str:
    """`genes` is `Comparison.genes`."""
    lists = (genes != "").sum(axis=1)
    return (
        f"Of {counted(len(genes), 'listed gene')}, {(lists == 1).sum():,} are in one list only, and "
        f"{(lists == genes.shape[1]).sum():,} in all."
    )


def cell_lines(cell: Any, strongest_in: str, alpha: float) -> list[str]:
    """What a row of `Comparison.cells` says."""
    if cell.status == "untested":
        return ["Not tested here: too few or too many of its genes are in the background"]
    side = f" {cell.side}" if cell.side in ("up", "down") else " in the list"
    lines = [
        f"Genes{side}: {cell.side_overlap} of {cell.set_size}, where chance gives {cell.side_expected:.1f}",
        equals_p("q", cell.q_list, alpha),
    ]
    if cell.called_as:
        lines[1] += ": called" + f" as {cell.called_name}" * (cell.called_as != cell.pathway)
    else:
        lines[1] += ": significant, but not called" if cell.significant else ": not significant"
    if pd.notna(cell.q_weaker):
        finding = "Weaker than in" if cell.q_weaker <= alpha else "Not shown to be weaker than in"
        lines.append(f"{finding} {strongest_in} ({equals_p('q', cell.q_weaker, alpha)})")
    return lines


def methods_paragraph(comparison: Comparison) -> str:
    library, runs = comparison.recipe.library, comparison.runs.values()
    version = f" ({library.version})" * bool(library.version)
    chosen: dict[str, list[str]] = {}
    for name, run in comparison.runs.items():
        chosen.setdefault(run.study.genes.selection, []).append(name)
    selections = "; ".join(
        rule + f" ({listed(names, 3)})" * (len(chosen) > 1) for rule, names in chosen.items()
    )
    return (
        f"Each of {counted(len(runs), 'contrast')} was analysed on its own with ARISE, against "
        f"{library.title}{version}, at a false discovery rate of {comparison.alpha:g}. Genes: {selections}. "
        f"Oracle: {comparison.recipe.oracle.label}. {DIFFERENCE_TEST}"
        + f" {CELL_NAMES}"
        * comparison.names_cell_types
    )


def contrast_table(comparison: Comparison) -> pd.DataFrame:
    """One row for each contrast: its list, and its calls or why it has none."""
    rows = []
    for contrast in comparison.contrasts:
        genes, run = contrast.genes, contrast.run
        sizes = (len(genes.genes), len(genes.up), len(genes.down), len(genes.table)) if genes else (0,) * 4
        calls = comparison.overview[contrast.name].calls if run else []
        note = contrast.problem or ("" if contrast.settled else "Not finished.")
        rows.append((contrast.name, *sizes, genes.selection if genes else "", calls, note))
    return pd.DataFrame(
        rows, columns=["contrast", "genes", "up", "down", "background", "selection", "calls", "note"]
    )
