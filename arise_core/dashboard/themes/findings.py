"""The themes on Results, and one theme on Explain."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from arise_core.dashboard import session
from arise_core.dashboard.components import download_button, live_board
from arise_core.dashboard.text import plain
from arise_core.exports.themes import cards_html, themes_gmt
from arise_core.results.run import Run
from arise_core.results.themes import themes_of
from arise_core.text import themes as words
from arise_core.text.findings import calls

_FRAME = Markup('<div data-panel="all"></div>')


def themes_section(run: Run, stem: str) -> None:
    """Draws nothing for a run without themes. `stem` starts the name of the download."""
    if run.study.themes is None:
        return
    study, themes = run.study, themes_of(run.tally)
    with st.container(gap="xsmall", key="themes"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{plain(words.headline(run))}**", help=words.ABOUT, width="stretch")
            if any(theme.proposed.genes for theme in themes):
                download_button(
                    "Themes (GMT)",
                    partial(themes_gmt, run),
                    f"{stem}-themes.gmt",
                    "text/plain",
                    icon=":material/download:",
                    help="Their gene sets, to test on another experiment under “My own gene sets”.",
                )
        if themes:
            if clicked := live_board(_FRAME, {"all": cards_html(run)}, {}, key="panel-themes"):
                session.go("explain", pathway=clicked)
            st.caption(plain(" ".join(words.cautions(study))), help=plain(words.origin(study)))
    if len(calls(run)):
        st.markdown("**The library’s pathways**")


def theme_explanation(run: Run, pathway: str) -> None:
    """Draws nothing for a library's pathway."""
    study = run.study
    if not (study.themes and pathway in study.themes.ids):
        return
    theme = next(theme for theme in themes_of(run.tally) if theme.id == pathway)
    with st.container(border=True, key="theme"):
        st.markdown(f":violet-badge[{words.mark(study)}] {plain(words.origin(study))}", help=words.ABOUT)
        if theme.proposed.reasoning:
            st.caption(f"In {words.author(study)}’s words: “{plain(theme.proposed.reasoning)}”")
        shown, unseen = st.columns(2, border=True)
        with shown:
            st.markdown("**Shown genes: no evidence**")
            st.caption(
                "They suggested the theme, so they are left out of every count and figure on this page."
            )
            _genes("Cited for it", theme.proposed.supporting)
            _genes("Listed for it, and set aside", theme.shown)
        with unseen:
            st.markdown("**Unseen genes: the test**")
            st.caption(plain(f"{words.evidence(study, theme)} {words.addition(study, theme)}"))
            _genes("Predicted, and found", theme.found)
            _genes(
                "Predicted, and not found", tuple(gene for gene in theme.unseen if gene not in theme.found)
            )
        st.caption(plain(" ".join([words.closest(study, theme), *words.cautions(study)])))
        if study.themes.proposal and (exchanges := study.themes.proposal.exchanges):
            with st.expander(f"The prompts, and {words.author(study)}’s replies"):
                for number, exchange in enumerate(exchanges, start=1):
                    if theme.proposed.name in exchange.prompt + exchange.reply or number == 1:
                        for title, text in (
                            ("Prompt", exchange.prompt),
                            ("Reply", exchange.reply or "(none)"),
                        ):
                            st.caption(f"{title} {number}")
                            st.code(text, language=None, wrap_lines=True)


def _genes(title: str, genes: tuple[str, ...]) -> None:
    if genes:
        st.markdown(f"{title} ({len(genes)}): :small[:gray[{plain(', '.join(genes))}]]")
