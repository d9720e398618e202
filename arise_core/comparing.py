"""Starting and resuming a comparison: one ordinary run for each contrast, one after another."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from arise_core.api import resume, start
from arise_core.enrichment.regulators import run_regulators
from arise_core.errors import ChoiceNeeded, InputError, Stopped
from arise_core.genesets.cell_types import genes_to_test
from arise_core.genesets.choosing_priors import PriorsSource
from arise_core.genesets.library import LIBRARIES, Library, LibrarySource, resolve_library
from arise_core.genesets.network import NetworkSource, load_network
from arise_core.genesets.priors import load_priors
from arise_core.inputs import GeneList, inspect_contrasts, read_genes
from arise_core.inputs.contrasts import MAX_CONTRASTS
from arise_core.inputs.gene_list import FEWEST_GENES
from arise_core.inputs.options import counted, listed
from arise_core.oracles.choice import OracleSource, choose_oracle
from arise_core.oracles.language.config import ModelConfig
from arise_core.oracles.protocol import Oracle
from arise_core.oracles.simulated import Simulation
from arise_core.results.comparison import Comparison, Contrast, Recipe, tidy_names
from arise_core.settings import make_settings
from arise_core.stepping import Loop

Progress = Callable[[Comparison], None]


def compare(
    contrasts: Mapping[str, Any] | str | Path,
    library: LibrarySource = "hallmark",
    oracle: OracleSource = "offline",
    *,
    themes: bool = False,
    experiment: str = "",
    regulators: NetworkSource | None = None,
    hypotheses: Sequence[str] = (),
    priors: PriorsSource = "default",
    model: str = "",
    base_url: str | None = None,
    api_key: str | None = None,
    seed: int = 0,
    rounds: int = 300,
    alpha: float = 0.05,
    min_set_size: int = 10,
    max_set_size: int = 500,
    progress: Progress | None = None,
    **settings: Any,
) -> Comparison:
    """Find the pathways behind several gene lists, and which of them are shared or specific.

    Parameters
    ----------
    contrasts
        {name: genes}, as `read_contrasts` gives it, where the genes are anything that `analyze` takes.
        Anything that `read_contrasts` reads will do too. One with too few genes stops no other.
    library
        As for `analyze`. "celltypes" names the clusters of a marker table.
    oracle, model, base_url, api_key, themes, experiment
        As for `analyze`. A language model has one budget for all the runs.
    regulators
        A network, as for the function `regulators`. Each run keeps its regulators.
    alpha
        The level of each run's tests, and of the test of difference between contrasts.
    hypotheses, priors, seed, rounds, min_set_size, max_set_size, **settings
        As for `analyze`, and the same for every contrast.
    progress
        Called with the comparison so far, after each contrast.

    Returns
    -------
    Comparison
        `runs` is {name: Run}. `results`, `pathways`, `cells`, `overlaps` and `cell_types` are DataFrames.

    Examples
    --------
    >>> both = compare({"12 h": "early.csv", "48 h": "late.csv"})
    >>> both.pathways[["name", "verdict", "significant_in"]]
    >>> compare(read_contrasts("markers.csv"), library="celltypes").cell_types
    """
    options = dict(locals())
    del options["progress"]
    found = start_comparison(**options.pop("settings"), **options).finish(progress)
    for name, problem in found.left_out.items():
        logging.getLogger("arise").warning("%s was not analysed. %s", name, problem)
    return found


def start_comparison(
    contrasts: Mapping[str, Any] | str | Path,
    library: LibrarySource = "hallmark",
    oracle: OracleSource = "offline",
    *,
    unread: Mapping[str, str] | None = None,
    hypotheses: Sequence[str] = (),
    priors: PriorsSource = "default",
    model: str = "",
    base_url: str | None = None,
    api_key: str | None = None,
    regulators: NetworkSource | None = None,
    **options: Any,
) -> "ComparisonLoop":
    """Set a comparison up without starting a run. `unread` says why some contrasts have no list."""
    make_settings(**{name: value for name, value in options.items() if name not in ("themes", "experiment")})
    found = _read(contrasts, unread or {}, own_sets(library))
    lists = [contrast.genes for contrast in found if contrast.genes]
    as_written = {genes.species == "other" for genes in lists}
    if len(as_written) > 1:
        raise InputError(
            "Some of these lists use ids as written and some human genes, so they cannot be compared."
        )
    sets = resolve_library(library, hypotheses, as_written=any(as_written))
    found = [checked(contrast, sets) for contrast in found]
    if all(contrast.problem for contrast in found):
        raise _nothing_to_run(found)
    if priors != "default" and isinstance(priors, str | os.PathLike):
        priors = load_priors(os.fspath(priors))
    asked, info, oracle_settings = choose_oracle(oracle, model, base_url, api_key)
    recipe = Recipe(sets, priors, info, oracle_settings, options)
    source = listed(dict.fromkeys(genes.source for genes in lists), 1)
    return ComparisonLoop(with_network(Comparison(source, recipe, tuple(found)), regulators), asked)


def with_network(comparison: Comparison, source: NetworkSource | None) -> Comparison:
    """With this network's regulators in the runs that it has, and in those to come. None changes nothing."""
    if source is None:
        return comparison
    as_written = any(each.genes.species == "other" for each in comparison.contrasts if each.genes)
    network, recipe = load_network(source, as_written=as_written), comparison.recipe
    for number, contrast in enumerate(comparison.contrasts):
        if run := contrast.run:
            found = run_regulators(run.study.genes, network, run.study.settings)
            comparison = comparison.with_contrast(number, run=run.with_regulators(found))
    return replace(comparison, recipe=replace(recipe, options=recipe.options | {"regulators": network}))


class ComparisonLoop:
    """Plays the contrasts that are not yet settled. `oracle` is None for one that is built from gene sets."""

    def __init__(self, comparison: Comparison, oracle: Oracle | None = None) -> None:
        self.comparison, self.oracle = comparison, oracle
        self._loops: dict[int, Loop] = {}

    def finish(self, progress: Progress | None = None, stop: Event | None = None) -> Comparison:
        """After an exception, `comparison` holds all that was done, and another call goes on from there."""
        for number in self.comparison.unsettled:
            if loop := self.loop_of(number):
                try:
                    while not loop.finished:
                        if stop and stop.is_set():
                            raise Stopped("The comparison was stopped.")
                        loop.step(stop)
                finally:
                    self.comparison = self.comparison.with_contrast(number, run=loop.run)
                self.comparison.release(self._loops.pop(number).run)
            if progress:
                progress(self.comparison)
        if not self.comparison.runs:
            raise _nothing_to_run(self.comparison.contrasts)
        return self.comparison

    def loop_of(self, number: int) -> Loop | None:
        """This contrast's run in progress, or None if it turns out that it can have none."""
        contrast = self.comparison.contrasts[number]
        if number not in self._loops:
            try:
                loop = next_loop(self.comparison.recipe, contrast, self.oracle)
            except InputError as error:
                self.comparison = self.comparison.with_contrast(number, problem=str(error))
                return None
            self.comparison, self._loops[number] = self.comparison.with_contrast(number, run=loop.run), loop
        return self._loops[number]


def next_loop(recipe: Recipe, contrast: Contrast, oracle: Oracle | None) -> Loop:
    """Starts this contrast's run, or resumes it."""
    oracle = oracle_for(contrast, oracle)
    if run := contrast.run:
        if isinstance(config := getattr(oracle, "config", None), ModelConfig):
            run = replace(run, study=replace(run.study, oracle_settings=config.model_dump(mode="json")))
        return resume(run, oracle)
    assert contrast.genes is not None
    built = Simulation(**recipe.oracle_settings) if recipe.oracle.name == "simulated" else "offline"
    names = [gene_set.name for gene_set in recipe.library.sets if gene_set.library == "hypotheses"]
    return start(
        contrast.genes,
        recipe.library,
        oracle or built,
        hypotheses=names,
        priors=recipe.priors,
        **recipe.options,
    )


def oracle_for(contrast: Contrast, oracle: Any) -> Any:
    """A language model bills each run apart, under the one budget. Any other oracle serves them all."""
    if not hasattr(oracle, "for_another_run"):
        return oracle
    return oracle.for_another_run(contrast.run.study.oracle_settings.get("part", "") if contrast.run else "")


def own_sets(library: LibrarySource) -> Any:
    """The user's sets, when they stand alone. They let through the ids of a species that has no mapping."""
    if isinstance(library, list | tuple):
        return own_sets(library[0]) if len(library) == 1 else None
    if isinstance(library, str) and (
        library.lower() in LIBRARIES or not Path(library).expanduser().is_file()
    ):
        return None
    return None if isinstance(library, Library) else library


def _read(contrasts: Mapping[str, Any] | str | Path, unread: Mapping[str, str], sets: Any) -> list[Contrast]:
    if any(
        isinstance(each, GeneList)
        for each in (contrasts if isinstance(contrasts, list | tuple) else [contrasts])
    ):
        raise InputError('Give each gene list a name, as in compare({"12 h": early, "48 h": late}).')
    if not isinstance(contrasts, Mapping):
        in_files = inspect_contrasts(contrasts, library=sets)
        contrasts, unread = in_files.lists, in_files.problems
    names = tidy_names((*contrasts, *unread))
    if len(names) > MAX_CONTRASTS:
        raise InputError(
            f"There are {len(names):,} contrasts, and a comparison takes at most {MAX_CONTRASTS}. Split them."
        )
    if not contrasts and not unread:
        raise InputError("There is nothing to compare. Give at least one contrast.")
    found = [_read_one(str(name), genes, sets) for name, genes in contrasts.items()]
    return found + [Contrast(name, None, problem=problem) for name, problem in unread.items()]


def _read_one(name: str, genes: Any, sets: Any) -> Contrast:
    try:
        return Contrast(name, genes if isinstance(genes, GeneList) else read_genes(genes, library=sets))
    except ChoiceNeeded as error:
        if error.option == "top":
            [short] = inspect_contrasts(genes, library=sets).lists.values()
            return Contrast(name, short)
        question = f"{name}: {error.question}"
        raise ChoiceNeeded(question, option=error.option, choices=error.choices) from None
    except InputError as error:
        # A filter that kept nothing is a finding. A wrong path is a slip.
        if isinstance(genes, Sized) and not isinstance(genes, str) and len(genes) < FEWEST_GENES:
            return Contrast(name, None, problem=f"Too few genes. {error}")
        raise InputError(f"{name}: {error}") from None


def checked(contrast: Contrast, library: Library | None) -> Contrast:
    """With the genes that would be tested, and the `problem` that they are too few."""
    if contrast.genes is None or contrast.problem:
        return contrast
    genes = genes_to_test(contrast.genes, library) if library else contrast.genes
    if (count := int(genes.table["chosen"].sum())) >= FEWEST_GENES:
        return replace(contrast, genes=genes)
    problem = f"Too few genes: {counted(count, 'gene')} ({genes.selection}), and a run needs {FEWEST_GENES}."
    return replace(contrast, genes=genes, problem=problem)


def _nothing_to_run(contrasts: Iterable[Contrast]) -> InputError:
    first = next(iter(contrasts))
    advice = " Loosen the thresholds, or take the top genes with --top." * first.problem.startswith("Too few")
    return InputError(f"No contrast can be analysed. {first.name}: {first.problem}{advice}")
