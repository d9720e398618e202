"""The calls and the tables of pathways as HTML, the same on the Results page and in the report."""

from functools import cache, partial
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Template
from markupsafe import Markup

from arise_core.exports.pages import templates
from arise_core.plot.style import DIRECTION_COLOURS, STATUS_COLOURS
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.stats.p_text import format_p
from arise_core.text import calls, classical, evidence, findings, guide, labels
from arise_core.text.shares import expected_count

# What a `data-link` starts with.
PATHWAY_LINK, SORT_LINK = "pathway:", "sort:"


class Order(NamedTuple):
    column: str
    ascending: bool = True


def usual_order(run: Run) -> Order:
    """Within each status, this column orders the results."""
    return Order("rank_score", False) if findings.is_ordered_by_score(run) else Order("q_list")


@cache
def panel_style() -> Markup:
    return Markup("<style>{}</style>").format(Markup(templates().get_template("panels.css").render()))


class Panels:
    """Each macro of the template is a method. With `links`, pathways and column heads can be clicked."""

    def __init__(self, run: Run, *, links: bool) -> None:
        colours = DIRECTION_COLOURS | (
            {} if findings.has_directions(run) else {"none": STATUS_COLOURS["enriched"]}
        )
        self._macros = _template().make_module(
            {
                "run": run,
                "links": links,
                "pathway_link": PATHWAY_LINK,
                "sort_link": SORT_LINK,
                "libraries": calls.library_titles(run) | {"themes": "Theme"},
                "by_score": findings.is_ordered_by_score(run),
                "has_directions": findings.has_directions(run),
                "has_ranking": findings.has_ranking(run),
                "up_genes": set(run.study.genes.up),
                "meanings": guide.status_meanings(run),
                "direction_colours": colours,
                "status_colours": STATUS_COLOURS,
                "columns": guide.COLUMNS,
                "labels": labels,
                "groups": partial(calls.by_direction, run),
                "count_on_side": calls.count_on_side,
                "expected_count": expected_count,
                "why": partial(evidence.why_in_brief, run),
                "q": lambda row, column="q_list": format_p(
                    getattr(row, column), evidence.level_of(run, row.pathway)
                ),
            }
        )
        self._run = run

    def calls(self) -> Markup:
        return self._draw("calls")

    def verdicts(self, rows: pd.DataFrame) -> Markup:
        return self._draw("verdicts", list(rows.itertuples()))

    def neighbours(self, explanation: Explanation) -> Markup:
        """The calls that hold a pathway's genes, and its alternatives."""
        rows = findings.significant(self._run)
        alternatives = rows[rows["pathway"].isin(explanation.row["alternatives"])]
        return self._draw(
            "neighbours", list(explanation.taken_by.itertuples()), list(alternatives.itertuples())
        )

    def unexplained(self, most: int) -> Markup:
        return self._draw("genes", list(self._run.unexplained.head(most).itertuples()))

    def classical_only(self, most: int) -> Markup:
        rows = classical.classical_only(self._run).head(most)
        return self._draw("names", classical.classical_only_summary(self._run), list(rows.itertuples()))

    def table(self, rows: pd.DataFrame, order: Order | None = None, *, reasons: bool = False) -> Markup:
        """With `reasons`, a name unfolds to its reason and genes."""
        has_scores = bool(rows["enrichment_score"].notna().any())
        return self._draw("table", list(rows.itertuples()), order, reasons, has_scores)

    def sharing(self, rows: pd.DataFrame) -> Markup:
        """`rows` are of an explanation's `sharing`."""
        return self._draw("sharing", list(rows.itertuples()))

    def _draw(self, macro: str, *given: Any) -> Markup:
        return Markup(getattr(self._macros, macro)(*given))


@cache
def _template() -> Template:
    return templates().get_template("panels.html")
