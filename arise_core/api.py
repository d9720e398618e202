"""The method from the top. `start` reads as its steps, and each step names the module that does it."""

import logging
import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import pandas as pd
from pydantic import ValidationError

from arise_core.documents import first_fault
from arise_core.enrichment.list_test import ListTest
from arise_core.enrichment.regulators import MIN_TARGETS, find_regulators
from arise_core.enrichment.sides import make_sides
from arise_core.enrichment.split import split
from arise_core.enrichment.strata import gene_strata
from arise_core.errors import InputError
from arise_core.genesets.cell_types import genes_to_test
from arise_core.genesets.choosing_priors import PriorsSource
from arise_core.genesets.library import LIBRARIES, Library, LibrarySource, resolve_library
from arise_core.genesets.network import NetworkSource
from arise_core.inputs import GeneList, read_genes
from arise_core.loop.study import cut_family, make_study, settle_settings
from arise_core.loop.themes import ThemeSource, request_themes
from arise_core.oracles.choice import ORACLES, OracleSource, choose_oracle, gene_set_oracle, language_oracle
from arise_core.oracles.language.config import PROVIDERS, ModelConfig
from arise_core.oracles.protocol import Oracle
from arise_core.results.run import Run
from arise_core.settings import make_settings
from arise_core.stepping import Loop
from arise_core.storage.runs import load_run

GeneSource: TypeAlias = GeneList | pd.DataFrame | str | os.PathLike[str] | Iterable[str]
_THEMES_ALONE = Library("themes", "Themes alone", "", ())


def start(
    genes: GeneSource,
    library: LibrarySource = "hallmark",
    oracle: OracleSource = "offline",
    *,
    themes: ThemeSource = False,
    experiment: str = "",
    regulators: NetworkSource | None = None,
    hypotheses: Sequence[str] = (),
    priors: PriorsSource = "default",
    model: str = "",
    base_url: str | None = None,
    api_key: str | None = None,
    method: Literal["arise", "paper"] = "arise",
    **settings: Any,
) -> Loop:
    """Set up a run without playing a round.

    Parameters
    ----------
    genes, library, oracle, themes, experiment, regulators, hypotheses, priors, model, base_url, api_key
        As for `analyze`.
    method, **settings
        As for `analyze`, with `seed`, `rounds`, `alpha`, `min_set_size` and `max_set_size`.

    Returns
    -------
    Loop
        `step()` plays one round, `run` is the run so far, and `finish()` plays the rest.

    Examples
    --------
    >>> loop = start("deseq2.csv", library="reactome")
    >>> for played in loop:
    ...     print(played.number, played.arm, loop.run.explained.share)
    """
    # 1. The list within its background, the gene sets, and whoever answers the queries.
    chosen = make_settings(method, **settings)
    genes = _gene_list(genes, library)
    has_library = library is not None and not (isinstance(library, list | tuple) and not library)
    sets = _THEMES_ALONE
    if has_library or hypotheses or themes in (False, None):
        sets = resolve_library(library, hypotheses, as_written=genes.species == "other")
    genes = genes_to_test(genes, sets)
    answering, info, oracle_settings = choose_oracle(oracle, model, base_url, api_key)

    # 2. The family is fixed before any query: the sets, cut to the background and to size (genesets/).
    family, chosen = cut_family(genes, sets, settle_settings(chosen, info, sets, bool(hypotheses)), info)

    # 3. The list test compares each set with genes of its own kind, on each side of the list. One correction
    #    runs over the whole family. The error rate comes from this step alone (enrichment/list_test.py).
    test = ListTest.of(make_sides(genes, chosen.gene_weights), gene_strata(genes) * bool(chosen.matched))
    study = make_study(genes, sets, family, test, priors, chosen, info, oracle_settings)

    # 4. Some genes are set aside to suggest themes, and the rest will test them (loop/themes.py).
    #    Regulators are scored on the whole table, with no oracle (enrichment/regulators.py).
    study = replace(study, themes=request_themes(study, themes, experiment, answering))
    if regulators is not None:
        found = find_regulators(genes, regulators, alpha=chosen.alpha, matched=bool(chosen.matched))
        study = replace(study, regulators=found)

    # 5. The few significant pathways that together explain the list are selected (enrichment/selection.py).
    #    In the loop, DUETS picks one of them, a query is drawn from the genes that no call explains yet, and
    #    the oracle's answer is checked. A backed pathway is called. After a refusal, the selection is made
    #    again without it (loop/player.py).
    _warn_of_storage(answering)
    return Loop(study, answering or gene_set_oracle(family, info, oracle_settings, chosen.seed))


def analyze(
    genes: GeneSource,
    library: LibrarySource = "hallmark",
    oracle: OracleSource = "offline",
    *,
    themes: ThemeSource = False,
    experiment: str = "",
    regulators: NetworkSource | None = None,
    hypotheses: Sequence[str] = (),
    priors: PriorsSource = "default",
    model: str = "",
    base_url: str | None = None,
    api_key: str | None = None,
    method: Literal["arise", "paper"] = "arise",
    seed: int = 0,
    rounds: int = 300,
    alpha: float = 0.05,
    min_set_size: int = 10,
    max_set_size: int = 500,
    **settings: Any,
) -> Run:
    """Find the few pathways that explain a gene list.

    Parameters
    ----------
    genes
        What `read_genes` gives, or anything that it reads: a path, a DataFrame or a list of ids.
    library
        "hallmark", "reactome", "wikipathways", "gobp", "gomf", "gocc", "celltypes" or "signatures"; a GMT or
        term-to-gene file; {name: genes}; a DataFrame of sets and genes; or a list of these, which are tested
        as one family. None runs `hypotheses` or `themes` alone.
    oracle
        "offline" (a gene-set lookup, no model), "simulated", "anthropic", "openai" or "local".
    themes
        True lets a language model propose themes. {name: genes} tests your own, which must have been made
        from no more of the list than `shown_genes(genes, seed=seed)`.
    experiment
        A sentence on the experiment, for the model that proposes themes. It must hold no results.
    regulators
        A network, as for the function `regulators`. The result is kept in the run.
    hypotheses
        Pathway names with no genes. They need a language model.
    priors
        A file from `arise priors`, or None for no corpus. They steer the queries only.
    model, base_url, api_key
        For a language model.
    method
        "paper" is the method as published, for comparison only.
    seed
        The same input and seed give the same run. Offline, the library's calls are the same for any seed.
    rounds
        The most rounds to play. Themes may take as many again.
    alpha
        The level of the list test and of the oracle's two checks. Themes are held to a fifth of it.
    min_set_size, max_set_size
        The sets that are tested, by their genes in the background.
    **settings
        The method's other constants, from `arise_core/settings.py`. `matched=False` compares a pathway with
        all genes, not only with those that change as often and are as well expressed.

    Returns
    -------
    Run
        `calls`, `results` and `unexplained` are DataFrames.

    Examples
    --------
    >>> run = analyze("deseq2.csv", library=["hallmark", "reactome"])
    >>> run.calls[["name", "direction", "q_list"]]
    """
    options = dict(locals())
    return start(**options.pop("settings"), **options).finish()


def shown_genes(genes: GeneSource, *, seed: int = 0) -> dict[str, list[str]]:
    """The genes that whoever proposes themes may see. Themes are tested on all the others.

    Parameters
    ----------
    genes
        What `read_genes` gives, or anything that it reads.
    seed
        It fixes the split. Give `analyze` the same one.

    Returns
    -------
    dict
        The genes of each side: "up" and "down", or "all" for a list with no directions.

    Examples
    --------
    >>> shown = shown_genes(genes, seed=0)
    >>> analyze(genes, themes={"glucocorticoid targets": ["FKBP5", "TSC22D3", ...]}, seed=0)
    """
    return split(_gene_list(genes), make_settings(seed=seed).seed)


def regulators(
    genes: GeneSource,
    network: NetworkSource,
    *,
    alpha: float = 0.05,
    min_targets: int = MIN_TARGETS,
    matched: bool = True,
) -> pd.DataFrame:
    """Find the few regulators whose targets explain a table.

    Parameters
    ----------
    genes
        What `read_genes` gives, or anything that it reads. A plain list gets an unsigned test.
    network
        A file or DataFrame of source, target and weight. "collectri" downloads that network once.
    alpha
        The q-value that a regulator needs.
    min_targets
        The fewest measured targets with which a regulator is tested.
    matched
        Compare targets with genes that change as often and are as well expressed.

    Returns
    -------
    DataFrame
        Best first, with `regulator`, `activity`, `score`, `q` and `status`.

    Examples
    --------
    >>> regulators("deseq2.csv", network="net.csv").query("status == 'enriched'")
    """
    found = find_regulators(_gene_list(genes), network, alpha=alpha, min_targets=min_targets, matched=matched)
    for warning in found.warnings:
        logging.getLogger("arise").warning(warning)
    return found.table


def resume(
    run: Run | str | os.PathLike[str], oracle: Oracle | None = None, *, api_key: str | None = None
) -> Loop:
    """Go on with an unfinished run. It keeps its rounds, and ends as it would have.

    Parameters
    ----------
    run
        A run, or the path of a saved one.
    oracle
        An oracle object of your own. By default, the one that the run was started with is built again.
    api_key
        For a language model. A saved run never holds one.

    Returns
    -------
    Loop
        As from `start`.

    Examples
    --------
    >>> run = resume("out/run.json").finish()
    """
    run = run if isinstance(run, Run) else load_run(run)
    study = run.study
    try:
        if oracle is None and study.oracle.name in PROVIDERS:
            oracle = language_oracle(ModelConfig(**study.oracle_settings), api_key=api_key, spent=run.usage)
        elif oracle is None and study.oracle.name in ORACLES:
            oracle = gene_set_oracle(study.family, study.oracle, study.oracle_settings, study.settings.seed)
    except ValidationError as error:
        raise InputError(
            f"The run's oracle settings are damaged ({first_fault(error)}). Start anew."
        ) from None
    if oracle is None:
        raise InputError(
            f"This run used its own oracle, {study.oracle.name!r}. Resume it from Python with that."
        )
    _warn_of_storage(oracle)
    return Loop(study, oracle, run.rounds)


def with_more_rounds(run: Run, rounds: int) -> Run:
    """A run that ended at its budget, ready to `resume` with `rounds` more."""
    if run.stop_reason != "budget":
        return run
    limit = max(run.tally.rounds_in.values()) + max(rounds, 1)
    study = replace(run.study, settings=run.study.settings.model_copy(update={"rounds": limit}))
    reopened = (
        r.model_copy(update={"stop_reason": None}) if r.stop_reason == "budget" else r for r in run.rounds
    )
    return Run(study, tuple(reopened), run.bill)


def with_themes(run: Run, themes: ThemeSource, experiment: str = "") -> Run:
    """A run that is ready to `resume` with these themes, in place of any that it had."""
    kept = tuple(played for played in run.rounds if played.part == "library")
    if kept != run.rounds[: len(kept)]:
        raise InputError(
            "This run has gone on since its themes were tested. Start a new run for other themes."
        )
    study = run.study.before_themes
    return Run(replace(study, themes=request_themes(study, themes, experiment)), kept, run.bill)


def _gene_list(genes: GeneSource, library: LibrarySource = None) -> GeneList:
    """The user's own sets let through the ids of a species that has no mapping to human."""
    if isinstance(genes, GeneList):
        return genes
    sources = library if isinstance(library, list | tuple) else [library]
    is_own = [
        not isinstance(s, Library) and not (isinstance(s, str) and s.lower() in LIBRARIES) for s in sources
    ]
    return read_genes(genes, library=sources[0] if sources and all(is_own) else None)


def _warn_of_storage(oracle: Oracle | None) -> None:
    if warning := getattr(oracle, "storage_warning", None):
        warnings.warn(warning, stacklevel=3)
