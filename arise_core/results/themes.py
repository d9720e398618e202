"""Each theme of a run: what was predicted for it, and what the unseen genes made of that."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arise_core.genesets.family import positions
from arise_core.loop.record import Status
from arise_core.loop.tally import Tally
from arise_core.oracles.proposals import ProposedTheme
from arise_core.results.coverage import in_calls

# One or two shared genes make no pathway close.
_FEWEST_SHARED = 3


class Closest(NamedTuple):
    """The library pathway whose measured genes are most like the theme's, by their Jaccard index."""

    pathway: str
    name: str
    shared: int
    status: Status


@dataclass(frozen=True)
class Theme:
    id: str
    name: str
    proposed: ProposedTheme
    status: Status
    # The name of the theme that accounts for it, if it is covered.
    covered_by: str
    side: str
    q: float
    # Its measured genes: those that were shown, and so are no evidence, and the others.
    shown: tuple[str, ...]
    unseen: tuple[str, ...]
    # The unseen ones on its side of the list, strongest first, and how many a random list would hold.
    found: tuple[str, ...]
    expected: float
    closest: Closest | None
    # Those found that are in none of the library's calls, and the list test without those calls' genes.
    added: tuple[str, ...]
    p_beyond_library: float

    @property
    def held(self) -> bool:
        return self.status == "enriched"


def themes_of(tally: Tally) -> list[Theme]:
    """Those that held first, then by p-value. Empty until the themes have joined the run."""
    study = tally.study
    calls = [call for call in tally.having("enriched").tolist() if study.part_of(call) == "library"]
    numbers = study.pathways("themes").tolist()
    numbers.sort(
        key=lambda n: (tally.status[n] != "enriched", tally.status[n] == "untested", tally.p_list[n])
    )
    explained = in_calls(tally, calls)
    return [_theme(tally, number, explained) for number in numbers]


def _theme(tally: Tally, number: int, explained: NDArray[np.bool_]) -> Theme:
    study, family, members, side = tally.study, tally.study.family, tally.members[number], tally.side[number]
    assert study.themes is not None
    shown = study.themes.shown_members[number - study.library_size]
    found = members[study.sides[side].gene_weights[members] > 0]
    p_beyond = np.nan
    if tally.significant[number]:
        left = study.test("themes").without(np.flatnonzero(explained))
        [p] = left.overlaps(side, tally.sets[[number]], study.allowed_correlations[number]).p_values()
        p_beyond = min(1.0, p * study.choices(number))
    return Theme(
        id=family.ids[number],
        name=family.names[number],
        proposed=study.themes.proposed[number - study.library_size],
        status=tally.status[number],
        covered_by=family.names[tally.covered_by[number]] if number in tally.covered_by else "",
        side=study.sides[side].name,
        q=float(tally.q_list[number]),
        shown=shown,
        unseen=family.symbols(members),
        found=family.symbols(found),
        expected=float(study.test("themes").chances(side)[members].sum()),
        closest=_closest(tally, np.concatenate([members, positions(shown, family.gene_index)])),
        added=family.symbols(found[~explained[found]]),
        p_beyond_library=float(p_beyond),
    )


def _closest(tally: Tally, genes: NDArray[np.intp]) -> Closest | None:
    family, library = tally.study.family, slice(tally.study.library_size)
    shared = (family.matrix @ np.bincount(genes, minlength=len(family.genes)))[library]
    likeness = (
        (shared >= _FEWEST_SHARED) * shared / np.maximum(family.sizes[library] + len(genes) - shared, 1)
    )
    if not likeness.any():
        return None
    best = int(likeness.argmax())
    return Closest(family.ids[best], family.names[best], int(shared[best]), tally.status[best])
