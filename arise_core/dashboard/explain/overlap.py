"""The pathways that share a pathway's genes, and whether it survives losing its strongest."""

import pandas as pd
import streamlit as st

from arise_core.dashboard.results.parts import figure, pathway_table, status_cells
from arise_core.dashboard.text import is_dark, plain
from arise_core.inputs.options import counted
from arise_core.plot import evidence
from arise_core.plot.pathway_genes import has_ranking
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run


def render(run: Run, explanation: Explanation) -> None:
    left, right = st.columns([7, 4], gap="large")
    with left:
        _sharing(run, explanation)
    with right:
        if explanation.checks[2] and len(explanation.without_strongest):
            drawn = evidence.robustness(run, explanation, is_dark())
            figure(run, drawn, "robustness", "Without its strongest genes", explanation.row["pathway"])
        else:
            st.markdown("**Without its strongest genes**")
        st.markdown(plain(survival(run, explanation)))


def survival(run: Run, explanation: Explanation) -> str:
    steps = explanation.without_strongest
    if not explanation.checks[2] or steps.empty:
        return "It is not significant with all its genes, so there is nothing to lose."
    kind = "strongest" if has_ranking(run) else "first listed"
    if steps["holds"].all():
        return f"It stays significant without its {counted(len(steps), f'{kind} gene')}."
    lost = steps[~steps["holds"]].iloc[0]
    if lost["removed"] == 1:
        return f"It hangs on one gene: without {lost['gene']} it is no longer significant."
    return (
        f"It survives losing its {counted(lost['removed'] - 1, f'{kind} gene')}, and is no longer "
        f"significant once {lost['gene']} goes too."
    )


def _sharing(run: Run, explanation: Explanation) -> None:
    sharing = explanation.sharing
    st.markdown(
        "**Pathways that share its genes**",
        help="Only its genes that are in your list count. Pathways that share most of them tell one story.",
    )
    if sharing.empty:
        st.caption("No other tested pathway shares a gene of your list with it.")
        return
    cells = pd.DataFrame(
        {
            "Pathway": sharing["name"],
            "Status": status_cells(sharing["status"]),
            "Shared": sharing["shared"],
            "Share": 100 * sharing["share"],
        }
    )
    columns = {
        "Pathway": st.column_config.TextColumn(width=300),
        "Shared": st.column_config.NumberColumn(help="How many of its list genes they hold.", width=65),
        "Share": st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100, width=110),
    }
    pathway_table(run, cells, sharing["pathway"].tolist(), columns, "sharing")
