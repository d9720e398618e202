"""The evidence so far: a sum over the recorded rounds, which never needs the oracle."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import bdtrc

from arise_core.genesets.family import positions, stack_rows
from arise_core.loop.chance import LOWEST_RATE
from arise_core.loop.record import Change, Hit, ReversePass, Round, Status
from arise_core.loop.study import Study
from arise_core.stats import poisson_binomial
from arise_core.stats.interval import clopper_pearson
from arise_core.stats.list_check import benjamini_hochberg

_HABIT_LEVEL = 0.01


class Tally:
    """Pathways go by their position in the family."""

    def __init__(self, study: Study, rounds: Iterable[Round] = ()) -> None:
        self.study = study
        pathways = len(study.family)
        self.rounds = 0
        self.kinds: Counter[str] = Counter()
        # The round number of each trial.
        self.trials: list[int] = []
        self.plays = np.zeros(pathways, dtype=int)
        self.failed_plays = np.zeros(pathways, dtype=int)
        self.times_named = np.zeros(pathways, dtype=int)
        self.hits: defaultdict[int, list[tuple[int, Hit]]] = defaultdict(list)
        # Checks 1 and 2 rest at the trial count at which they were passed.
        self.confirmed_after: dict[int, int] = {}
        self.reverse: dict[int, NDArray[np.intp]] = {}
        self.failed_reverse: Counter[int] = Counter()
        self.members = list(study.family.members)
        self.sizes = study.family.sizes.copy()
        self.extensions = 0
        self.side = study.list_check.side.copy()
        self.p_extended = np.ones(pathways)
        self.decoy_names = np.zeros(pathways, dtype=int)
        self.expected_rates = study.base_rates.copy()
        self._chances = np.zeros((16, pathways), dtype=np.float32)
        self._sets: csr_array | None = study.family.matrix
        self.status = self.list_statuses()
        self.covered_by: dict[int, int] = {}
        for played in rounds:
            self.add(played)

    def add(self, played: Round) -> None:
        self.add_evidence(played)
        self.confirm(played.confirmed, played.doubted)
        self.change(played.changes)

    def add_evidence(self, played: Round) -> None:
        index = self.study.family.index
        self.rounds += 1
        if played.arm is not None:
            (self.failed_plays if played.failed else self.plays)[index[played.arm]] += 1
        if not played.failed:
            self.kinds[played.kind] += 1
        if played.is_trial:
            self._add_trial(played)
        elif not played.failed:
            self.decoy_names[[index[named.pathway] for named in played.answer.named]] += 1
        for reverse in played.reverse:
            self._add_reverse(index[reverse.pathway], reverse)

    def confirm(self, confirmed: Iterable[str], doubted: Iterable[str]) -> None:
        index = self.study.family.index
        self.confirmed_after.update((index[pathway], len(self.trials)) for pathway in confirmed)
        for pathway in doubted:
            self.confirmed_after.pop(index[pathway], None)

    def change(self, changes: Iterable[Change]) -> None:
        index = self.study.family.index
        for change in changes:
            self.status[index[change.pathway]] = change.status
            self.covered_by.pop(index[change.pathway], None)
            if change.covered_by is not None:
                self.covered_by[index[change.pathway]] = index[change.covered_by]

    @property
    def sets(self) -> csr_array:
        """The library's genes, and the oracle's where it extended a set."""
        if self._sets is None:
            self._sets = stack_rows(self.members, len(self.study.family.genes))
        return self._sets

    @cached_property
    def p_list(self) -> NDArray[np.float64]:
        library = self.study.list_check.p
        if not self.study.settings.extend_sets:
            return library
        return np.minimum(1.0, 2 * np.minimum(library, self.p_extended))

    @cached_property
    def q_list(self) -> NDArray[np.float64]:
        return benjamini_hochberg(self.p_list)

    @cached_property
    def by_strength(self) -> NDArray[np.intp]:
        return np.argsort(self.p_list, kind="stable")

    @property
    def passes_list_check(self) -> NDArray[np.bool_]:
        settings = self.study.settings
        return self.q_list <= settings.alpha if settings.list_check else np.ones(len(self.sizes), dtype=bool)

    def list_statuses(self) -> NDArray[np.str_]:
        """What check 3 alone decides."""
        failing = np.where(self.sizes < self.study.settings.min_set_size, "untested", "not_enriched")
        return np.where(self.passes_list_check, "open", failing)

    def having(self, status: Status) -> NDArray[np.intp]:
        """The pathways with this status, strongest first."""
        return self.by_strength[self.status[self.by_strength] == status]

    @property
    def base_rates(self) -> NDArray[np.float64]:
        """Real decoy queries raise a rate when they name a pathway too often for luck, so never for once."""
        expected, decoys, names = self.expected_rates, self.kinds["decoy"], self.decoy_names
        rates = expected.copy()
        repeated = np.flatnonzero(names > 1)
        habits = repeated[bdtrc(names[repeated] - 1, decoys, expected[repeated]) < _HABIT_LEVEL]
        rates[habits] = names[habits] / max(decoys, 1)
        return rates

    @property
    def chance_floor(self) -> NDArray[np.float64]:
        if self.study.settings.null == "posterior":
            return np.full(len(self.sizes), LOWEST_RATE)
        return self.base_rates

    def chances(self, pathway: int) -> NDArray[np.float64]:
        """The pathway's chance rate in each trial that counts for it."""
        return self._chances[: self.counted_trials(pathway), pathway].astype(float)

    def counted_trials(self, pathway: int) -> int:
        return self.confirmed_after.get(pathway, len(self.trials))

    def counted_hits(self, pathway: int) -> list[tuple[int, Hit]]:
        """Each with the number of its trial, from 1."""
        trials = self.counted_trials(pathway)
        return [(trial, hit) for trial, hit in self.hits.get(pathway, ()) if trial <= trials]

    def p_answers(self, pathway: int) -> float:
        return poisson_binomial.tail(self.chances(pathway), len(self.counted_hits(pathway)))

    def intervals(self, pathways: Iterable[int]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        counts = []
        for pathway in pathways:
            hits = self.counted_hits(pathway)
            fewest, most = (hits[-1][1].fewest, hits[-1][1].most) if hits else (0, 0)
            counts.append((fewest, most, self.counted_trials(pathway)))
        columns = np.array(counts, dtype=int).reshape(-1, 3).T
        return clopper_pearson(columns[0], columns[1], columns[2], level=1 - self.study.settings.alpha)

    def _add_trial(self, played: Round) -> None:
        if len(self.trials) == len(self._chances):
            self._chances = np.concatenate([self._chances, np.zeros_like(self._chances)])
        row = self._chances[len(self.trials)]
        row[:] = self.chance_floor
        raised = list(played.chances.pathways)
        row[raised] = np.maximum(row[raised], played.chances.rates)
        self.trials.append(played.number)
        for hit in played.hits:
            pathway = self.study.family.index[hit.pathway]
            self.times_named[pathway] += 1
            self.hits[pathway].append((len(self.trials), hit))

    def _add_reverse(self, pathway: int, reverse: ReversePass) -> None:
        if reverse.answer.failure is not None:
            self.failed_reverse[pathway] += 1
            return
        self.reverse[pathway] = positions(reverse.genes, self.study.family.gene_index)
        if (extension := reverse.extension) is None:
            return
        self.members[pathway] = np.union1d(self.members[pathway], self.reverse[pathway])
        self.sizes[pathway] = len(self.members[pathway])
        self.p_extended[pathway] = extension.p
        self.expected_rates[pathway] = extension.base_rate
        if extension.p < self.study.list_check.p[pathway]:
            self.side[pathway] = self.study.side_index[extension.side]
        self.extensions += 1
        self._sets = None
        for stale in ("p_list", "q_list", "by_strength"):
            self.__dict__.pop(stale, None)
