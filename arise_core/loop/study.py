"""A run's inputs, and all that is fixed before the first query."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import metadata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arise_core.documents import Frozen
from arise_core.enrichment.list_test import BestSides, ListTest, coexpression_allowance
from arise_core.enrichment.regulator_result import Regulators
from arise_core.enrichment.selection import Selection
from arise_core.enrichment.sides import Side
from arise_core.errors import InputError
from arise_core.genesets.cell_types import CELL_TYPES
from arise_core.genesets.choosing_priors import PriorsSource, choose_priors
from arise_core.genesets.coexpression import library_correlations
from arise_core.genesets.family import Family, positions, size_limit_note
from arise_core.genesets.library import Library, LibraryPart
from arise_core.genesets.priors import FamilyPriors
from arise_core.inputs.gene_list import GeneList
from arise_core.loop.chance import naming_rates
from arise_core.loop.graph import GraphPrior
from arise_core.loop.record import Part, Themes
from arise_core.loop.sampling import fitting_query_size
from arise_core.oracles.protocol import OracleInfo
from arise_core.settings import Settings
from arise_core.stats.correction import benjamini_hochberg
from arise_core.version import __version__

# Themes are a family of their own. Held to this share of alpha, they keep a run near alpha in all.
THEME_SHARE = 0.2


class LibraryInfo(Frozen):
    key: str
    title: str
    version: str
    # Sets in the library, before those outside the size limits were left out.
    sets: int
    notes: tuple[str, ...] = ()
    parts: tuple[LibraryPart, ...] = ()
    # Names the user's own sets that are outside those limits.
    left_out: str = ""


@dataclass(frozen=True, eq=False)
class Study:
    """Every array is by position in `family`: the library's pathways, then any themes that have joined.

    Its settings are settled: none is left to the oracle or the library.
    """

    genes: GeneList
    library: LibraryInfo
    family: Family
    priors: FamilyPriors
    settings: Settings
    oracle: OracleInfo
    # The fields of a `Simulation` or a `ModelConfig`, from which the oracle can be built again. No key.
    oracle_settings: dict[str, Any]
    list_test: ListTest
    # The list test of each set as the library has it, however small.
    evidence: BestSides
    q_library: NDArray[np.float64]
    classical_p: NDArray[np.float64]
    base_rates: NDArray[np.float64]
    # How much each pathway's genes move together in published signatures.
    correlations: NDArray[np.float64]
    versions: dict[str, str]
    themes: Themes | None = None
    regulators: Regulators | None = None

    @property
    def sides(self) -> tuple[Side, ...]:
        return self.list_test.sides

    @property
    def side_index(self) -> dict[str, int]:
        return self.list_test.side_index

    @property
    def offline(self) -> bool:
        return self.oracle.is_lookup

    @property
    def query_size(self) -> int:
        return min(self.settings.query_size, len(self.sides[-1].genes))

    @cached_property
    def allowed_correlations(self) -> NDArray[np.float64]:
        """The correlations that the list test allows for. All 0 in an ordinary run."""
        return self.correlations * coexpression_allowance(self.genes, self.settings.coexpression_in_check)

    @cached_property
    def graph_prior(self) -> GraphPrior:
        return GraphPrior(self.family.matrix, self.priors.matrix)

    @cached_property
    def first_selections(self) -> dict[Part, Selection]:
        """Each part's selection before the oracle has changed anything, kept by whoever first makes it."""
        return {}

    @property
    def parts(self) -> tuple[Part, ...]:
        return ("library", "themes") if self.themes and self.themes.joined else ("library",)

    @property
    def library_size(self) -> int:
        return len(self.family) - (len(self.themes.ids) if self.themes else 0)

    def pathways(self, part: Part) -> NDArray[np.intp]:
        return np.arange(
            *((self.library_size,) if part == "library" else (self.library_size, len(self.family)))
        )

    def part_of(self, pathway: int) -> Part:
        return "library" if pathway < self.library_size else "themes"

    def level(self, part: Part) -> float:
        """The q-value that a pathway of this part needs."""
        return self.settings.alpha * (1.0 if part == "library" else THEME_SHARE)

    def extends(self, part: Part) -> bool:
        """Whether the oracle may add genes to this part's sets."""
        return bool(self.settings.extend_sets) and part == "library"

    def choices(self, pathway: int) -> int:
        """How many tests of this pathway the best is taken from. Its p-value is multiplied by that."""
        if self.themes and self.part_of(pathway) == "themes":
            return (
                1
                if self.themes.proposed[pathway - self.library_size].side in self.side_index
                else len(self.sides)
            )
        return len(self.sides) * (2 if self.extends("library") else 1)

    def test(self, part: Part) -> ListTest:
        """Themes are tested as if the genes that suggested them had never been measured."""
        if part == "library" or self.themes is None:
            return self.list_test
        shown = [gene for genes in self.themes.request.shown.values() for gene in genes]
        return self.list_test.without(positions(shown, self.family.gene_index))

    @cached_property
    def before_themes(self) -> "Study":
        """The study as it was before its themes joined."""
        if not self.themes or not self.themes.joined:
            return self
        kept = slice(self.library_size)
        return replace(
            self,
            family=_some_of(self.family, range(self.library_size)),
            priors=replace(self.priors, occurrences=self.priors.occurrences[kept]),
            evidence=BestSides(self.evidence.p[kept], self.evidence.side[kept]),
            q_library=self.q_library[kept],
            classical_p=self.classical_p[kept],
            base_rates=self.base_rates[kept],
            correlations=self.correlations[kept],
            themes=self.themes.model_copy(update={"after_round": None, "ids": (), "shown_members": ()}),
        )


def settle_settings(
    settings: Settings, oracle: OracleInfo, library: Library, has_hypotheses: bool
) -> Settings:
    """With those that were left to the oracle or the library filled in."""
    extend = oracle.extends_sets if settings.extend_sets is None else settings.extend_sets
    if has_hypotheses and not extend:
        raise InputError(
            f"The {oracle.name} oracle knows only the library's gene sets, so it cannot test a name with no "
            "genes. Choose a language model as the oracle, or give the genes in a GMT file."
        )
    one_identity = library.key == CELL_TYPES if settings.one_identity is None else settings.one_identity
    matched = not one_identity if settings.matched is None else settings.matched
    return settings.model_copy(
        update={
            "one_identity": one_identity,
            "matched": matched,
            "extend_sets": extend,
            "batch_size": settings.batch_size or oracle.batch_size,
        }
    )


def cut_family(
    genes: GeneList, library: Library, settings: Settings, oracle: OracleInfo
) -> tuple[Family, Settings]:
    """The sets to test, and the settings with a query size that fits them.

    An oracle that can extend sets may yet bring a small set or a bare name up to size.
    """
    smallest = 0 if settings.extend_sets else settings.min_set_size
    family = Family.cut(library, genes.background, smallest=smallest, largest=settings.max_set_size)
    if not family.sizes.all():
        # A set whose genes were not measured is no bare name: the oracle's genes for it would not be either.
        bare = {gene_set.id for gene_set in library.sets if not gene_set.genes}
        family = _some_of(
            family, [n for n, pathway in enumerate(family.ids) if family.sizes[n] or pathway in bare]
        )
    if library.sets and not len(family):
        raise InputError(
            f"No set of {library.title} has between {settings.min_set_size} and {settings.max_set_size} "
            f"genes among the {len(genes.table):,} background genes. Check that the library is for this "
            "species and uses gene ids, or use a larger background."
        )
    if not oracle.is_lookup and settings.null == "decoy":
        settings = settings.model_copy(update={"query_size": fitting_query_size(family, settings.query_size)})
    return family, settings


def make_study(
    genes: GeneList,
    library: Library,
    family: Family,
    test: ListTest,
    priors: PriorsSource,
    settings: Settings,
    oracle: OracleInfo,
    oracle_settings: dict[str, Any],
) -> Study:
    """Puts every set to the list test."""
    if not test.sides:
        raise InputError("The list has no genes. Loosen the thresholds, or take the top genes with --top.")
    learned = library_correlations(library)
    correlations = np.array([learned[pathway] for pathway in family.ids])
    allowed = correlations * coexpression_allowance(genes, settings.coexpression_in_check)
    # Sets too small to test stay out of the correction, so that `q_library` is the same with any oracle.
    testable = family.sizes >= settings.min_set_size
    evidence = BestSides(np.ones(len(family)), np.zeros(len(family), dtype=np.intp))
    for sets in map(np.flatnonzero, (testable, ~testable)):
        found = test.best_sides(family.matrix[sets], allowed[sets], settings.alpha, int(testable.sum()))
        evidence.p[sets], evidence.side[sets] = found
    q_library = np.ones(len(family))
    q_library[testable] = benjamini_hochberg(evidence.p[testable])

    family_priors = FamilyPriors.cut(choose_priors(priors, library, family), family)
    if settings.null == "posterior" and len(family):
        base_rates = family_priors.base_rates
    else:
        query_size = min(settings.query_size, len(test.sides[-1].genes))
        rates = naming_rates(family.sizes, len(family.genes), query_size, offline=oracle.is_lookup)
        base_rates = np.where(testable, rates, 1 / max(len(family), 100))
    smallest = 1 if settings.extend_sets else settings.min_set_size
    return Study(
        genes=genes,
        library=LibraryInfo(
            key=library.key,
            title=library.title,
            version=library.version,
            sets=len(library.sets),
            notes=library.notes,
            left_out=size_limit_note(library, family.genes, smallest=smallest, largest=settings.max_set_size),
            parts=library.parts if library.sets else (),
        ),
        family=family,
        priors=family_priors,
        settings=settings,
        oracle=oracle,
        oracle_settings=oracle_settings,
        list_test=test,
        evidence=evidence,
        q_library=q_library,
        classical_p=np.where(testable, test.classical(family.matrix), np.nan),
        base_rates=base_rates,
        correlations=correlations,
        versions=_versions(),
    )


def _some_of(family: Family, pathways: Sequence[int]) -> Family:
    columns = {name: getattr(family, name) for name in ("ids", "names", "urls", "members", "libraries")}
    return Family(
        family.genes, **{name: tuple(column[n] for n in pathways) for name, column in columns.items()}
    )


@cache
def _versions() -> dict[str, str]:
    return {"arise": __version__} | {name: metadata.version(name) for name in ("numpy", "scipy", "pandas")}
