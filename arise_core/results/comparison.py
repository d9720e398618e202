"""A comparison: several contrasts of one study, each with an ordinary run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from arise_core.enrichment.aligned import AlignedList, align
from arise_core.enrichment.regulator_result import Regulators
from arise_core.errors import InputError
from arise_core.genesets.cell_types import CELL_TYPES
from arise_core.genesets.priors import Priors
from arise_core.genesets.sets import Library
from arise_core.inputs.gene_list import GeneList
from arise_core.inputs.options import counted, listed
from arise_core.notebook import summary_html
from arise_core.oracles.protocol import OracleInfo, Usage
from arise_core.results.cell_names import cell_names
from arise_core.results.comparison_grid import Grid, make_grid
from arise_core.results.list_overlap import gene_memberships, pair_overlaps
from arise_core.results.run import Run
from arise_core.settings import Settings

# Contrasts times pathways. Twenty contrasts on the four pathway libraries take about half a gigabyte.
_MOST_ROWS_HELD = 200_000
_LARGE_CACHES = ("tally", "_table", "graph", "graph_prior", "matrix", "index", "gene_index")


class Overview(NamedTuple):
    """Of one run: the names of its calls, in order, and its warnings."""

    calls: list[str]
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class Recipe:
    """How each contrast's run is started. It is saved, so that the rest can be run after a restart."""

    library: Library
    priors: Priors | str | None
    oracle: OracleInfo
    # The fields of a `Simulation` or a `ModelConfig`. No key.
    oracle_settings: dict[str, Any]
    # The other keywords of `start`.
    options: dict[str, Any]

    @property
    def settings(self) -> dict[str, Any]:
        """Those of `options` that are fields of `Settings`."""
        return {name: value for name, value in self.options.items() if name in Settings.model_fields}


@dataclass(frozen=True, eq=False)
class Contrast:
    name: str
    # None when the file's part could not be read.
    genes: GeneList | None
    run: Run | None = None
    # Why it gets no run, such as too few genes.
    problem: str = ""

    @property
    def waiting(self) -> bool:
        """Whether its run is yet to start."""
        return not self.run and not self.problem

    @property
    def settled(self) -> bool:
        return bool(self.problem) or (self.run is not None and self.run.finished)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The runs of several contrasts, and what they show side by side. Each table is a fresh copy."""

    source: str
    recipe: Recipe
    contrasts: tuple[Contrast, ...]

    def __repr__(self) -> str:
        state = "finished" if self.finished else "unfinished"
        return f"<Comparison of {self.source!r}: {len(self.runs)} of {len(self.contrasts)} run, {state}>"

    def _repr_html_(self) -> str:
        if self.names_cell_types:
            table = self.cell_types[["cluster", "cell_type", "q", "markers", "runner_up"]]
        else:
            rows = [(n, len(run.study.genes.genes), self.overview[n].calls) for n, run in self.runs.items()]
            table = pd.DataFrame(rows, columns=["contrast", "genes", "calls"])
        size = counted(len(self.contrasts), "contrast") + ", unfinished" * (not self.finished)
        lines = [f"{self.recipe.library.title}. Oracle: {self.recipe.oracle.label}."]
        return summary_html(f"{self.source}: {size}", lines, table, self.warnings)

    @cached_property
    def runs(self) -> dict[str, Run]:
        return {contrast.name: contrast.run for contrast in self.contrasts if contrast.run}

    def each_run(self) -> Iterator[tuple[str, Run]]:
        """As `runs.items()`, for work on every run in turn. A large comparison keeps none of it in memory."""
        for name, run in self.runs.items():
            yield name, run
            self.release(run)

    def release(self, run: Run) -> None:
        """If this is a large comparison, have the run forget the large things that it can work out again."""
        if len(self.contrasts) * len(run.study.family) > _MOST_ROWS_HELD:
            for holder in (run, run.study, run.study.family):
                for cached in _LARGE_CACHES:
                    vars(holder).pop(cached, None)

    @cached_property
    def overview(self) -> dict[str, Overview]:
        return {
            name: Overview([run.study.family.names[n] for n in _calls(run)], run.warnings)
            for name, run in self.each_run()
        }

    @property
    def left_out(self) -> dict[str, str]:
        """Why each contrast without a run has none."""
        return {contrast.name: contrast.problem for contrast in self.contrasts if contrast.problem}

    @property
    def warnings(self) -> list[str]:
        """What must be said wherever the comparison appears. One that several runs share is said once."""
        about: dict[str, list[str]] = {}
        for name, problem in self.left_out.items():
            about.setdefault(f"Not analysed. {problem}", []).append(name)
        for name, overview in self.overview.items():
            for warning in overview.warnings:
                about.setdefault(warning, []).append(name)
        found = [f"{listed(names, 8)}: {text}" for text, names in about.items()]
        if waiting := [contrast.name for contrast in self.contrasts if not contrast.settled]:
            found.insert(0, f"This comparison is unfinished: {listed(waiting, 8)} still to be analysed.")
        return found

    @property
    def unsettled(self) -> list[int]:
        """The positions of the contrasts whose runs are yet to start or to finish."""
        return [number for number, contrast in enumerate(self.contrasts) if not contrast.settled]

    @property
    def finished(self) -> bool:
        return not self.unsettled

    @property
    def usage(self) -> Usage:
        return sum((run.usage for run in self.runs.values()), Usage())

    @property
    def alpha(self) -> float:
        """The false discovery rate of the runs, and of the test of difference."""
        return self.recipe.options.get("alpha", Settings().alpha)

    @property
    def names_cell_types(self) -> bool:
        return any(part.key == CELL_TYPES for part in self.recipe.library.parts)

    @property
    def regulators(self) -> dict[str, Regulators]:
        """Those of the contrasts that were given a network."""
        return {name: run.study.regulators for name, run in self.runs.items() if run.study.regulators}

    @property
    def results(self) -> pd.DataFrame:
        """The runs' results, stacked, with a `contrast` column."""
        tables = {name: run.results for name, run in self.each_run()}
        if not tables:
            return pd.DataFrame({"contrast": []})
        return pd.concat(tables, names=["contrast", None]).reset_index("contrast").reset_index(drop=True)

    @property
    def pathways(self) -> pd.DataFrame:
        """One row for each call of any contrast, with its `verdict`, such as "shared" or "specific"."""
        return self._grid.pathways.copy()

    @property
    def cells(self) -> pd.DataFrame:
        """The evidence for each of `pathways` in each contrast, called there or not."""
        return self._grid.cells.copy()

    @property
    def overlaps(self) -> pd.DataFrame:
        """For each pair of contrasts: the genes that their lists share, and their agreement in sign."""
        return pair_overlaps(self._aligned[1])

    @property
    def genes(self) -> pd.DataFrame:
        """Every listed gene by every contrast: "up", "down", "listed" (with no direction) or ""."""
        return gene_memberships(*self._aligned)

    @property
    def cell_types(self) -> pd.DataFrame:
        """For each cluster: its name or "unclear", the runner-up, and the markers behind both."""
        return self._cell_types.copy()

    def only(self, names: Iterable[str]) -> "Comparison":
        """These contrasts alone, in this order. Shared and specific are then judged among them."""
        wanted = map(self._named, [names] if isinstance(names, str) else names)
        return replace(self, contrasts=tuple(dict.fromkeys(wanted)))

    def renamed(self, names: Mapping[str, str]) -> "Comparison":
        """With new names for some of the contrasts, given as {old: new}."""
        new = {self._named(old): name for old, name in names.items()}
        tidy = tidy_names(new.get(contrast, contrast.name) for contrast in self.contrasts)
        contrasts = (replace(each, name=name) for each, name in zip(self.contrasts, tidy, strict=True))
        return replace(self, contrasts=tuple(contrasts))

    def with_oracle(self, settings: dict[str, Any]) -> "Comparison":
        return replace(self, recipe=replace(self.recipe, oracle_settings=settings))

    def with_contrast(self, number: int, **changes: Any) -> "Comparison":
        contrasts = list(self.contrasts)
        contrasts[number] = replace(contrasts[number], **changes)
        return replace(self, contrasts=tuple(contrasts))

    def _named(self, name: str) -> Contrast:
        present = {contrast.name: contrast for contrast in self.contrasts}
        # Clusters are often numbered.
        if str(name) not in present:
            raise InputError(f"There is no contrast called {name!r}. There are {listed(present, 30)}.")
        return present[str(name)]

    @cached_property
    def _aligned(self) -> tuple[pd.Index, dict[str, AlignedList]]:
        genes, lists = align([run.study.genes for run in self.runs.values()])
        return genes, dict(zip(self.runs, lists, strict=True))

    @cached_property
    def _grid(self) -> Grid:
        calls = {run.study.family.ids[n] for _, run in self.each_run() for n in _calls(run)}
        return make_grid(self.each_run(), calls, *self._aligned, self.alpha)

    @cached_property
    def _cell_types(self) -> pd.DataFrame:
        order = [contrast.name for contrast in self.contrasts] if self.names_cell_types else []
        return cell_names(self.each_run() if order else (), self.left_out, order)


def tidy_names(names: Iterable[object]) -> list[str]:
    tidy = [" ".join(str(name).split()) for name in names]
    if not all(tidy) or len(set(tidy)) < len(tidy):
        raise InputError("Each contrast needs a name of its own. Some are blank or the same.")
    return tidy


def _calls(run: Run) -> list[int]:
    order = run.verdicts.order
    return order[run.verdicts.status[order] == "enriched"].tolist()
