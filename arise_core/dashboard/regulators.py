"""The regulators' part of Results and of Compare, and the choice of a network."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arise_core import plot
from arise_core.dashboard.components import download_button, live_plot
from arise_core.dashboard.text import is_dark, plain, show_error
from arise_core.dashboard.uploads import take_upload
from arise_core.enrichment.regulator_result import Regulators
from arise_core.enrichment.regulators import run_regulators
from arise_core.errors import AriseError
from arise_core.exports.regulators import regulators_tsv
from arise_core.genesets import collectri
from arise_core.genesets.network import Network, load_network
from arise_core.inputs import Upload
from arise_core.inputs.options import listed
from arise_core.plot.regulator_grid import linked_regulator
from arise_core.results.comparison import Comparison
from arise_core.results.run import Run
from arise_core.text import regulators as words

_CHOSEN, _CONTRAST = "regulators.chosen", "regulators.contrast"


def render(run: Run, keep: Callable[[Regulators], None], stem: str) -> None:
    """`keep` puts new regulators on the run and saves them. `stem` starts the names of downloads."""

    def use(network: Network) -> None:
        keep(_find(run, network))

    if (found := run.study.regulators) is None:
        st.markdown(f"**What drives these changes?** {words.ABOUT}")
        _choose_network(run, use)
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
    with st.expander(f"All {len(found.tested):,} regulators"):
        _table(found)
        _download(run, stem)
    _footer(run, found, use)


def render_comparison(
    comparison: Comparison, keep: Callable[[dict[str, Regulators]], None], stem: str
) -> None:
    """As `render`, where `keep` gets the regulators of each contrast by its name."""
    runs, found = comparison.runs, comparison.regulators
    if not runs:
        st.info("Regulators can be scored once a contrast has been run.")
        return

    def use(network: Network) -> None:
        keep({name: _find(run, network) for name, run in runs.items()})

    first = next(iter(runs.values()))
    if not found:
        st.markdown(f"**What drives each contrast?** {words.ABOUT}")
        _choose_network(first, use)
        return
    notes = [warning for each in found.values() for warning in each.warnings]
    if missing := [name for name in runs if name not in found]:
        notes.append(f"No regulators were scored for {listed(missing)}. Choose the network again, below.")
    if len({each.network for each in found.values()}) > 1:
        notes.append("The contrasts were scored with different networks. Choose one for all, below.")
    for note in dict.fromkeys(notes):
        st.info(plain(note), icon=":material/info:")
    grid, targets = st.columns([2, 3] if len(found) <= 6 else [3, 2], gap="large")
    with grid:
        st.markdown("**Regulators by contrast**", help=f"{words.ABOUT}\n\n{words.HEAT_MAP}")
        figure = plot.regulator_heatmap(comparison, dark=is_dark())
        link = live_plot(
            figure, key="regulator_heatmap", height=figure.layout.height, filename=f"{stem}-regulators"
        )
        st.caption("Click a marked cell to see its targets. A blank one has too few targets to test.")
        _download(comparison, stem)
    with targets:
        clicked = None
        if isinstance(link, str):
            st.session_state[_CONTRAST], clicked = linked_regulator(comparison, link)
        contrast = st.selectbox("**Contrast**", list(found), key=_CONTRAST)
        _targets(runs[contrast], found[contrast], clicked, stem)
    _footer(first, found[contrast], use)


def _find(run: Run, network: Network) -> Regulators:
    return run_regulators(run.study.genes, network, run.study.settings)


def _footer(run: Run, found: Regulators, use: Callable[[Network], None]) -> None:
    with st.expander("Use another network"):
        _choose_network(run, use)
    st.caption(plain(" ".join([words.methods(found), *found.network_notes, found.credit])))


def _download(result: Run | Comparison, stem: str) -> None:
    build, mime = partial(regulators_tsv, result), "text/tab-separated-values"
    download_button("All scores (TSV)", build, f"{stem}-regulators.tsv", mime, icon=":material/download:")


def _choose_network(run: Run, use: Callable[[Network], None]) -> None:
    """Offer CollecTRI and an upload, for this run's species. The page is drawn again after `use`."""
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
            use(load_network(source, as_written=run.study.genes.species == "other"))
    except AriseError as error:
        show_error(error)
    else:
        st.session_state.pop(_CHOSEN, None)
        st.rerun()


def _targets(run: Run, found: Regulators, clicked: object, stem: str) -> None:
    drawable = {row.name: row for row in found.tested if row.targets}
    if clicked in drawable:
        st.session_state[_CHOSEN] = clicked
    elif isinstance(clicked, str):
        st.toast(f"{plain(clicked)} is far from significant there, so its targets were not kept.")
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


def _table(found: Regulators) -> None:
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
    table = found.table[list(columns)]
    table = table.assign(status=table["status"].map(words.STATUSES))
    st.dataframe(table, column_config=columns, hide_index=True)
