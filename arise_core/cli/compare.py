"""`arise compare`: analyse several contrasts, and write their results, the report and the comparison."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli.extras import regulators_option
from arise_core.cli.input_options import input_options
from arise_core.cli.model_options import check_model, describe_model_runs, model_options, open_model
from arise_core.cli.outputs import require_writable, write_outputs
from arise_core.cli.playing import stop_on_signals, watching
from arise_core.cli.run_options import FILE, MODELS, chosen_libraries, require_model, run_options, split_flags
from arise_core.cli.saved_flags import require_as_saved
from arise_core.cli.terminal import progress_display, tell
from arise_core.errors import InputError, OracleError, Stopped

if TYPE_CHECKING:
    from arise_core.comparing import ComparisonLoop
    from arise_core.oracles.language.oracle import LanguageOracle
    from arise_core.results.comparison import Comparison

_RECORD, _CELL_TYPES, _REGULATORS = "comparison.zip", "cell_types.tsv", "regulators.tsv"
# Holds the work while it is unfinished, so that the outputs of an earlier comparison go on agreeing.
_IN_PROGRESS = "comparison.in-progress.zip"
_NAMES = (
    "results.tsv",
    "pathways.tsv",
    "report.html",
    "results.xlsx",
    _CELL_TYPES,
    _REGULATORS,
    _RECORD,
    _IN_PROGRESS,
)
_SAVE_SECONDS = 30
_SHOWN_CALLS, _SHOWN_NOTES = 4, 8


@click.command()
@click.argument("files", type=FILE, nargs=-1, metavar="FILE...")
@click.option("--out", type=FILE, required=True, metavar="DIR", help="The folder to write to.")
@click.option(
    "--only",
    multiple=True,
    metavar="NAME[=NEW]",
    help="Take this contrast, perhaps under a new name. Repeat for more, in the order that you want.",
)
@run_options
@click.option("--resume", is_flag=True, help="Go on with the comparison in DIR. FILE is not needed.")
@regulators_option
@input_options
@model_options
def compare(
    files: tuple[Path, ...],
    out: Path,
    only: tuple[str, ...],
    libraries: tuple[str, ...],
    hypotheses: tuple[str, ...],
    priors: Path | None,
    oracle: str | None,
    resume: bool,
    network: str | None,
    estimate: bool,
    inputs: dict[str, Any],
    **flags: Any,
) -> None:
    """Compare the contrasts or clusters in FILE..., and write results.tsv, report.html and comparison.zip."""
    from arise_core.comparing import start_comparison

    settings, model_flags = split_flags(flags)
    if resume:
        loop, model = _resumed(out, oracle, network, settings, model_flags)
    elif not files:
        raise click.UsageError("Give the FILE or files to compare, or --resume.")
    else:
        require_model(oracle, model_flags)
        sets = chosen_libraries(libraries)
        lists, unread = _read(files, sets, only, inputs, suggest=not libraries)
        model = open_model(oracle, model_flags, out) if oracle in MODELS else None
        options = {"unread": unread, "hypotheses": hypotheses, "priors": priors or "default", **settings}
        loop = start_comparison(lists, sets, model or oracle or "offline", regulators=network, **options)
        tell(*(f"Note: {note}" for note in loop.comparison.recipe.library.notes))

    if model and (waiting := [each.run for each in map(loop.loop_of, loop.comparison.unsettled) if each]):
        tell(*describe_model_runs(model, waiting))
    if estimate:
        tell("Nothing was sent." if model else "This oracle sends nothing and costs nothing.")
        return
    require_writable(out, _NAMES, [*files, inputs.get("background"), priors, network, *libraries])
    if model and not loop.comparison.finished:
        check_model(model)
    _write(_play(loop, model, out), out)


def _read(
    files: tuple[Path, ...],
    libraries: list[str],
    only: tuple[str, ...],
    inputs: dict[str, Any],
    *,
    suggest: bool,
) -> tuple[dict[str, Any], dict[str, str]]:
    from arise_core.comparing import own_sets
    from arise_core.inputs import inspect_contrasts
    from arise_core.inputs.options import listed

    found = inspect_contrasts(*files, library=own_sets(libraries), **inputs)
    present = [*found.lists, *found.problems]
    wanted = [(name, name) if name in present else name.rpartition("=")[::2] for name in only or present]
    for typed, (old, _) in zip(only, wanted, strict=False):
        if old not in present:
            raise InputError(
                f"There is no contrast called {typed!r}. Give --only one of: {listed(present, 30)}."
            )
    if len({new for _, new in wanted}) < len(wanted):
        raise InputError("Each contrast needs a name of its own. Two in --only are the same.")
    lists = {new: found.lists[old] for old, new in wanted if old in found.lists}
    about: dict[str, list[str]] = {}
    for name, genes in lists.items():
        for note in genes.notes:
            about.setdefault(note, []).append(name)
    notes = sorted(about.items(), key=lambda item: -len(item[1]))
    tell(*(f"Note ({listed(names, 3)}): {note}" for note, names in notes[:_SHOWN_NOTES]))
    if len(notes) > _SHOWN_NOTES:
        tell(f"{len(notes) - _SHOWN_NOTES:,} more notes on the reading are in the workbook's About sheet.")
    if suggest and any(genes.is_markers for genes in lists.values()):
        tell("Note: this looks like a table of markers. To name the clusters, add --library celltypes.")
    return lists, {new: found.problems[old] for old, new in wanted if old in found.problems}


def _resumed(
    out: Path, oracle: str | None, network: str | None, settings: dict[str, Any], model_flags: dict[str, Any]
) -> "tuple[ComparisonLoop, LanguageOracle | None]":
    from arise_core.comparing import ComparisonLoop, with_network
    from arise_core.settings import make_settings
    from arise_core.storage.comparisons import load_comparison

    path = next((out / name for name in (_IN_PROGRESS, _RECORD) if (out / name).is_file()), None)
    if path is None:
        raise InputError(f"There is no comparison in {out} to resume. Run the command without --resume.")
    saved = with_network(load_comparison(path), network)
    recipe = saved.recipe
    fixed = make_settings(**recipe.settings).model_dump()
    fixed |= {"oracle": recipe.oracle.name, "model": recipe.oracle_settings.get("model")}
    require_as_saved("comparison", fixed, oracle, settings, model_flags)
    tell(f"Resuming {saved.source}, with {len(saved.unsettled)} of {len(saved.contrasts)} contrasts to go.")
    if recipe.oracle.name not in MODELS:
        return ComparisonLoop(saved), None
    model = open_model(recipe.oracle.name, recipe.oracle_settings | model_flags, out)
    return ComparisonLoop(saved.with_oracle(model.config.model_dump(mode="json")), model), model


def _play(loop: "ComparisonLoop", model: "LanguageOracle | None", out: Path) -> "Comparison":
    from arise_core.oracles.language.config import describe_bill
    from arise_core.storage.comparisons import save_comparison

    saved_at, total = time.monotonic(), len(loop.comparison.contrasts)
    with stop_on_signals() as stop, progress_display() as progress, watching(model):
        task = progress.add_task(f"0 of {total} contrasts", total=total)

        def advance(comparison: "Comparison") -> None:
            nonlocal saved_at
            done = total - len(comparison.unsettled)
            progress.update(task, completed=done, description=f"{done} of {total} contrasts")
            if time.monotonic() - saved_at > _SAVE_SECONDS and not comparison.finished:
                save_comparison(comparison, out / _IN_PROGRESS)
                saved_at = time.monotonic()

        try:
            if model:
                # From here on a kill leaves a comparison that knows its account.
                save_comparison(loop.comparison, out / _IN_PROGRESS)
            return loop.finish(advance, stop)
        except (OracleError, Stopped):
            save_comparison(loop.comparison, out / _IN_PROGRESS)
            done = total - len(loop.comparison.unsettled)
            tell(f"Saved {done} of {total} contrasts, unfinished. To go on, add --resume to the command.")
            raise
        finally:
            if model:
                tell(f"Used in all: {describe_bill(model.spent, model.config)}.")


def _write(comparison: "Comparison", out: Path) -> None:
    from arise_core.exports import comparison_files as files
    from arise_core.exports.regulators import regulators_tsv
    from arise_core.storage.comparisons import dump_comparison

    contents = {
        "results.tsv": files.comparison_tsv(comparison),
        "pathways.tsv": files.table_tsv(comparison.pathways),
    }
    if comparison.names_cell_types:
        contents[_CELL_TYPES] = files.table_tsv(comparison.cell_types)
    if comparison.regulators:
        contents[_REGULATORS] = regulators_tsv(comparison)
    contents["results.xlsx"] = files.comparison_xlsx(comparison)
    contents["report.html"] = files.comparison_html(comparison).encode()
    write_outputs(out, contents | {_RECORD: dump_comparison(comparison)})
    for stale in {_IN_PROGRESS, _CELL_TYPES, _REGULATORS} - contents.keys():
        (out / stale).unlink(missing_ok=True)
    for line in _summary(comparison):
        # Names come from files, and must not steer the terminal.
        click.echo("".join(character if character.isprintable() else " " for character in line))


def _summary(comparison: "Comparison") -> list[str]:
    from arise_core.text import comparison as words
    from arise_core.text.regulators import headline

    if comparison.names_cell_types:
        found = {
            row.cluster: f"unclear. {row.note}"
            if row.note
            else f"{row.cell_type} ({', '.join(row.markers[:5])})"
            for row in comparison.cell_types.itertuples()
        }
    else:
        found = {
            row.contrast: "; ".join(row.calls[:_SHOWN_CALLS] + ["..."] * (len(row.calls) > _SHOWN_CALLS))
            or ("not analysed" if row.note else "no call")
            for row in words.contrast_table(comparison).itertuples()
        }
    width = min(max(map(len, found)), 40)
    regulators = comparison.regulators
    cautions = [
        *comparison.warnings,
        *dict.fromkeys(text for each in regulators.values() for text in each.warnings),
    ]
    return [
        words.summary(comparison),
        f"Library: {comparison.recipe.library.title}. Oracle: {comparison.recipe.oracle.label}.",
        *(f"  {name:<{width}}  {text}" for name, text in found.items()),
        *(f"{name}: {headline(each)}" for name, each in regulators.items()),
        *(f"Warning: {caution}" for caution in cautions),
    ]
