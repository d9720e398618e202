"""How much of the list the calls explain, and which genes are left."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arise_core.genes.names import gene_names
from arise_core.genesets.family import positions
from arise_core.loop.record import Round
from arise_core.loop.tally import Tally

STRONGEST = 100


class Share(NamedTuple):
    genes: int
    of: int

    @property
    def share(self) -> float:
        return self.genes / self.of if self.of else 0.0


class Explained(NamedTuple):
    """The list's genes that are in a call."""

    genes: int
    of: int
    # The same for its 100 strongest genes. None when the list is no longer than that, or has no order.
    strongest: Share | None

    @property
    def share(self) -> float:
        return self.genes / self.of


def in_calls(tally: Tally, calls: Iterable[int]) -> NDArray[np.bool_]:
    """A theme explains the shown genes that it holds too, though they are no evidence for it."""
    study = tally.study
    held = np.zeros(len(study.family.genes), dtype=bool)
    for call in calls:
        held[tally.members[call]] = True
        if study.themes and study.part_of(call) == "themes":
            held[
                positions(study.themes.shown_members[call - study.library_size], study.family.gene_index)
            ] = True
    return held


def explained(tally: Tally) -> Explained:
    whole = tally.study.sides[-1]
    held = in_calls(tally, tally.having("enriched"))[whole.genes]
    has_strongest = len(held) > STRONGEST and whole.weights.max() > 1
    strongest = Share(int(held[:STRONGEST].sum()), STRONGEST) if has_strongest else None
    return Explained(int(held.sum()), len(held), strongest)


def explained_by_round(tally: Tally, rounds: Sequence[Round]) -> list[float]:
    index, listed = tally.study.family.index, tally.study.sides[-1].genes
    calls: set[int] = set()
    shares = [0.0]
    for played in rounds:
        before = calls.copy()
        for change in played.changes:
            (calls.add if change.status == "enriched" else calls.discard)(index[change.pathway])
        shares.append(shares[-1] if calls == before else float(in_calls(tally, calls)[listed].mean()))
    return shares[1:]


def unexplained(tally: Tally) -> pd.DataFrame:
    genes = tally.study.genes
    left = genes.table[
        genes.table["chosen"].to_numpy(dtype=bool) & ~in_calls(tally, tally.having("enriched"))
    ]
    names = [""] * len(left) if genes.species == "other" else gene_names(left["gene"])
    columns = ["gene", "name", "id", "direction", "rank", "log2fc", "statistic", "p", "padj"]
    return left.assign(name=pd.Series(names, index=left.index, dtype=str))[columns].reset_index(drop=True)
