"""One HTML file with the whole result, which needs no network to open."""

import json
from typing import Any

from plotly.offline import get_plotlyjs

from arise_core import plot
from arise_core.exports.methods import credit_lines, methods_paragraph, run_facts
from arise_core.exports.pages import templates
from arise_core.exports.panels import Order, Panels, panel_style, usual_order
from arise_core.exports.regulators import regulators_html
from arise_core.exports.themes import themes_html
from arise_core.plot.call_network import MOST_NODES
from arise_core.plot.dot_plot import MOST_DOTS
from arise_core.plot.gene_map_plot import MOST_ROWS
from arise_core.results.run import Run
from arise_core.text import classical, findings, guide
from arise_core.text.labels import STATUS_LABELS
from arise_core.text.paragraph import results_paragraph


def report_html(run: Run) -> str:
    significant, classical_only = findings.significant(run), classical.classical_only(run)
    figures, regulators = _figures(run), regulators_html(run)
    page = templates().get_template("report.html")
    return page.render(
        run=run,
        findings=findings,
        classical=classical,
        guide=guide,
        summary=findings.summary(run),
        cautions=findings.cautions(run),
        paragraph=results_paragraph(run),
        panels=Panels(run, links=False),
        classical_order=Order("q_classical"),
        counts=findings.results(run)["status"].value_counts().to_dict(),
        status_labels=STATUS_LABELS,
        panel_style=panel_style(),
        order=usual_order(run),
        themes=themes_html(run),
        regulators=regulators,
        significant=significant,
        classical_only=classical_only,
        others=findings.results(run).drop(significant.index.union(classical_only.index)),
        figures=figures,
        plotly_js=get_plotlyjs() if figures or regulators else "",
        methods=methods_paragraph(run),
        facts=run_facts(run),
        credits=credit_lines(run),
    )


def _figures(run: Run) -> dict[str, dict[str, Any]]:
    called = len(findings.calls(run))

    def first(title: str, most: int) -> str:
        return title + f": the first {most} of {called} calls" * (called > most)

    wanted = {
        "explanation": (run.explained.genes, "The whole list", plot.explanation),
        "dots": (
            called or len(findings.nearest_misses(run)),
            first("Fold enrichment", MOST_DOTS) if called else "The strongest pathways, none of them called",
            plot.dot,
        ),
        "network": (called > 1, first("Shared genes", MOST_NODES), plot.network),
        "map": (called, first("Genes by pathway", MOST_ROWS), plot.gene_map),
        "classical": (len(classical.compared(run)), "The two tests, pathway by pathway", plot.classical),
    }
    return {
        key: {"title": title, "data": json.loads(draw(run).to_json())}
        for key, (applies, title, draw) in wanted.items()
        if applies
    }
