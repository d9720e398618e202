"""The download menu. A file is built when its button is pressed, from the run that is on screen."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from arise_core.dashboard.components import download_button
from arise_core.dashboard.results.parts import file_stem
from arise_core.exports.tables import results_tsv
from arise_core.results.run import Run
from arise_core.text.findings import calls

_TSV = "text/tab-separated-values"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def render(run: Run) -> None:
    def offer(title: str, about: str, build: Callable[[Run], bytes | str], name: str, mime: str) -> None:
        stem, _, ending = name.partition(".")
        with st.container(gap="xxsmall"):
            download_button(
                title, partial(build, run), f"{file_stem(run, stem)}.{ending}", mime, width="stretch"
            )
            st.caption(about)

    with st.popover("Download", type="primary", icon=":material/download:"):
        offer(
            "Report (HTML)",
            "The explanation, figures and methods in one file.",
            _report,
            "report.html",
            "text/html",
        )
        offer(
            "Excel workbook",
            "Calls, pathways, unexplained genes and settings.",
            _excel,
            "results.xlsx",
            _XLSX,
        )
        offer("Table (TSV)", "Every tested pathway, at full precision.", results_tsv, "results.tsv", _TSV)
        if len(calls(run)):
            offer("Network (HTML)", "The calls, to drag and zoom.", _network, "network.html", "text/html")
        st.caption("Each figure has its own SVG and PNG buttons.")


def tsv_button(title: str, build: Callable[[], bytes], stem: str, key: str | None = None) -> None:
    """A quiet button beside a table, for the rows that it shows."""
    download_button(title, build, f"{stem}.tsv", _TSV, type="tertiary", icon=":material/download:", key=key)


# These import their libraries when asked, so that the page does not wait for them.
def _report(run: Run) -> str:
    from arise_core.exports.report import report_html

    return report_html(run)


def _excel(run: Run) -> bytes:
    from arise_core.exports.workbook import results_xlsx

    return results_xlsx(run)


def _network(run: Run) -> str:
    from arise_core.exports.network import network_html

    return network_html(run)
