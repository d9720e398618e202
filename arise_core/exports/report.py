"""One HTML file with the whole result, which needs no network to open."""

import json
from typing import Any

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from arise_core.exports.methods import credit_lines, methods_paragraph, run_facts
from arise_core.exports.pages import templates
from arise_core.plot import style
from arise_core.plot.call_network import MOST_NODES, call_network
from arise_core.plot.classical import classical_plot, compared, comparison_summary
from arise_core.plot.dot_plot import dot_plot
from arise_core.plot.gene_map import gene_map
from arise_core.results.run import Run
from arise_core.text import findings, guide

_MOST_DOTS = 40
_MOST_MAP_ROWS = 20


def report_html(run: Run) -> str:
    shown = findings.significant(run)
    figures = _figures(run)
    page = templates().get_template("report.html")
    return page.render(
        run=run,
        summary=findings.summary(run),
        cautions=findings.cautions(run),
        counts=run.results["status"].value_counts().to_dict(),
        meanings=guide.status_meanings(run),
        steps=findings.next_steps(run) if run.finished and findings.calls(run).empty else [],
        significant=list(findings.grouped(shown).itertuples()),
        misses=list(findings.nearest_misses(run).itertuples()) if shown.empty else [],
        others=list(run.results.drop(shown.index).itertuples()),
        has_directions=findings.has_directions(run),
        comparison=comparison_summary(run),
        figures=figures,
        plotly_js=get_plotlyjs() if figures else "",
        methods=methods_paragraph(run),
        three_checks=f"{guide.ORACLE} {guide.THREE_CHECKS}",
        promises=guide.promises(run),
        facts=run_facts(run),
        credits=credit_lines(run),
        columns=guide.COLUMNS,
        style=style,
    )


def _figures(run: Run) -> list[dict[str, Any]]:
    called, figures = findings.calls(run), []

    def add(key: str, title: str, figure: go.Figure, most: int | None = None) -> None:
        if most is not None and len(called) > most:
            title += f": the first {most} of {len(called)} calls"
        figures.append(
            {"key": key, "title": title, "help": guide.FIGURES[key], "data": json.loads(figure.to_json())}
        )

    if len(called):
        add("dots", "Enriched pathways", dot_plot(run, called.head(_MOST_DOTS)), _MOST_DOTS)
        if len(called) > 1:
            add("network", "Shared genes", call_network(run, called), MOST_NODES)
        if called["overlap"].head(_MOST_MAP_ROWS).any():
            add("map", "Genes by pathway", gene_map(run, called.head(_MOST_MAP_ROWS)), _MOST_MAP_ROWS)
    elif len(misses := findings.nearest_misses(run)):
        add("dots", "The strongest pathways, none of them called", dot_plot(run, misses))
    if len(compared(run)):
        add("classical", "Beside a classical test", classical_plot(run))
    return figures
