"""Which genes each call accounts for: of the whole list, and of one pathway."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from arise_core.inputs.options import counted
from arise_core.plot import marks
from arise_core.plot.empty import empty_figure
from arise_core.plot.gene_strips import Block, Strip, draw_blocks
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.coverage import in_calls
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.stats.p_text import format_p
from arise_core.text import findings
from arise_core.text.calls import direction_title
from arise_core.text.evidence import level_of, on_side

_MOST_CALLS, _MOST_TAKERS = 15, 8
_NO_BREAK = "\N{NO-BREAK SPACE}"
_ELSEWHERE = "#B59F73"


def explanation(run: Run, *, narrow: bool = False, dark: bool = False) -> go.Figure:
    """The whole list: which genes each call accounts for, strongest first, and what is left.

    Parameters
    ----------
    run
        What `analyze` gives.
    narrow
        Lay it out for a phone.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.explanation(run)
    """
    if not len(run.tally.having("enriched")):
        return empty_figure("Nothing is called, so no gene of the list is explained.", dark)
    table, blocks = run.study.genes.table, []
    for direction in ("up", "down", "none"):
        genes = np.flatnonzero(table["chosen"] & (table["direction"] == direction))
        if len(genes):
            title = (
                f"{direction_title(run, direction)}: {counted(len(genes), 'gene').replace(' ', _NO_BREAK)}"
            )
            blocks.append(Block(title, genes, _strips(run, direction, genes)))
    return draw_blocks(run, blocks, narrow=narrow, dark=dark)


def shared_genes(
    run: Run, pathway: str | Explanation | None = None, *, narrow: bool = False, dark: bool = False
) -> go.Figure:
    """Which calls take a pathway's genes, and what is left to it.

    Parameters
    ----------
    run
        What `analyze` gives.
    pathway
        Its id or name. By default, the first call.
    narrow
        Lay it out for a phone.
    dark
        For a dark page.

    Examples
    --------
    >>> plot.shared_genes(run)
    """
    found, study = marks.explained(run, pathway), run.study
    row, members = found.row, run.tally.members[study.family.index[found.row["pathway"]]]
    genes = members[study.sides[study.side_index[row["side"]]].gene_weights[members] > 0]
    if not len(genes):
        return empty_figure("This list holds none of the pathway's genes.", dark)
    calls = findings.all_rows(run).set_index("pathway").loc[found.taken_by["pathway"]].reset_index()
    held = [np.isin(genes, run.tally.members[study.family.index[call]]) for call in calls["pathway"]]
    strips = [
        Strip(call.name, holds, _colour(run, call.direction), call.pathway)
        for call, holds in zip(calls.head(_MOST_TAKERS).itertuples(), held, strict=False)
    ]
    if rest := held[_MOST_TAKERS:]:
        strips.append(
            Strip(counted(len(rest), "more call"), np.any(rest, axis=0), _colour(run, row["direction"]))
        )
    strips.append(Strip("Left to it", ~np.any([np.zeros(len(genes), dtype=bool), *held], axis=0)))
    block = Block(f"Its {counted(len(genes), 'gene')} {on_side(row['side'])}", genes, strips)
    return draw_blocks(run, [block], narrow=narrow, dark=dark, subject=row["name"])


def _strips(run: Run, direction: str, genes: NDArray[np.intp]) -> list[Strip]:
    """Every explained gene is in one of them, even where only a call of the other side holds it."""
    index, strips = run.study.family.index, []
    calls = [*findings.held_themes(run).itertuples(), *findings.calls(run).itertuples()]
    own = [call for call in calls if call.direction == direction]
    own += [call for call in calls if call.direction == "mixed"]
    for call in own[:_MOST_CALLS]:
        kinds = ["theme"] * (call.library == "themes") + ["both ways"] * (call.direction == "mixed")
        name = call.name + (f" ({', '.join(kinds)})" if kinds else "")
        holds = in_calls(run.tally, [index[call.pathway]])[genes]
        # A q-value stands only beside the count that it is about.
        is_tested_here = call.side in (direction, "all") and call.library != "themes"
        q = format_p(call.q_list, level_of(run, call.pathway)) if is_tested_here else ""
        strips.append(Strip(name, holds, _colour(run, call.direction), call.pathway, q))
    in_own = in_calls(run.tally, [index[call.pathway] for call in own])[genes]
    if rest := [index[call.pathway] for call in own[_MOST_CALLS:]]:
        holds = in_calls(run.tally, rest)[genes]
        strips.append(Strip(counted(len(rest), "more call"), holds, _colour(run, direction)))
    in_any = in_calls(run.tally, run.tally.having("enriched"))[genes]
    if (in_any & ~in_own).any():
        strips.append(Strip("In calls of the other direction", in_any & ~in_own, _ELSEWHERE))
    return [*strips, Strip("Unexplained", ~in_any)]


def _colour(run: Run, direction: str) -> str:
    return DIRECTION_COLOURS[direction] if findings.has_directions(run) else STATUS_COLOURS["enriched"]
