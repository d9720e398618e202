"""The regulators' part of Results and of Compare, and the choice of a network."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arise_core import plot
from arise_core.dashboard.components import download_button, live_plot
from arise_core.dashboard.text import is_dark, plain, show_error
from arise_core.dashboard.uploads import take_upload
from arise_core.enrichment.regulator_result import Regulators
from arise_core.errors import AriseError
from arise_core.genesets import collectri
from arise_core.inputs import Upload
from arise_core.results.run import Run
from arise_core.text import regulators as words

_CHOSEN = "regulators.chosen"


def render(run: Run, keep: Callable[[Regulators], None], stem: str) -> None:
    """`keep` puts new regulators on the run and saves them. `stem` starts the names of downloads."""

    def use(network: str | Upload) -> None:
        from arise_core.enrichment.regulators import find_regulators

        settings = run.study.settings
        keep(find_regulators(run.study.genes, network, alpha=settings.alpha, matched=settings.matched))

    if (found := run.study.regulators) is None:
        st.markdown(f"**What drives these changes?** {words.ABOUT}")
        choose_network(use)
        return
    st.markdown(f"**{plain(words.headline(found))}**", help=words.ABOUT)
    for warning in found.warnings:
        st.info(warning, icon=":material/info:")
    scores, targets = st.columns([2, 3], gap="large")
    with scores:
        st.markdown("**Called regulators**" if found.calls else "**Nearest misses**", help=words.SCORES)
        figure = plot.regulators(run, dark=is_dark())
        clicked = live_plot(
            figure, key="regulators", height=figure.layout.height, filename=f"{stem}-regulators"
        )
        st.caption("Click a bar to see its targets.")
    with targets:
        _targets(run, found, clicked, stem)
    _table(found, stem)
    with st.expander("Use another network"):
        choose_network(use)
    st.caption(plain(" ".join([words.methods(found), *found.network_notes, found.credit])))


def choose_network(use: Callable[[str | Upload], None]) -> None:
    """Offer CollecTRI and an upload. The page is drawn again once `use` has done with the choice."""
    source: str | Upload | None = None
    published, own = st.columns(2, border=True)
    with published:
        st.markdown(
            f"**{collectri.TITLE}**  \nHuman transcription factors and their targets, from the literature."
        )
        is_kept = collectri.is_kept()
        title, icon = ("Use", ":material/hub:") if is_kept else ("Fetch", ":material/cloud_download:")
        if st.button(f"{title} {collectri.TITLE}", type="primary", icon=icon, key="regulators.collectri"):
            source = collectri.KEY
        fetching = (
            "" if is_kept else "This downloads it from its authors' record, once. Your genes are not sent. "
        )
        st.caption(
            f"{fetching}Its sources' [terms of use]({collectri.RECORD}) vary. Cite {collectri.CITATION}."
        )
    with own:
        st.markdown("**Your own network**  \nA table of source, target and weight, as decoupler writes it.")
        about = "A weight above 0 turns a target on, and below 0 off. Kinase or pathway footprints work too."
        source = take_upload("Network file", key="regulators.upload", help=about) or source
    if source is None:
        return
    try:
        with st.spinner("Reading the network and scoring its regulators…"):
            use(source)
    except AriseError as error:
        show_error(error)
    else:
        st.session_state.pop(_CHOSEN, None)
        st.rerun()


def _targets(run: Run, found: Regulators, clicked: object, stem: str) -> None:
    drawable = {row.name: row for row in found.tested if row.targets}
    if clicked in drawable:
        st.session_state[_CHOSEN] = clicked
    name = st.selectbox(
        "**Targets of**",
        list(drawable),
        format_func=lambda name: words.title(found, drawable[name]),
        key=_CHOSEN,
        help=words.TARGETS if found.signed else None,
    )
    figure = plot.regulator_targets(run, name, dark=is_dark()).update_layout(uirevision=name)
    live_plot(figure, key="regulator_targets", height=figure.layout.height, filename=f"{stem}-{name}-targets")
    st.markdown(plain(words.account(found, drawable[name])))


def _table(found: Regulators, stem: str) -> None:
    from arise_core.exports.regulators import regulators_tsv

    column, about = st.column_config, words.COLUMNS
    whole = partial(column.NumberColumn, format="%d")
    columns = {
        "regulator": column.TextColumn("Regulator", pinned=True),
        "activity": column.TextColumn("Activity") if found.signed else None,
        "score": column.NumberColumn("Score", format="%.1f", help=about["score"]),
        "q": column.NumberColumn("q-value", format="%.1e", help=about["q"]),
        "status": column.TextColumn("Status"),
        "covered_by": column.TextColumn("Folded under", help=about["covered_by"]),
        "targets": whole("Targets", help=about["targets"]),
        "agreeing": whole("Agree" if found.signed else "In your list", help=about["agreeing"]),
        "opposing": whole("Oppose", help=about["opposing"]) if found.signed else None,
        "genes": column.ListColumn("Strongest targets", help=about["genes"]),
    }
    with st.expander(f"All {len(found.tested):,} regulators"):
        table = found.table[list(columns)]
        st.dataframe(
            table.assign(status=table["status"].map(words.STATUSES)), column_config=columns, hide_index=True
        )
        build, mime = partial(regulators_tsv, found), "text/tab-separated-values"
        download_button("Table (TSV)", build, f"{stem}-regulators.tsv", mime, icon=":material/download:")
