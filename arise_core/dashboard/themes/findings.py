"""The themes on Results, and one theme on Explain."""

from functools import partial

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.components import download_button
from arise_core.dashboard.text import plain
from arise_core.exports.themes import themes_gmt
from arise_core.loop.study import Study
from arise_core.results.run import Run
from arise_core.results.themes import Theme, themes_of
from arise_core.text import themes as words

_GENES_ON_A_CARD = 12


def themes_section(run: Run, stem: str) -> None:
    """Draws nothing for a run without themes. `stem` starts the name of the download."""
    if run.study.themes is None:
        return
    study, themes = run.study, themes_of(run.tally)
    held, others = ([theme for theme in themes if theme.held == wanted] for wanted in (True, False))
    with st.container(border=True, key="themes"):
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
        for first in range(0, len(held), 2):
            for column, theme in zip(st.columns(min(len(held), 2), border=True), held[first:], strict=False):
                with column:
                    _card(study, theme)
        with st.container(gap=None):
            for theme in others:
                _line(study, theme)
        if themes:
            st.caption(plain(" ".join(words.cautions(study))), help=plain(words.origin(study)))


def theme_explanation(run: Run, pathway: str) -> None:
    """Draws nothing for a library's pathway."""
    study = run.study
    if not (study.themes and pathway in study.themes.ids):
        return
    theme = next(theme for theme in themes_of(run.tally) if theme.id == pathway)
    with st.container(border=True, key="theme"):
        st.markdown(f":violet-badge[{words.mark(study)}] {plain(words.origin(study))}", help=words.ABOUT)
        _quote(study, theme)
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


def _card(study: Study, theme: Theme) -> None:
    with st.container(gap="xsmall"):
        with st.container(horizontal=True):
            st.markdown(f"##### {plain(theme.name)}", width="stretch")
            _why(theme)
        badges = [f":violet-badge[{words.mark(study)}]", f":green-badge[{words.q_value(study, theme)}]"]
        if direction := words.direction(study, theme):
            badges.append(f":gray-badge[{plain(direction)}]")
        st.markdown(" ".join(badges))
        st.markdown(plain(f"{words.evidence(study, theme)} {words.addition(study, theme)}"))
        st.markdown(f"**Unseen genes:** {plain(words.gene_run(theme.found, _GENES_ON_A_CARD))}")
        if closest := words.closest(study, theme):
            st.caption(plain(closest))
        _quote(study, theme)


def _line(study: Study, theme: Theme) -> None:
    colour = {"covered": "blue", "open": "orange"}.get(theme.status, "gray")
    detail = plain(f"{words.evidence(study, theme)} {words.verdict(study, theme)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":{colour}-badge[{words.outcome(theme)}] **{plain(theme.name)}** :small[:gray[{detail}]]",
            width="stretch",
        )
        _why(theme)


def _why(theme: Theme) -> None:
    if st.button("Why?", key=f"themes.why.{theme.id}", type="tertiary", icon=":material/search:"):
        session.go("explain", pathway=theme.id)


def _quote(study: Study, theme: Theme) -> None:
    if theme.proposed.reasoning:
        st.caption(f"In {words.author(study)}’s words: “{plain(theme.proposed.reasoning)}”")


def _genes(title: str, genes: tuple[str, ...]) -> None:
    if genes:
        st.markdown(f"{title} ({len(genes)}): :small[:gray[{plain(', '.join(genes))}]]")
