"""The verdict in a sentence, and the three checks with their numbers."""

from typing import NamedTuple

import streamlit as st

from arise_core.dashboard import session
from arise_core.dashboard.text import plain
from arise_core.oracles.language.config import is_web_address
from arise_core.plot.layout import shorten
from arise_core.plot.style import direction_label
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.stats.p_text import equals_p
from arise_core.text.findings import has_directions
from arise_core.text.guide import COLUMNS, ORACLE, promises
from arise_core.text.shares import percent

_VERDICTS = {
    "enriched": "{name} is enriched{way}.",
    "covered": "{name} is significant{way}, and covered by another call.",
    "unconfirmed": "{name}{way} was not confirmed.",
    "open": "{name}{way} is undecided.",
    "not_enriched": "{name} is not enriched.",
    "untested": "{name} could not be tested.",
}
_HOLDS = ":green-badge[:material/check: Holds]"
_FAILS = ":red-badge[:material/close: Does not hold]"


class Check(NamedTuple):
    title: str
    badge: str
    figure: str
    words: str
    help: str


def render(run: Run, explanation: Explanation) -> None:
    row = explanation.row
    way = direction_label(row["direction"], run.study.genes.conditions) if explanation.checks[2] else ""
    sentence = _VERDICTS[row["status"]].format(name=row["name"], way=way and f" ({way})")
    with st.container(gap="xsmall"):
        st.subheader(plain(sentence), anchor=False)
        st.markdown(plain(row["reason"]))
        _context(run, explanation)
    for column, check in zip(st.columns(3, border=True), checks(run, explanation), strict=True):
        with column.container(gap="xsmall"):
            st.markdown(f"**{check.title}**", help=check.help)
            st.markdown(f"{check.badge} &nbsp; {check.figure}")
            st.caption(check.words)


def _context(run: Run, explanation: Explanation) -> None:
    row, family = explanation.row, run.study.family
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption(
            f"Classical test: {equals_p('q', row['q_classical'])}. {row['versus_classical']}.",
            help=COLUMNS["q_classical"],
            width="content",
        )
        if cover := row["covered_by"]:
            name = plain(shorten(family.names[family.index[cover]], 60))
            if st.button(f"See {name}", type="tertiary", icon=":material/arrow_forward:"):
                session.go("explain", pathway=cover)
        if is_web_address(row["url"]):
            st.link_button("Source page", row["url"], type="tertiary", icon=":material/open_in_new:")


def checks(run: Run, explanation: Explanation) -> list[Check]:
    row, settings = explanation.row, run.study.settings
    named, clears, listed = explanation.checks
    expected = explanation.history["chance"].sum()
    counting = set(explanation.history["round"])
    drawn = sum(played.arm == row["pathway"] and played.number in counting for played in explanation.rounds)
    queries = "1 query" if row["trials"] == 1 else f"{row['trials']} queries"
    why_not = "It was not asked about, and no answer named it."
    if row["status"] == "covered":
        why_not = "A call already accounts for its genes, so no query was drawn for it."
    elif row["status"] == "open":
        why_not = "No usable query has been drawn for it."
    elif not listed and settings.list_check:
        why_not = "It fails check 3, so no query was drawn for it."
    consistency = "It is looked at every round, so it shows consistency and is not an error rate."
    answers = [
        Check(
            "1. Named more than chance",
            _HOLDS if named else _FAILS,
            equals_p("p", row["p_answers"]),
            f"Named in {row['times_named']} of {queries} ({drawn} drawn for it). A random list would give "
            f"{expected:.{2 if expected < 10 else 3}g}. It needs p&nbsp;<&nbsp;{settings.alpha:g}.",
            f"{ORACLE} This is a one-tailed Poisson-binomial test, against the same queries drawn from "
            f"random lists. Counting stops once checks 1 and 2 both hold. {consistency}",
        ),
        Check(
            "2. Clears its base rate",
            _HOLDS if clears else _FAILS,
            f"{percent(row['ci_low'])} to {percent(row['ci_high'])}",
            "The share of queries that name it, with doubtful answers counting less. It must lie above "
            f"{percent(row['base_rate'])}, the rate for random genes.",
            f"The interval bounds how often the pathway was named, and is not an effect size. {consistency}",
        ),
    ]
    if not row["plays"] and not row["times_named"]:
        answers = [
            check._replace(badge=":gray-badge[Not asked]", figure="", words=why_not) for check in answers
        ]
    elif row["status"] == "covered" or (row["status"] == "open" and not run.finished):
        pending = ":gray-badge[Not needed]" if row["status"] == "covered" else ":gray-badge[Not yet]"
        answers = [check._replace(badge=pending) if check.badge == _FAILS else check for check in answers]
    return [*answers, _list_check(run, explanation)]


def _list_check(run: Run, explanation: Explanation) -> Check:
    row, settings = explanation.row, run.study.settings
    one_way = row["direction"] in ("up", "down") and has_directions(run)
    count = row[f"n_{row['direction']}"] if one_way else row["overlap"]
    where = f"among your {row['direction']} genes" if one_way else "in your list"
    words = f"{count} of its {row['set_size']} genes {'is' if count == 1 else 'are'} {where}"
    words += f", {row['fold_enrichment']:.1f} times chance." if count else "."
    needed = f" It needs q&nbsp;≤&nbsp;{settings.alpha:g}."
    words += needed if settings.list_check else " This run does not require it."
    if row["oracle_genes"]:
        words += f" Without the genes that the oracle supplied, {equals_p('q', row['q_library'])}."
    return Check(
        "3. Enriched in your list",
        _HOLDS if explanation.checks[2] else _FAILS,
        f"**{equals_p('q', row['q_list'])}** ({equals_p('p', row['p_list'])})",
        words,
        "\n\n".join(promises(run)),
    )
