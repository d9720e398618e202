"""`arise run --resume`: a saved run, with the flags that may change."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli.model_options import open_model
from arise_core.cli.run_folder import load_latest
from arise_core.cli.run_options import MODELS
from arise_core.cli.saved_flags import require_as_saved
from arise_core.cli.terminal import tell

if TYPE_CHECKING:
    from arise_core.oracles.language.oracle import LanguageOracle
    from arise_core.results.run import Run
    from arise_core.stepping import Loop


def resumed(
    out: Path, oracle: str | None, settings: dict[str, Any], model_flags: dict[str, Any]
) -> "tuple[Loop, LanguageOracle | None]":
    from arise_core.api import resume

    saved = load_latest(out)
    saved = _with_round_limit(saved, settings.pop("rounds", saved.study.settings.rounds))
    study = saved.study
    fixed = study.settings.model_dump() | {"oracle": study.oracle.name}
    if saved.rounds:
        fixed["model"] = study.oracle_settings.get("model")
    require_as_saved("run", fixed, oracle, settings, model_flags)
    tell(f"Resuming {study.genes.source} after round {len(saved.rounds)}, with its saved genes and library.")
    if study.oracle.name not in MODELS:
        return resume(saved), None
    model = open_model(study.oracle.name, model_flags, out, saved)
    study = dataclasses.replace(
        study, oracle=model.info, oracle_settings=model.config.model_dump(mode="json")
    )
    return resume(dataclasses.replace(saved, study=study), model), model


def _with_round_limit(run: "Run", rounds: int) -> "Run":
    from arise_core.api import with_more_rounds

    limit = run.study.settings.rounds
    if rounds < limit:
        raise click.UsageError(f"The saved run has --rounds {limit}. On resuming, it can only be raised.")
    if rounds == limit:
        if run.stop_reason == "budget":
            tell(f"Note: the run has used its {limit} rounds. To go on, give a larger --rounds.")
        return run
    if run.finished:
        return with_more_rounds(run, rounds - max(run.tally.rounds_in.values()))
    settings = run.study.settings.model_copy(update={"rounds": rounds})
    return dataclasses.replace(run, study=dataclasses.replace(run.study, settings=settings))
