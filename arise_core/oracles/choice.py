"""From what the user names as an oracle, or what a saved run recorded of it, to the oracle itself."""

from typing import Any

from arise_core.errors import InputError
from arise_core.genesets.family import Family, positions, stack_rows
from arise_core.oracles.language.config import PROVIDERS, ModelConfig, make_model_config
from arise_core.oracles.offline import GeneSetLookup, OfflineOracle
from arise_core.oracles.protocol import Oracle, OracleInfo
from arise_core.oracles.simulated import SimulatedOracle, Simulation

ORACLES = ("offline", "simulated", *PROVIDERS)
OracleSource = Oracle | Simulation | ModelConfig | str


def choose_oracle(
    source: OracleSource, model: str, base_url: str | None, api_key: str | None
) -> tuple[Oracle | None, OracleInfo, dict[str, Any]]:
    """The oracle, and what a run records of it. One that is built from the run's gene sets is None as yet."""
    if isinstance(source, str):
        if source not in ORACLES:
            raise InputError(f"There is no oracle called {source!r}. Choose {', '.join(ORACLES)}.")
        if source == "offline":
            return None, OfflineOracle.info, {}
        source = (
            make_model_config(source, model=model, base_url=base_url) if source in PROVIDERS else Simulation()
        )
    if isinstance(source, Simulation):
        return None, source.info, source.model_dump(mode="json")
    oracle = language_oracle(source, api_key=api_key) if isinstance(source, ModelConfig) else source
    config = getattr(oracle, "config", None)
    return oracle, oracle.info, config.model_dump(mode="json") if isinstance(config, ModelConfig) else {}


def language_oracle(config: ModelConfig, **options: Any) -> Oracle:
    # The SDKs take a second to import.
    from arise_core.oracles.language.oracle import LanguageOracle

    return LanguageOracle(config, **options)


def reads_gene_sets(oracle: Oracle) -> bool:
    return isinstance(oracle, OfflineOracle | SimulatedOracle)


def gene_set_oracle(family: Family, info: OracleInfo, settings: dict[str, Any], seed: int) -> Oracle:
    if info.is_lookup:
        return OfflineOracle(GeneSetLookup(family.ids, family.genes, family.matrix))
    simulation = Simulation(**settings)
    members = family.matrix
    if (knowledge := simulation.knowledge) is not None:
        rows = [
            positions(knowledge[pathway], family.gene_index) if pathway in knowledge else genes
            for pathway, genes in zip(family.ids, family.members, strict=True)
        ]
        members = stack_rows(rows, len(family.genes))
    return SimulatedOracle(GeneSetLookup(family.ids, family.genes, members), simulation, seed)
