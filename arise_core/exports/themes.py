"""The themes' part of the report and the workbook, and their gene sets as a GMT file."""

import pandas as pd
from markupsafe import Markup

from arise_core.exports.pages import templates
from arise_core.exports.tables import SEPARATOR
from arise_core.genes.identifiers import current_symbols
from arise_core.plot.style import STATUS_COLOURS
from arise_core.results.run import Run
from arise_core.results.themes import themes_of
from arise_core.text import themes as words


def themes_gmt(run: Run) -> bytes:
    """Every gene listed for each theme, measured here or not. Empty when no theme has genes."""
    study, lines = run.study, []
    for theme in themes_of(run.tally):
        if genes := list(theme.proposed.genes):
            if study.genes.species != "other":
                genes = [symbol or gene for gene, symbol in zip(genes, current_symbols(genes), strict=True)]
            about = f"{words.mark(study)}: {words.outcome(theme).lower()} in {study.genes.source}"
            lines.append("\t".join(map(_cell, [theme.name, about, *dict.fromkeys(genes)])) + "\n")
    return "".join(lines).encode()


def theme_sheets(run: Run) -> dict[str, pd.DataFrame]:
    """By title. Empty for a run without themes."""
    rows = [
        {
            "theme": theme.name,
            "proposed_by": words.author(run.study),
            "outcome": words.outcome(theme),
            "side": theme.side,
            "q_list": theme.q,
            "evidence": words.evidence(run.study, theme),
            "unseen_genes_found": SEPARATOR.join(theme.found),
            "not_in_a_library_call": SEPARATOR.join(theme.added),
            "closest_pathway": theme.closest.name if theme.closest else "",
            "shown_genes": SEPARATOR.join(theme.shown),
            "listed_genes": SEPARATOR.join(theme.proposed.genes),
            "proposers_words": theme.proposed.reasoning,
        }
        for theme in themes_of(run.tally)
    ]
    return {"Themes": pd.DataFrame(rows)} if rows else {}


def themes_html(run: Run) -> Markup:
    """A section of the report. Empty for a run without themes."""
    return _render("themes.html", run) if run.study.themes else Markup()


def steps_html(run: Run) -> Markup:
    """The proposal step by step, for the Run page."""
    return _render("theme_steps.html", run)


def cards_html(run: Run) -> Markup:
    """For Results. Each name has its theme's id as a `data-link`."""
    return _render("theme_cards.html", run, links=True)


def _render(name: str, run: Run, *, links: bool = False) -> Markup:
    study = run.study
    context = {
        "themes": themes_of(run.tally),
        "proposal": words.proposal_of(study),
        "colours": STATUS_COLOURS,
        "links": links,
    }
    return Markup(templates().get_template(name).render(run=run, study=study, words=words, **context))


def _cell(text: str) -> str:
    """With no tab in it, and nothing that a spreadsheet would take for a formula."""
    return " ".join(text.split()).lstrip('=+-@#" ')
