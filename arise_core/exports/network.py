"""The network of called pathways as one interactive page, built with pyvis."""

import json
import textwrap
from pathlib import Path

from pyvis.network import Network

from arise_core.exports.pages import templates
from arise_core.plot import call_network, marks
from arise_core.plot.layout import ink
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text.calls import count_on_side
from arise_core.text.findings import calls, cautions, has_directions, significant, summary
from arise_core.text.guide import FIGURES
from arise_core.text.labels import direction_label, shorten

_CELL = (210, 130)
_OPTIONS = {
    "physics": {"enabled": False},
    "interaction": {"hover": True, "tooltipDelay": 100},
    "edges": {
        "smooth": {"type": "curvedCW", "roundness": 0.15},
        "color": {"color": "#8A9099", "opacity": 0.45},
    },
}


def network_html(run: Run) -> str:
    rows, conditions = calls(run).head(call_network.MOST_NODES), run.study.genes.conditions
    joined, passing = call_network.links(rows), significant(run)
    network = Network(cdn_resources="in_line", font_color=ink(False).text)
    network.set_options(json.dumps(_OPTIONS))
    sizes = marks.dot_sizes(rows["overlap"], rows["overlap"].to_numpy().max(initial=1), 48)
    places = call_network.places(len(rows), joined) * _CELL
    for number, row in enumerate(rows.itertuples()):
        lines = [
            row.name,
            direction_label(row.direction, conditions),
            f"{count_on_side(row)} genes, {row.fold_enrichment:.1f}-fold",
            equals_p("q", row.q_list, run.study.settings.alpha),
        ]
        if covered := passing.loc[passing["covered_by"] == row.pathway, "name"].tolist():
            lines.append(f"Covers {len(covered)}: {shorten('; '.join(covered), 400)}")
        network.add_node(
            number,
            label=textwrap.fill(shorten(row.name, 66), 24),
            title="\n".join(filter(None, lines)),
            color=call_network.node_colour(run, row.direction),
            size=sizes[number] / 2,
            x=places[number, 0],
            y=places[number, 1],
        )
    for link in joined:
        title = f"{len(link.genes)} shared genes: {shorten(', '.join(link.genes), 400)}"
        network.add_edge(link.first, link.second, width=1 + 4 * link.share, title=title)

    # pyvis's own template asks a CDN for Bootstrap, and shows titles as HTML once one contains "href".
    library = Path(network.template_dir) / "lib" / "vis-9.1.2"
    network.templateEnv, network.path = templates(), "network.html"
    network.templateEnv.globals.update(
        run=run,
        summary=summary(run),
        cautions=cautions(run),
        help=FIGURES["network"],
        left_out=len(calls(run)) - len(rows),
        legend={
            direction_label(way, conditions): call_network.node_colour(run, way)
            for way in rows["direction"].unique()
            if has_directions(run)
        },
        vis_js=(library / "vis-network.min.js").read_text(encoding="utf-8"),
    )
    return network.generate_html()
