"""The files of one run in its output folder."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from arise_core.cli.outputs import write_outputs
from arise_core.cli.terminal import tell
from arise_core.errors import AriseError, InputError

if TYPE_CHECKING:
    from arise_core.results.run import Run

_RESULTS, _RECORD, _REPORT = "results.tsv", "run.json", "report.html"
# Takes the place of the record while a run plays beside earlier outputs, which must go on agreeing.
_IN_PROGRESS = "run.in-progress.json"
THEMES, REGULATORS, WORKBOOK, FIGURES = "themes.gmt", "regulators.tsv", "results.xlsx", "figures"
NAMES = (_RESULTS, _RECORD, _REPORT, _IN_PROGRESS)


def load_latest(out: Path) -> "Run":
    from arise_core.storage.runs import load_run

    for name in (_IN_PROGRESS, _RECORD):
        if (out / name).is_file():
            return load_run(out / name)
    raise InputError(f"There is no {out / _RECORD} to resume. Run the command without --resume.")


def save_progress(run: "Run", out: Path) -> None:
    """A killed process gets no chance to save."""
    from arise_core.storage.runs import save_run

    is_taken = any((out / name).exists() for name in (_RESULTS, _REPORT, _IN_PROGRESS))
    save_run(run, out / (_IN_PROGRESS if is_taken else _RECORD))


def write_run(run: "Run", out: Path, more: Callable[["Run"], dict[str, bytes]] | None = None) -> None:
    """`more` makes other files of this run, which are written with its own or not at all."""
    from arise_core.exports.report import report_html
    from arise_core.exports.tables import results_tsv
    from arise_core.exports.themes import themes_gmt
    from arise_core.storage.runs import dump_run, save_run

    is_saved = False
    if run.study.oracle.is_language_model:
        # What was paid for must outlast a failure, or a kill while the old record makes way for the new.
        with suppress(InputError):
            save_run(run, out / _IN_PROGRESS)
            is_saved = True
    try:
        files = {_RESULTS: results_tsv(run), _RECORD: dump_run(run), _REPORT: report_html(run).encode()}
        files |= {THEMES: gmt} if (gmt := themes_gmt(run)) else {}
        files |= more(run) if more else {}
        write_outputs(out, files)
    except AriseError:
        if is_saved:
            tell("The rounds are saved. Put right what follows, then add --resume to the command.")
        raise
    (out / _IN_PROGRESS).unlink(missing_ok=True)
    _tidy(out, {out / name for name in files})


def _tidy(out: Path, written: set[Path]) -> None:
    """Remove what a kill left half written, and name the outputs of another run that still stand."""
    from arise_core.documents import remove_drafts

    others = [out / name for name in (_IN_PROGRESS, THEMES, REGULATORS, WORKBOOK)]
    for path in others:
        remove_drafts(path)
    figures = sorted((out / FIGURES).glob("*"))
    others += figures if written.intersection(figures) else [out / FIGURES] * bool(figures)
    tell(
        *(f"Note: {path} is older than this run." for path in others if path not in written and path.exists())
    )
