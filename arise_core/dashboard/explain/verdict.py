"""The verdict in a sentence, and each test with its numbers."""

import streamlit as st

from arise_core.dashboard.results.parts import panel
from arise_core.dashboard.text import plain
from arise_core.exports.panels import Panels
from arise_core.oracles.language.config import is_web_address
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text import evidence
from arise_core.text.calls import library_titles
from arise_core.text.guide import COLUMNS
from arise_core.text.labels import accession

_BADGES = {
    "Holds": ":green-badge[:material/check: Holds]",
    "Does not hold": ":red-badge[:material/close: Does not hold]",
    "": "",
}


def render(run: Run, explanation: Explanation) -> None:
    with st.container(gap="xsmall"):
        st.subheader(plain(evidence.verdict(run, explanation)), anchor=False)
        st.markdown(plain(explanation.row["reason"]))
        _context(run, explanation)
    if found := evidence.evidence(run, explanation):
        for column, finding in zip(st.columns(len(found), border=True), found, strict=True):
            with column.container(gap="xsmall"):
                st.markdown(f"**{finding.title}**", help=finding.help)
                badge = _BADGES.get(finding.outcome, f":gray-badge[{finding.outcome}]")
                st.markdown(
                    " &nbsp; ".join(filter(None, [badge, finding.figure and f"**{finding.figure}**"]))
                )
                st.caption(plain(finding.words))
    if len(explanation.row["alternatives"]) or (explanation.checks[2] and len(explanation.taken_by)):
        panel(Panels(run, links=True).neighbours(explanation), "neighbours")


def _context(run: Run, explanation: Explanation) -> None:
    row = explanation.row
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if row["status"] != "untested":
            q = equals_p("q", row["q_classical"], evidence.level_of(run, row["pathway"]))
            said = f"Classical test: {q}. {row['versus_classical']}."
            st.caption(said, help=COLUMNS["q_classical"], width="content")
        if is_web_address(row["url"]):
            source = [library_titles(run).get(row["library"], "Source page"), accession(row["url"])]
            title = plain(" ".join(filter(None, source)))
            st.link_button(title, row["url"], type="tertiary", icon=":material/open_in_new:")
