"""What the oracle says about random genes, beside what it says about the user's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from arise_core.loop.record import Round
from arise_core.loop.shortlist import OFFERED_WHOLE
from arise_core.loop.study import Study
from arise_core.stats.poisson_binomial import tail

_FEWEST_DECOYS = 4
_FEWEST_QUERIES = 8
_CLEARLY_BETTER = 0.15
_BEYOND_GUESSING = 0.01


@dataclass(frozen=True)
class Habits:
    subject: str
    decoys: int
    decoys_answered: int
    queries: int
    queries_answered: int
    # Pathway ids named for more than one decoy, with how often, most often first.
    favourites: dict[str, int]
    # It names the pathway that a query leans toward more often than a guess would.
    follows_the_genes: bool

    @property
    def summary(self) -> str:
        if not self.decoys:
            return ""
        return (
            f"{self.subject} named a pathway for {self.decoys_answered} of {self.decoys} random lists, "
            f"and for {self.queries_answered} of {self.queries} queries from your genes."
        )

    @property
    def no_better_than_decoys(self) -> bool:
        """Silence on both is no fault, as the list may hold nothing. Nor is always answering, if aptly."""
        if self.decoys < _FEWEST_DECOYS or self.queries < _FEWEST_QUERIES or self.decoys_answered < 2:
            return False
        lead = self.queries_answered / self.queries - self.decoys_answered / self.decoys
        return lead < _CLEARLY_BETTER and not self.follows_the_genes


def measure_habits(study: Study, rounds: Sequence[Round]) -> Habits:
    # Themes are offered a few at a time, which says little about the oracle.
    rounds = [played for played in rounds if played.part == "library"]
    decoys = [played.answer.named for played in rounds if played.kind == "decoy" and not played.failed]
    queries = [played.answer.named for played in rounds if played.is_trial]
    named = Counter(found.pathway for answer in decoys for found in answer)
    return Habits(
        subject="This model" if study.oracle.is_language_model else "The simulated oracle",
        decoys=len(decoys),
        decoys_answered=sum(map(bool, decoys)),
        queries=len(queries),
        queries_answered=sum(map(bool, queries)),
        favourites={pathway: times for pathway, times in named.most_common() if times > 1},
        follows_the_genes=_follows_the_genes(study, rounds, set(named)),
    )


def _follows_the_genes(study: Study, rounds: Sequence[Round], named_for_decoys: set[str]) -> bool:
    aimed = [
        played for played in rounds if played.is_trial and played.arm and played.arm not in named_for_decoys
    ]
    offered = study.library_size
    if offered > OFFERED_WHOLE:
        offered = min(offered, study.settings.shortlist_size)
    guessing = [min(len(played.answer.named) / offered, 1.0) for played in aimed]
    on_target = sum(any(found.pathway == played.arm for found in played.answer.named) for played in aimed)
    is_clear = on_target > sum(guessing) + _CLEARLY_BETTER * len(aimed)
    return is_clear and tail(guessing, on_target) < _BEYOND_GUESSING
