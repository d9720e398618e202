"""Starting and resuming a run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from arise_core.documents import first_fault
from arise_core.errors import InputError
from arise_core.genesets.family import Family, positions, stack_rows
from arise_core.genesets.library import LIBRARIES, Library, load_library, with_hypotheses
from arise_core.genesets.priors import Priors, default_priors, load_priors
from arise_core.inputs import GeneList, Upload, read_genes
from arise_core.loop.sampling import fitting_query_size
from arise_core.loop.study import Study, cut_family, make_study
from arise_core.oracles.language.config import PROVIDERS, ModelConfig, make_model_config
from arise_core.oracles.offline import GeneSetLookup, OfflineOracle
from arise_core.oracles.protocol import Oracle, OracleInfo
from arise_core.oracles.simulated import SimulatedOracle, Simulation
from arise_core.results.run import Run
from arise_core.settings import make_settings
from arise_core.stepping import Loop

ORACLES = ("offline", "simulated", *PROVIDERS)


def analyze(
    genes: GeneList | str | Path | Iterable[str],
    library: Library | Upload | str | Path | None = "hallmark",
    oracle: Oracle | Simulation | ModelConfig | str = "offline",
    *,
    seed: int = 0,
    **options: Any,
) -> Run:
    """Find the pathways behind a gene list. The options are those of `start`."""
    return start(genes, library, oracle, seed=seed, **options).finish()


def start(
    genes: GeneList | str | Path | Iterable[str],
    library: Library | Upload | str | Path | None = "hallmark",
    oracle: Oracle | Simulation | ModelConfig | str = "offline",
    *,
    hypotheses: Sequence[str] = (),
    priors: Priors | str | Path | None = "default",
    model: str = "",
    base_url: str | None = None,
    api_key: str | None = None,
    method: str = "arise",
    **settings: Any,
) -> Loop:
    """Set up a run without playing a round.

    `genes` is what `read_genes` gives, or anything that it reads. `library` is a key, a GMT file, or None
    for `hypotheses` alone. `priors` is a file from `arise priors`, or None for no corpus. `model`, `base_url`
    and `api_key` are for a language model. The other keywords are `Settings`, such as `seed` and `rounds`.
    """
    chosen = make_settings(method, **settings)
    if not isinstance(genes, GeneList):
        own_file = isinstance(library, str | Path | Upload) and str(library).lower() not in LIBRARIES
        genes = read_genes(genes, library=library if own_file else None)  # type: ignore[arg-type]
    sets = _library(library, hypotheses, genes)
    source = _oracle_source(oracle, model, base_url, api_key)
    info = _info(source)
    extend = info.extends_sets if chosen.extend_sets is None else chosen.extend_sets
    if hypotheses and not extend:
        raise InputError(
            f"The {info.name} oracle knows only the library's gene sets, so it cannot test a name with no "
            "genes. Choose a language model as the oracle, or give the genes in a GMT file."
        )
    chosen = chosen.model_copy(
        update={"extend_sets": extend, "batch_size": chosen.batch_size or info.batch_size}
    )
    family = cut_family(genes, sets, chosen)
    if source is not None and chosen.null == "decoy":
        chosen = chosen.model_copy(update={"query_size": fitting_query_size(family, chosen.query_size)})
    described = source if isinstance(source, Simulation) else getattr(source, "config", None)
    oracle_settings = (
        described.model_dump(mode="json") if isinstance(described, Simulation | ModelConfig) else {}
    )
    study = make_study(genes, sets, family, _priors(priors, sets, family), chosen, info, oracle_settings)
    return Loop(
        study, _gene_set_oracle(study) if source is None or isinstance(source, Simulation) else source
    )


def resume(run: Run, oracle: Oracle | None = None, *, api_key: str | None = None) -> Loop:
    """Go on with a saved run. Without `oracle`, the one that it was started with is built again."""
    study = run.study
    try:
        if oracle is None and study.oracle.name in PROVIDERS:
            oracle = _language_oracle(ModelConfig(**study.oracle_settings), api_key=api_key, spent=run.usage)
        elif oracle is None and study.oracle.name in ORACLES:
            oracle = _gene_set_oracle(study)
    except ValidationError as error:
        raise InputError(
            f"The run's oracle settings are damaged ({first_fault(error)}). Start anew."
        ) from None
    if oracle is None:
        raise InputError(
            f"This run used its own oracle, {study.oracle.name!r}. Resume it from Python with that."
        )
    return Loop(study, oracle, run.rounds)


def with_more_rounds(run: Run, rounds: int) -> Run:
    """A run that ended at its budget, ready to `resume` with `rounds` more."""
    if run.stop_reason != "budget":
        return run
    settings = run.study.settings.model_copy(update={"rounds": len(run.rounds) + max(rounds, 1)})
    last = run.rounds[-1].model_copy(update={"stop_reason": None})
    return Run(replace(run.study, settings=settings), (*run.rounds[:-1], last))


def _library(
    source: Library | Upload | str | Path | None, hypotheses: Sequence[str], genes: GeneList
) -> Library:
    if source is None or isinstance(source, Library):
        return with_hypotheses(source, hypotheses)
    return with_hypotheses(load_library(source, as_written=genes.species == "other"), hypotheses)


def _priors(source: Priors | str | Path | None, library: Library, family: Family) -> Priors:
    if source is None:
        return Priors()
    if source == "default":
        return default_priors(library.key)
    priors = source if isinstance(source, Priors) else load_priors(source)
    if priors.occurrences.keys().isdisjoint(family.ids):
        raise InputError(
            f"The priors name no pathway of {library.title}. Use the library whose ids are in the manifest's "
            "`targets` column."
        )
    return priors


def _oracle_source(
    oracle: Oracle | Simulation | ModelConfig | str, model: str, base_url: str | None, api_key: str | None
) -> Oracle | Simulation | None:
    """The oracle itself, or for those that are built from the gene sets, a `Simulation` or None (offline)."""
    if isinstance(oracle, str):
        if oracle not in ORACLES:
            raise InputError(f"There is no oracle called {oracle!r}. Choose {', '.join(ORACLES)}.")
        if oracle not in PROVIDERS:
            return Simulation() if oracle == "simulated" else None
        oracle = make_model_config(oracle, model=model, base_url=base_url)
    return _language_oracle(oracle, api_key=api_key) if isinstance(oracle, ModelConfig) else oracle


def _info(source: Oracle | Simulation | None) -> OracleInfo:
    return OfflineOracle.info if source is None else source.info


def _language_oracle(config: ModelConfig, **options: Any) -> Oracle:
    from arise_core.oracles.language.oracle import LanguageOracle

    return LanguageOracle(config, **options)


def _gene_set_oracle(study: Study) -> Oracle:
    family = study.family
    if study.offline:
        return OfflineOracle(GeneSetLookup(family.ids, family.genes, family.matrix))
    simulation = Simulation(**study.oracle_settings)
    members = family.matrix
    if (knowledge := simulation.knowledge) is not None:
        rows = [
            positions(knowledge[pathway], family.gene_index) if pathway in knowledge else genes
            for pathway, genes in zip(family.ids, family.members, strict=True)
        ]
        members = stack_rows(rows, len(family.genes))
    return SimulatedOracle(GeneSetLookup(family.ids, family.genes, members), simulation, study.settings.seed)
