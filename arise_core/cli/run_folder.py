"""The files of one run in its output folder."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from arise_core.cli.outputs import write_outputs
from arise_core.cli.terminal import tell
from arise_core.errors import InputError

if TYPE_CHECKING:
    from arise_core.results.run import Run

_RESULTS, _RECORD, _REPORT = "results.tsv", "run.json", "report.html"
# Takes the place of the record while a run plays beside earlier outputs, which must go on agreeing.
_IN_PROGRESS = "run.in-progress.json"
THEMES = "themes.gmt"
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


def write_run(run: "Run", out: Path, more: dict[str, bytes] | None = None) -> None:
    """`more` are other files of this run, which are written with its own or not at all."""
    from arise_core.documents import remove_drafts
    from arise_core.exports.report import report_html
    from arise_core.exports.tables import results_tsv
    from arise_core.exports.themes import themes_gmt
    from arise_core.storage.runs import dump_run

    gmt = themes_gmt(run)
    try:
        files = {_RESULTS: results_tsv(run), _RECORD: dump_run(run), _REPORT: report_html(run).encode()}
        write_outputs(out, files | ({THEMES: gmt} if gmt else {}) | (more or {}))
    except InputError:
        if run.study.oracle.is_language_model:
            with suppress(InputError):
                save_progress(run, out)
                tell("The rounds are saved. Once there is room, add --resume to the command.")
        raise
    if not gmt and (out / THEMES).exists():
        tell(f"Note: {out / THEMES} is older than this run.")
    (out / _IN_PROGRESS).unlink(missing_ok=True)
    remove_drafts(out / _IN_PROGRESS)
