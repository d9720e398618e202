"""`arise run`: analyse a file, and write the results, the record and the report."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli import run_folder
from arise_core.cli.extras import Extras, extras_options
from arise_core.cli.input_options import input_options
from arise_core.cli.model_options import check_model, describe_model_runs, model_options, open_model
from arise_core.cli.outputs import require_writable
from arise_core.cli.playing import play, stop_on_signals
from arise_core.cli.resuming import resumed
from arise_core.cli.run_options import FILE, MODELS, chosen_libraries, require_model, run_options, split_flags
from arise_core.cli.terminal import print_summary, tell
from arise_core.cli.themes import check_themes, themes_options
from arise_core.errors import OracleError, Stopped

if TYPE_CHECKING:
    from arise_core.inputs import GeneList
    from arise_core.oracles.language.oracle import LanguageOracle
    from arise_core.results.run import Run
    from arise_core.stepping import Loop


@click.command()
@click.argument("file", type=FILE, required=False)
@click.option("--out", type=FILE, required=True, metavar="DIR", help="The folder to write to.")
@run_options
@click.option("--resume", is_flag=True, help="Go on with the run in DIR. FILE is not needed.")
@themes_options
@extras_options
@input_options
@model_options
def run(
    file: Path | None,
    out: Path,
    libraries: tuple[str, ...],
    hypotheses: tuple[str, ...],
    priors: Path | None,
    oracle: str | None,
    resume: bool,
    estimate: bool,
    themes: bool,
    experiment: str,
    extras: Extras,
    inputs: dict[str, Any],
    **flags: Any,
) -> None:
    """Find the pathways behind FILE, and write results.tsv, run.json and report.html."""
    from arise_core.api import start

    settings, model_flags = split_flags(flags)
    if resume:
        loop, model = resumed(out, oracle, settings, model_flags)
        if themes and not loop.study.themes:
            raise click.UsageError("The saved run has no themes. Start a new run, or use `arise themes DIR`.")
    elif file is None:
        raise click.UsageError("Give the FILE to analyse, or --resume.")
    else:
        require_model(oracle, model_flags)
        check_themes(themes, experiment, oracle in MODELS)
        if not (sets := chosen_libraries(libraries)) and not hypotheses and not themes:
            raise click.UsageError("--library none needs --themes, or at least one --hypothesis.")
        genes = _read(file, sets, inputs)
        model = open_model(oracle, model_flags, out) if oracle in MODELS else None
        loop = start(
            genes,
            sets,
            model or oracle or "offline",
            themes=themes,
            experiment=experiment,
            hypotheses=hypotheses,
            regulators=extras.network,
            priors=priors or "default",
            **settings,
        )
        tell(*(f"Note: {note}" for note in loop.study.library.notes))

    if model and not loop.finished:
        tell(*describe_model_runs(model, [loop.run]))
    if estimate:
        tell("Nothing was sent." if model else "This oracle sends nothing and costs nothing.")
        return
    sources = [file, inputs.get("background"), priors, extras.network, *libraries]
    require_writable(out, [*run_folder.NAMES, *[run_folder.THEMES] * bool(loop.study.themes)], sources)
    extras.check(out, sources)
    if model and not loop.finished:
        check_model(model)
        # From here on a kill leaves a run that knows its account.
        run_folder.save_progress(_billed(loop, model), out)
    _play_and_write(loop, model, out, extras)


def _read(file: Path, libraries: list[str], inputs: dict[str, Any]) -> "GeneList":
    from arise_core.genesets.library import LIBRARIES
    from arise_core.inputs import read_genes

    own = [name for name in libraries if name.lower() not in LIBRARIES and Path(name).expanduser().exists()]
    genes = read_genes(file, library=own[0] if own and own == libraries else None, **inputs)
    tell(
        f"{genes.source}: {len(genes.genes):,} of {len(genes.table):,} genes chosen ({genes.selection}).",
        *(f"Note: {note}" for note in genes.notes),
    )
    return genes


def _billed(loop: "Loop", model: "LanguageOracle | None") -> "Run":
    """The bill moves between steps too: by the connection test, and by requests that were hung up on."""
    return dataclasses.replace(loop.run, bill=model.bill) if model else loop.run


def _play_and_write(loop: "Loop", model: "LanguageOracle | None", out: Path, extras: Extras) -> None:
    from arise_core.oracles.language.config import describe_bill

    with stop_on_signals() as stop:
        try:
            play(loop, model, stop, lambda run: run_folder.save_progress(run, out))
        except (OracleError, Stopped):
            if model:
                tell(f"Used so far: {describe_bill(model.bill, model.config)}.")
            run_folder.write_run(_billed(loop, model), out)
            tell(f"Saved {len(loop.run.rounds)} rounds, unfinished. To go on, add --resume to the command.")
            raise
        run = extras.added_to(loop.run)
        run_folder.write_run(run, out, extras.files)
    print_summary(run)
    if model:
        bill = model.bill
        click.echo(
            f"Used {describe_bill(bill, model.config)}; {bill.reused_answers} answers came from the cache."
        )
    if run.rounds and all(played.failed for played in run.rounds):
        raise OracleError(f"No round got a usable answer: {run.rounds[-1].answer.failure}.")
    if run.tally.failed_reverse and set(run.tally.status) == {"untested"}:
        raise OracleError(
            "Nothing could be tested: the model gave no genes. Run it again, or use another model."
        )
    extras.print_summary(run)
