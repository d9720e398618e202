"""`arise run`: analyse a file, and write the results, the record and the report."""

import dataclasses
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli.input_options import input_options
from arise_core.cli.model_options import describe_model_run, model_options, open_model
from arise_core.cli.terminal import describe_usage, print_summary, progress_display, tell
from arise_core.errors import InputError, OracleError, Stopped

if TYPE_CHECKING:
    from arise_core.oracles.language.oracle import LanguageOracle
    from arise_core.results.run import Run
    from arise_core.stepping import Loop

_MODELS = ("anthropic", "openai", "local")
_RECORD = "run.json"
_CHECKPOINT_SECONDS = 15
_FILE = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("file", type=_FILE, required=False)
@click.option("--out", type=_FILE, required=True, metavar="DIR", help="The folder to write to.")
@click.option(
    "--library",
    metavar="NAME|GMT",
    default="hallmark",
    show_default=True,
    help="hallmark, reactome, wikipathways, gobp, a GMT file, or 'none' for hypotheses alone.",
)
@click.option(
    "--hypothesis",
    "hypotheses",
    multiple=True,
    metavar="NAME",
    help="A pathway to test by name alone, with a language model. Repeat for more.",
)
@click.option("--priors", type=_FILE, metavar="FILE", help="Priors from `arise priors`.")
@click.option(
    "--oracle",
    type=click.Choice(["offline", "simulated", *_MODELS], case_sensitive=False),
    help="What answers the queries. The first two are not language models.  [default: offline]",
)
@click.option(
    "--method",
    type=click.Choice(["arise", "paper"], case_sensitive=False),
    help="'paper' is the method as published, for comparison only.  [default: arise]",
)
@click.option("--rounds", type=click.IntRange(1), metavar="N", help="Most rounds to play.  [default: 300]")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Fixes every random draw.  [default: 0]")
@click.option("--resume", is_flag=True, help="Go on with the run in DIR. FILE is not needed.")
@click.option("--estimate", is_flag=True, help="Say what a language model would be sent and cost, then stop.")
@input_options
@model_options
def run(
    file: Path | None,
    out: Path,
    library: str,
    hypotheses: tuple[str, ...],
    priors: Path | None,
    oracle: str | None,
    resume: bool,
    estimate: bool,
    inputs: dict[str, Any],
    **flags: Any,
) -> None:
    """Find the pathways behind FILE, and write results.tsv, run.json and report.html."""
    given = {name: value for name, value in flags.items() if value is not None}
    settings: dict[str, Any] = {
        name: given.pop(name) for name in ("method", "rounds", "seed") if name in given
    }
    if resume:
        loop, model = _resumed(out, oracle, settings, given)
    elif file is None:
        raise click.UsageError("Give the FILE to analyse, or --resume.")
    else:
        _require_model(oracle, given)
        loop, model = _started(file, library, hypotheses, priors, oracle, settings, given, inputs)

    if model and not loop.finished:
        tell(*describe_model_run(model, loop.run))
    if estimate:
        tell("Nothing was sent." if model else "This oracle sends nothing and costs nothing.")
        return
    _require_writable(out)
    if model and not loop.finished:
        # A run that is all in the cache should cost nothing, so a test that passed before stands.
        tell(model.test_connection(reuse=True).message)
    _play_and_write(loop, model, out)


def _started(
    file: Path,
    library: str,
    hypotheses: tuple[str, ...],
    priors: Path | None,
    oracle: str | None,
    settings: dict[str, Any],
    model_flags: dict[str, Any],
    inputs: dict[str, Any],
) -> "tuple[Loop, LanguageOracle | None]":
    from arise_core.api import start
    from arise_core.genesets.library import LIBRARIES
    from arise_core.inputs import read_genes

    sets = None if library.lower() == "none" else library
    if sets is None and not hypotheses:
        raise click.UsageError("--library none needs at least one --hypothesis.")
    is_file = sets is not None and sets.lower() not in LIBRARIES and Path(sets).expanduser().exists()
    genes = read_genes(file, library=sets if is_file else None, **inputs)
    tell(
        f"{genes.source}: {len(genes.genes):,} of {len(genes.table):,} genes chosen ({genes.selection}).",
        *(f"Note: {note}" for note in genes.notes),
    )
    model = open_model(oracle, model_flags) if oracle in _MODELS else None
    loop = start(
        genes,
        sets,
        model or oracle or "offline",
        hypotheses=hypotheses,
        priors=priors or "default",
        **settings,
    )
    tell(*(f"Note: {note}" for note in loop.study.library.notes))
    return loop, model


def _resumed(
    out: Path, oracle: str | None, settings: dict[str, Any], model_flags: dict[str, Any]
) -> "tuple[Loop, LanguageOracle | None]":
    from arise_core.api import resume
    from arise_core.storage.runs import load_run

    if not (out / _RECORD).is_file():
        raise InputError(f"There is no {out / _RECORD} to resume. Run the command without --resume.")
    saved = load_run(out / _RECORD)
    saved = _with_round_limit(saved, settings.pop("rounds", saved.study.settings.rounds))
    study = saved.study
    fixed = study.settings.model_dump() | {"oracle": study.oracle.name}
    if saved.rounds:
        fixed["model"] = study.oracle_settings.get("model")
    _require_model(study.oracle.name, model_flags)
    for name, value in (settings | model_flags | {"oracle": oracle or study.oracle.name}).items():
        if fixed.get(name, value) != value:
            raise click.UsageError(
                f"The saved run has --{name} {fixed[name]}. To change it, start a new run."
            )
    tell(f"Resuming {study.genes.source} after round {len(saved.rounds)}, with its saved genes and library.")
    if study.oracle.name not in _MODELS:
        return resume(saved), None
    model = open_model(study.oracle.name, model_flags, saved)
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
        return with_more_rounds(run, rounds - len(run.rounds))
    settings = run.study.settings.model_copy(update={"rounds": rounds})
    return dataclasses.replace(run, study=dataclasses.replace(run.study, settings=settings))


def _require_model(oracle: str | None, model_flags: dict[str, Any]) -> None:
    if model_flags and oracle not in _MODELS:
        flag = "--" + next(iter(model_flags)).replace("_", "-")
        raise click.UsageError(f"{flag} is for a language model: --oracle {', '.join(_MODELS)}.")


def _require_writable(out: Path) -> None:
    """Found out now, before anything is paid for."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}. Give --out another folder.") from None


def _play_and_write(loop: "Loop", model: "LanguageOracle | None", out: Path) -> None:
    try:
        _play(loop, model, out)
    except (OracleError, Stopped):
        _write(loop.run, out)
        if model:
            tell(f"Used so far: {describe_usage(model.spent, model.config)}.")
        tell(f"Saved {len(loop.run.rounds)} rounds, unfinished. To go on, add --resume to the command.")
        raise
    finished = loop.run
    _write(finished, out)
    print_summary(finished)
    if model:
        reused = finished.usage.reused_answers
        click.echo(f"Used {describe_usage(model.bill, model.config)}; {reused} answers came from the cache.")
    click.echo(f"Wrote results.tsv, {_RECORD} and report.html to {out}")
    if finished.rounds and all(played.failed for played in finished.rounds):
        raise OracleError(f"No round got a usable answer: {finished.rounds[-1].answer.failure}.")


def _play(loop: "Loop", model: "LanguageOracle | None", out: Path) -> None:
    from arise_core.storage.runs import save_run

    saved_at = time.monotonic()
    with _stop_on_signals() as stop, progress_display() as progress:
        task = progress.add_task("Round 1", total=loop.study.settings.rounds, completed=len(loop.run.rounds))
        while played := loop.step(stop):
            used = f", {describe_usage(model.spent, model.config)}" if model else ""
            state = f"Round {played.number}, {played.candidates_left} pathways undecided{used}"
            progress.update(task, completed=played.number, description=state)
            if stop.is_set() and not loop.finished:
                raise Stopped("The run was stopped.")
            # A killed process gets no chance to save.
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
                save_run(loop.run, out / _RECORD)
                saved_at = time.monotonic()


@contextmanager
def _stop_on_signals() -> Iterator[threading.Event]:
    """Ctrl-C, or a scheduler's SIGTERM, ends the run between rounds, where it can be saved."""
    stop = threading.Event()
    handlers = {}
    # Only the main thread may set handlers.
    with suppress(ValueError):
        for number in (signal.SIGINT, signal.SIGTERM):
            handlers[number] = signal.signal(number, lambda *_: stop.set())
    try:
        yield stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _write(run: "Run", out: Path) -> None:
    from arise_core.documents import write_file
    from arise_core.storage.runs import save_run

    # First, since the other two can be made again from it.
    save_run(run, out / _RECORD)

    from arise_core.exports.report import report_html
    from arise_core.exports.tables import results_tsv

    write_file(out / "results.tsv", results_tsv(run))
    write_file(out / "report.html", report_html(run).encode())
