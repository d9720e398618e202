"""A run's inputs, and all that is fixed before the first query."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arise_core.documents import Frozen
from arise_core.enrichment.sides import ListCheck, Side, check_list, classical_test, make_sides
from arise_core.errors import InputError
from arise_core.genesets.coexpression import library_correlations
from arise_core.genesets.family import Family
from arise_core.genesets.library import Library
from arise_core.genesets.priors import FamilyPriors, Priors
from arise_core.inputs.gene_list import GeneList
from arise_core.loop.chance import naming_rates
from arise_core.loop.graph import GraphPrior
from arise_core.oracles.protocol import OracleInfo
from arise_core.settings import Settings
from arise_core.version import __version__


class LibraryInfo(Frozen):
    key: str
    title: str
    version: str
    # Sets in the library, before those outside the size limits were left out.
    sets: int
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Study:
    """`settings.extend_sets` and `settings.batch_size` are settled here, and never None."""

    genes: GeneList
    library: LibraryInfo
    family: Family
    priors: FamilyPriors
    settings: Settings
    oracle: OracleInfo
    # The fields of a `Simulation` or a `ModelConfig`, from which the oracle can be built again. No key.
    oracle_settings: dict[str, Any]
    sides: tuple[Side, ...]
    list_check: ListCheck
    classical_p: NDArray[np.float64]
    base_rates: NDArray[np.float64]
    # How much each pathway's genes move together in published signatures.
    correlations: NDArray[np.float64]
    versions: dict[str, str]

    @property
    def offline(self) -> bool:
        return self.oracle.name == "offline"

    @property
    def query_size(self) -> int:
        return min(self.settings.query_size, len(self.sides[-1].genes))

    @property
    def check_correlations(self) -> NDArray[np.float64]:
        """The correlations that check 3 allows for. All 0 in an ordinary run."""
        return self.correlations * _coexpression_in_check(self.genes, self.settings)

    @cached_property
    def library_evidence(self) -> NDArray[np.float64]:
        """Check 3's p-values with those of the sets too small to test, which show where to look further."""
        return check_list(self.sides, self.family.matrix, self.check_correlations).p

    @cached_property
    def side_index(self) -> dict[str, int]:
        return {side.name: number for number, side in enumerate(self.sides)}

    @cached_property
    def graph_prior(self) -> GraphPrior:
        return GraphPrior(self.family.matrix, self.priors.matrix)


def cut_family(genes: GeneList, library: Library, settings: Settings) -> Family:
    """An oracle that can extend sets may yet bring a small set or a bare name up to size."""
    smallest = 0 if settings.extend_sets else settings.min_set_size
    family = Family.cut(library, genes.background, smallest=smallest, largest=settings.max_set_size)
    if not len(family):
        raise InputError(
            f"No set of {library.title} has between {settings.min_set_size} and {settings.max_set_size} "
            f"genes among the {len(genes.table):,} background genes. Check that the library is for this "
            "species and uses gene ids, or use a larger background."
        )
    return family


def make_study(
    genes: GeneList,
    library: Library,
    family: Family,
    priors: Priors,
    settings: Settings,
    oracle: OracleInfo,
    oracle_settings: dict[str, Any],
) -> Study:
    sides = make_sides(genes)
    if not sides:
        raise InputError("The list has no genes. Loosen the thresholds, or take the top genes with --top.")
    family_priors = FamilyPriors.cut(priors, family)
    too_small = family.sizes < settings.min_set_size
    learned = library_correlations(library)
    correlations = np.array([learned[pathway] for pathway in family.ids])
    p, side = check_list(sides, family.matrix, correlations * _coexpression_in_check(genes, settings))
    if settings.null == "posterior":
        base_rates = family_priors.base_rates
    else:
        query_size = min(settings.query_size, len(sides[-1].genes))
        rates = naming_rates(family.sizes, len(family.genes), query_size, offline=oracle.name == "offline")
        base_rates = np.where(too_small, min(1 / len(family), 0.01), rates)
    return Study(
        genes=genes,
        library=LibraryInfo(
            key=library.key,
            title=library.title,
            version=library.version,
            sets=len(library.sets),
            notes=library.notes,
        ),
        family=family,
        priors=family_priors,
        settings=settings,
        oracle=oracle,
        oracle_settings=oracle_settings,
        sides=sides,
        list_check=ListCheck(np.where(too_small, 1.0, p), side),
        classical_p=np.where(too_small, np.nan, classical_test(sides[-1], family.matrix)),
        base_rates=base_rates,
        correlations=correlations,
        versions=_versions(),
    )


def _coexpression_in_check(genes: GeneList, settings: Settings) -> float:
    """The top genes of an experiment with no effect are mostly co-expressed noise."""
    failed_their_test = genes.exploratory and genes.table[["p", "padj"]].notna().to_numpy().any()
    return settings.coexpression_in_check if failed_their_test else 0.0


@cache
def _versions() -> dict[str, str]:
    return {"arise": __version__} | {name: metadata.version(name) for name in ("numpy", "scipy", "pandas")}
