"""Each query that bore on a pathway: what was asked, what came back, and how it was checked."""

import streamlit as st

from arise_core.dashboard.text import plain
from arise_core.inputs.options import counted
from arise_core.loop.record import Hit, ReversePass, Round
from arise_core.oracles.protocol import MAX_NAMED, Answer, ReverseAnswer
from arise_core.results.explanation import Explanation
from arise_core.results.run import Run
from arise_core.text.atom_notes import AtomNote, atom_notes
from arise_core.text.guide import ORACLE
from arise_core.text.labels import shorten

_PER_PAGE = 10


def render(run: Run, explanation: Explanation) -> None:
    rounds, pathway = explanation.rounds, explanation.row["pathway"]
    if not rounds:
        st.info("No query was drawn for this pathway, and no answer named it.")
        return
    note = f"{counted(len(rounds), 'round')} bore on this pathway."
    if run.study.oracle.name in ("offline", "simulated"):
        note += (
            f" The {run.study.oracle.name} oracle is not a language model and gets no prompt, so each "
            "round shows the question that was put to it."
        )
    st.markdown(note, help=ORACLE)
    page = 1
    if len(rounds) > _PER_PAGE:
        page = st.pagination(-(-len(rounds) // _PER_PAGE), key=f"queries.{pathway}")
    counting = set(explanation.history["round"])
    for place, played in enumerate(rounds[(page - 1) * _PER_PAGE : page * _PER_PAGE]):
        with st.expander(_title(run, played, pathway, played.number in counting), expanded=place == 0):
            _round(run, played, pathway)


def _name(run: Run, pathway: str) -> str:
    family = run.study.family
    return plain(shorten(family.names[family.index[pathway]], 90))


def _names(answer: Answer, pathway: str) -> bool:
    return any(found.pathway == pathway for found in answer.named)


def _title(run: Run, played: Round, pathway: str, counts: bool) -> str:
    drawn = "random genes, to learn the oracle's habits" if played.kind == "decoy" else "your list as it is"
    if played.arm is not None:
        drawn = f"drawn for {'this pathway' if played.arm == pathway else _name(run, played.arm)}"
    outcome = ":green-badge[Named]" if _names(played.answer, pathway) else ":gray-badge[Not named]"
    if played.failed:
        outcome = ":orange-badge[No usable answer]"
    late = " · after counting stopped" if played.is_trial and not counts else ""
    return f"**Round {played.number}** &nbsp; {outcome} &nbsp; {drawn}{late}"


def _round(run: Run, played: Round, pathway: str) -> None:
    asked, answered = st.columns(2, gap="large")
    with asked:
        question = (
            f"Which pathways, at most {MAX_NAMED}, do these genes point to?\n\n{', '.join(played.genes)}"
        )
        _question(played.answer, question)
    with answered:
        st.markdown("**Answer**")
        st.markdown(_answer(run, played.answer, pathway))
        _reply(played.answer)
    for hit in played.hits:
        if hit.pathway == pathway:
            _atoms(hit, atom_notes(run.study, played, hit))
    for copy in played.counterfactuals if _names(played.answer, pathway) else ():
        swapped = [gene for gene in copy.genes if gene not in played.genes]
        outcome = "still named" if _names(copy.answer, pathway) else "no longer named"
        if copy.answer.failure is not None:
            outcome = "no usable answer"
        title = f"Asked again with {counted(len(swapped), 'gene')} swapped: {outcome}"
        with st.expander(title, type="compact"):
            _question(copy.answer, f"The same question, for these genes:\n\n{', '.join(copy.genes)}")
            st.markdown(_answer(run, copy.answer, pathway))
            _reply(copy.answer)
    for reverse in played.reverse:
        if reverse.pathway == pathway:
            _reverse(run, reverse)


def _question(answer: Answer | ReverseAnswer, question: str) -> None:
    st.markdown("**Prompt**" if answer.prompt else "**Question** (there is no prompt to show)")
    _verbatim(answer.prompt or question)


def _reply(answer: Answer | ReverseAnswer) -> None:
    if answer.reply:
        st.caption("The reply as it came")
        _verbatim(answer.reply)


def _verbatim(text: str) -> None:
    st.code(text, language=None, wrap_lines=True, height=220 if len(text) > 600 else "content")


def _answer(run: Run, answer: Answer, pathway: str) -> str:
    if answer.failure is not None:
        return f"No usable answer: {plain(answer.failure)} It counts in no test."
    lines = []
    for found in answer.named:
        name = f"**{_name(run, found.pathway)}**" if found.pathway == pathway else _name(run, found.pathway)
        lines.append(f"- {name}: {plain(', '.join(found.genes)) or 'no genes cited'}")
    text = "\n".join(lines) or "No pathway."
    if dropped := sum(answer.dropped.model_dump().values()):
        text += f"\n\nLeft out as unknown or repeated: {counted(dropped, 'part')} of the reply."
    return text


def _atoms(hit: Hit, notes: list[AtomNote]) -> None:
    with st.container(horizontal=True, gap="large"):
        st.metric(
            "Confidence",
            f"{hit.confidence:.2f}",
            help="How far this answer is trusted, from 0 to 1: the weighted mean of the four confirmation "
            "atoms beside it. One that does not apply (–) is left out.",
            width="content",
        )
        for note in notes:
            score = "–" if note.score is None else f"{note.score:.2f}"
            st.metric(note.title, score, help=note.help, width="content")


def _reverse(run: Run, reverse: ReversePass) -> None:
    answer, family = reverse.answer, run.study.family
    outcome = f"{len(answer.genes)} listed, {len(reverse.genes)} in your background"
    if answer.failure is not None:
        outcome = f"no usable answer. {plain(answer.failure)}"
    with st.expander(f"Asked for the pathway's genes, without your list: {outcome}", type="compact"):
        _question(answer, f"Which genes belong to {family.names[family.index[reverse.pathway]]}?")
        if answer.genes:
            st.markdown("**Answer**")
            _verbatim(", ".join(answer.genes))
        _reply(answer)
