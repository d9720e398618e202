"""How a run differs from a classical over-representation test, in words."""

import pandas as pd

from arise_core.inputs.options import counted
from arise_core.results.run import Run
from arise_core.text import findings


def compared(run: Run) -> pd.DataFrame:
    """The pathways that either method finds."""
    rows, alpha = findings.results(run), run.study.settings.alpha
    return rows[(rows["q_classical"] <= alpha) | (rows["q_list"] <= alpha) | (rows["status"] == "enriched")]


def classical_only(run: Run) -> pd.DataFrame:
    """Those that only the classical test finds significant, in the order in which it would list them."""
    rows, alpha = findings.results(run), run.study.settings.alpha
    only = (rows["q_classical"] <= alpha) & (rows["q_list"] > alpha) & (rows["status"] != "enriched")
    return rows[only].sort_values("p_classical", kind="stable")


def matched_on(run: Run) -> list[str]:
    """What the genes that a pathway is compared with have in common with its own."""
    study = run.study
    if not study.list_test.strata.any():
        return []
    kinds = {
        "change as often": study.genes.species != "other",
        "are as well expressed": "expression" in study.genes.table,
    }
    return [kind for kind, applies in kinds.items() if applies]


def why_common(run: Run) -> str:
    """Completes "Its genes ...", for a pathway that the matching took out."""
    said = {"change as often": "change in most experiments", "are as well expressed": "are well expressed"}
    return ", or ".join(said[kind] for kind in matched_on(run))


def classical_only_summary(run: Run) -> str:
    rows = classical_only(run)
    if rows.empty:
        return ""
    listed = counted(len(rows), "pathway")
    return f"A classical test lists {listed} that ARISE does not find significant.{_why_dropped(run, rows)}"


def _why_dropped(run: Run, rows: pd.DataFrame) -> str:
    text, causes = "", rows["cause"].value_counts()

    def some(cause: str) -> str:
        return (
            f"{causes[cause]:,} of them" if causes[cause] < len(rows) else "each" if len(rows) > 1 else "it"
        )

    if "common_genes" in causes:
        text += (
            f" In {some('common_genes')} the genes {why_common(run)}, and are not significant among "
            "genes of that kind."
        )
    if "coexpression" in causes:
        text += f" In {some('coexpression')} the genes tend to move together, which this run allows for."
    return text


def comparison_summary(run: Run) -> str:
    rows = findings.results(run)
    classical, called = rows["q_classical"] <= run.study.settings.alpha, rows["status"] == "enriched"
    added = counted(int((called & ~classical).sum()), "pathway")
    if not classical.any():
        return f"A classical test finds nothing. ARISE calls {added if called.any() else 'nothing either'}."
    folded = int((classical & (rows["status"] == "covered")).sum())
    uncalled = int((classical & ~called).sum()) - folded
    fates = [f"calls {(classical & called).sum():,} of them"]
    fates += [f"groups {folded:,} under a call"] * bool(folded)
    fates += [f"leaves {uncalled:,} uncalled"] * bool(uncalled)
    more = (
        f"It adds {added} that the classical test misses." if (called & ~classical).any() else "It adds none."
    )
    found = counted(int(classical.sum()), "pathway")
    text = f"A classical test lists {found}. ARISE {findings.listed(fates)}. {more}"
    if len(dropped := classical_only(run)):
        text += f" The list test rejects {len(dropped):,} of the uncalled.{_why_dropped(run, dropped)}"
    return text
