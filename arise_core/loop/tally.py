"""The evidence so far: a sum over the recorded rounds, which never needs the oracle."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import bdtrc

from arise_core.enrichment.list_test import ListTest
from arise_core.genesets.family import positions, stack_rows
from arise_core.loop.chance import LOWEST_RATE
from arise_core.loop.record import Change, Hit, Part, ReversePass, Round, Selected, Status
from arise_core.loop.study import Study
from arise_core.stats import poisson_binomial
from arise_core.stats.correction import benjamini_hochberg
from arise_core.stats.interval import clopper_pearson

_FAVOURITE_LEVEL = 0.01
_REVERSE_TRIES = 2
# Enough for a lookup to name a weak pathway as often as the two checks need.
LOOKUP_PLAYS = 40


class Tally:
    """How often the oracle has named each pathway, how often chance would have, and each one's status.

    Pathways go by their position in the family. A round counts for those of its own part only.
    """

    def __init__(self, study: Study, rounds: Iterable[Round] = ()) -> None:
        self.study = study
        pathways = len(study.family)
        self.rounds = 0
        self.rounds_in: Counter[Part] = Counter()
        self.answered: Counter[tuple[Part, str]] = Counter()
        # The round number of each trial, and each pathway's chance of being named in it.
        self.trials: dict[Part, list[int]] = {"library": [], "themes": []}
        self._chances: dict[Part, list[NDArray[np.float32]]] = {"library": [], "themes": []}
        self.plays, self.failed_plays, self.times_named, self.decoy_names = np.zeros((4, pathways), dtype=int)
        self.hits: defaultdict[int, list[tuple[int, Hit]]] = defaultdict(list)
        # The oracle's two checks rest at the trial count at which they were passed.
        self.confirmed_after: dict[int, int] = {}
        self.members, self.sizes = list(study.family.members), study.family.sizes.copy()
        # The genes that the oracle lists for a pathway. A theme's definition is such a list.
        self.reverse = {theme: self.members[theme] for theme in study.pathways("themes").tolist()}
        self.failed_reverse: Counter[int] = Counter()
        self.side = study.evidence.side.copy()
        self._p = np.where(self.sizes < study.settings.min_set_size, 1.0, study.evidence.p)
        self.expected_rates = study.base_rates.copy()
        self.status = self.list_statuses()
        self.covered_by: dict[int, int] = {}
        self.selection: dict[Part, tuple[Selected, ...]] = {}
        for played in rounds:
            self.add(played)

    def add(self, played: Round) -> None:
        self.add_evidence(played)
        self.confirm(played.confirmed, played.doubted)
        self.change(played.changes)
        if played.selection is not None:
            self.selection[played.part] = played.selection

    def add_evidence(self, played: Round) -> None:
        index = self.study.family.index
        self.rounds += 1
        self.rounds_in[played.part] += 1
        if played.arm is not None:
            (self.failed_plays if played.failed else self.plays)[index[played.arm]] += 1
        if not played.failed:
            self.answered[played.part, played.kind] += 1
        if played.is_trial:
            self._add_trial(played)
        elif not played.failed:
            self.decoy_names[[index[named.pathway] for named in played.answer.named]] += 1
        for reverse in played.reverse:
            self._add_reverse(index[reverse.pathway], reverse)

    def confirm(self, confirmed: Iterable[str], doubted: Iterable[str]) -> None:
        index = self.study.family.index
        for pathway in confirmed:
            self.confirmed_after[index[pathway]] = len(self.trials_of(index[pathway]))
        for pathway in doubted:
            self.confirmed_after.pop(index[pathway], None)

    def change(self, changes: Iterable[Change]) -> None:
        index = self.study.family.index
        for change in changes:
            self.status[index[change.pathway]] = change.status
            self.covered_by.pop(index[change.pathway], None)
            if change.covered_by is not None:
                self.covered_by[index[change.pathway]] = index[change.covered_by]

    @cached_property
    def sets(self) -> csr_array:
        """The library's genes, and the oracle's where it extended a set."""
        family = self.study.family
        return (
            stack_rows(self.members, len(family.genes))
            if (self.sizes > family.sizes).any()
            else family.matrix
        )

    @cached_property
    def p_list(self) -> NDArray[np.float64]:
        """Doubled where the better of two sets is taken: the library's, and the oracle's extension."""
        p = self._p.copy()
        if self.study.extends("library"):
            p[: self.study.library_size] *= 2
        return np.minimum(p, 1.0)

    @cached_property
    def q_list(self) -> NDArray[np.float64]:
        return np.concatenate(
            [benjamini_hochberg(p) for p in np.split(self.p_list, [self.study.library_size])]
        )

    @cached_property
    def by_strength(self) -> NDArray[np.intp]:
        return np.argsort(self.p_list, kind="stable")

    @property
    def levels(self) -> NDArray[np.float64]:
        """The q-value that each pathway needs."""
        return self._by_part(self.study.level("library"), self.study.level("themes"))

    @cached_property
    def significant(self) -> NDArray[np.bool_]:
        """Whether each pathway passes the list test. All do when it is switched off."""
        return (self.q_list <= self.levels) | (not self.study.settings.list_check)

    def list_statuses(self) -> NDArray[np.str_]:
        """What the list test alone decides."""
        failing = np.where(self.sizes < self.study.settings.min_set_size, "untested", "not_enriched")
        return np.where(self.significant, "open", failing)

    def having(self, status: Status) -> NDArray[np.intp]:
        """The pathways with this status, strongest first."""
        return self.by_strength[self.status[self.by_strength] == status]

    def calls_on(self, side: int, part: Part | None = None) -> list[int]:
        """The calls that take genes from this side: its own, or all of them when it is the pooled list."""
        study = self.study
        both_ways = {s.pathway for chosen in self.selection.values() for s in chosen if s.both_ways}
        return [
            call
            for call in self.having("enriched").tolist()
            if part in (None, study.part_of(call))
            and (
                side == self.side[call]
                or study.sides[side].name == "both"
                or study.family.ids[call] in both_ways
            )
        ]

    def without(self, pathways: Iterable[int], part: Part) -> ListTest:
        """The part's list test, with the genes of these pathways set aside."""
        genes = [np.zeros(0, dtype=np.intp), *(self.members[pathway] for pathway in pathways)]
        return self.study.test(part).without(np.concatenate(genes))

    @property
    def plays_left(self) -> NDArray[np.int64]:
        """How many more plays each pathway gets, if none of them is a hit."""
        settings = self.study.settings
        if self.study.offline and settings.list_check:
            return np.where(self.significant, LOOKUP_PLAYS, settings.patience) - self.plays
        limit = np.where(
            self.times_named <= 1, min(settings.patience, settings.max_plays), settings.max_plays
        )
        return limit * np.where(self.q_list < settings.patient_below, 2, 1) - self.plays

    def needs_reverse(self, pathway: int) -> bool:
        return pathway not in self.reverse and self.failed_reverse[pathway] < _REVERSE_TRIES

    @property
    def base_rates(self) -> NDArray[np.float64]:
        """Real decoy queries raise a rate when they name a pathway too often for luck, so never for once."""
        rates, names = self.expected_rates.copy(), self.decoy_names
        for pathway in np.flatnonzero(names > 1).tolist():
            decoys = self.answered[self.study.part_of(pathway), "decoy"]
            if bdtrc(names[pathway] - 1, decoys, rates[pathway]) < _FAVOURITE_LEVEL:
                rates[pathway] = names[pathway] / decoys
        return rates

    @property
    def chance_floor(self) -> NDArray[np.float64]:
        if self.study.settings.null == "posterior":
            return np.full(len(self.sizes), LOWEST_RATE)
        return self.base_rates

    def trials_of(self, pathway: int) -> list[int]:
        return self.trials[self.study.part_of(pathway)]

    def chances(self, pathway: int) -> NDArray[np.float64]:
        """The pathway's chance rate in each trial that counts for it."""
        rows = self._chances[self.study.part_of(pathway)][: self.counted_trials(pathway)]
        return np.array([row[pathway] for row in rows], dtype=float)

    def counted_trials(self, pathway: int) -> int:
        return self.confirmed_after.get(pathway, len(self.trials_of(pathway)))

    def counted_hits(self, pathway: int) -> list[tuple[int, Hit]]:
        """Each with the number of its trial, from 1."""
        trials = self.counted_trials(pathway)
        return [(trial, hit) for trial, hit in self.hits.get(pathway, ()) if trial <= trials]

    def p_answers(self, pathway: int) -> float:
        return poisson_binomial.tail(self.chances(pathway), len(self.counted_hits(pathway)))

    def hit_counts(self) -> NDArray[np.int64]:
        """Rows of the fewest true hits, the most, all hits, and the trials that count, by pathway."""
        counts = np.zeros((4, len(self.sizes)), dtype=np.int64)
        counts[3] = self._by_part(len(self.trials["library"]), len(self.trials["themes"]))
        for pathway in self.hits:
            if hits := self.counted_hits(pathway):
                counts[:, pathway] = (
                    hits[-1][1].fewest,
                    hits[-1][1].most,
                    len(hits),
                    self.counted_trials(pathway),
                )
        return counts

    def intervals(self, pathways: Iterable[int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        fewest, most, _, trials = self.hit_counts()[:, list(pathways)]
        return clopper_pearson(fewest, most, trials, level=1 - self.study.settings.alpha)

    def _by_part(self, library: float, themes: float) -> NDArray[np.float64]:
        return np.where(np.arange(len(self.sizes)) < self.study.library_size, library, themes)

    def _add_trial(self, played: Round) -> None:
        row, raised = self.chance_floor.astype(np.float32), list(played.chances.pathways)
        row[raised] = np.maximum(row[raised], played.chances.rates)
        self._chances[played.part].append(row)
        self.trials[played.part].append(played.number)
        for hit in played.hits:
            pathway = self.study.family.index[hit.pathway]
            self.times_named[pathway] += 1
            self.hits[pathway].append((len(self.trials[played.part]), hit))

    def _add_reverse(self, pathway: int, reverse: ReversePass) -> None:
        if reverse.answer.failure is not None:
            self.failed_reverse[pathway] += 1
            return
        self.reverse[pathway] = positions(reverse.genes, self.study.family.gene_index)
        if (extension := reverse.extension) is None:
            return
        self.members[pathway] = np.union1d(self.members[pathway], self.reverse[pathway])
        self.sizes[pathway] = len(self.members[pathway])
        self.expected_rates[pathway] = extension.base_rate
        if extension.p < self._p[pathway]:
            self._p[pathway], self.side[pathway] = extension.p, self.study.side_index[extension.side]
        for stale in ("sets", "p_list", "q_list", "by_strength", "significant"):
            self.__dict__.pop(stale, None)
