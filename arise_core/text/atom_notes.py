"""The four confirmation atoms of one answer, each with what it means and what it was computed from."""

from typing import NamedTuple

from arise_core.loop.record import Hit, Round
from arise_core.loop.study import Study


class AtomNote(NamedTuple):
    title: str
    # None where the atom does not apply.
    score: float | None
    help: str


def atom_notes(study: Study, played: Round, hit: Hit) -> list[AtomNote]:
    atoms = hit.atoms
    copies = [copy.answer for copy in played.counterfactuals if copy.answer.failure is None]
    again = sum(any(named.pathway == hit.pathway for named in answer.named) for answer in copies)
    unasked = "It is asked only while a named pathway is undecided."
    if played.counterfactuals:
        unasked = "No such query got a usable answer."
    scaling = ", scaled by what a perfect answer would get" if study.settings.scale_atoms else ""

    def overlap(raw: float | None, missing: str) -> str:
        return missing if raw is None else f"Raw overlap (Jaccard) {raw:.3f}{scaling}."

    notes = (
        (
            "Stable",
            atoms.counterfactual,
            "Counterfactual atom: is it named again when some of the genes are swapped?",
            f"Named in {again} of {len(copies)} such queries." if copies else unasked,
        ),
        (
            "Coherent",
            atoms.cohesion,
            "Cohesion atom: does it lie close to the answer's other pathways in the graph?",
            "It needs at least two pathways." if len(played.hits) < 2 else "",
        ),
        (
            "Recalled",
            atoms.round_trip,
            "Round-trip atom: asked for this pathway’s genes, does the oracle list those that were sent?",
            overlap(atoms.raw_round_trip, "The oracle has listed no genes for it."),
        ),
        (
            "Grounded",
            atoms.grounding,
            "Grounding atom: do the oracle’s genes for this pathway match the library’s?",
            overlap(atoms.raw_grounding, "It needs genes from both."),
        ),
    )
    return [
        AtomNote(title, score, f"{meaning} {detail}".strip() if weight else f"{meaning} Switched off here.")
        for (title, score, meaning, detail), weight in zip(notes, study.settings.atom_weights, strict=True)
    ]
