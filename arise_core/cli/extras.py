"""What a command does only when asked: regulators, the workbook, and figures as files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli.outputs import require_writable, write_outputs
from arise_core.cli.terminal import tell

if TYPE_CHECKING:
    from arise_core.results.run import Run

_REGULATORS, _WORKBOOK, _FIGURES = "regulators.tsv", "results.xlsx", "figures"
_RUN_FIGURES = ("dot",)
_REGULATOR_FIGURES = ("regulators", "regulator_targets")

regulators_option = click.option(
    "--regulators",
    "network",
    metavar="NETWORK",
    help="Name the regulators too, from a table of source, target and weight, or from 'collectri', "
    "which is fetched once.",
)
_workbook_option = click.option("--workbook", is_flag=True, help=f"Write {_WORKBOOK} too.")
_figures_option = click.option(
    "--figures",
    multiple=True,
    type=click.Choice(["svg", "pdf", "png"], case_sensitive=False),
    help=f"Write the figures to {_FIGURES}/ in this format. Repeat for more.",
)


@dataclass(frozen=True)
class Extras:
    network: str | None
    workbook: bool
    figures: tuple[str, ...]

    def check(self, out: Path, inputs: list[Any]) -> None:
        """Found out before the work, like the other outputs."""
        names = [_REGULATORS] * bool(self.network) + [_WORKBOOK] * self.workbook
        require_writable(out, names, [*inputs, self.network])
        if self.figures:
            from arise_core.exports.figures import require_kaleido

            require_kaleido()
            require_writable(out / _FIGURES, [], [])

    def write(self, run: "Run", out: Path) -> None:
        """After the run's own files, which a missing browser must not cost."""
        from arise_core import plot
        from arise_core.exports.regulators import regulators_tsv
        from arise_core.exports.workbook import results_xlsx
        from arise_core.text.regulators import headline

        found = run.study.regulators
        files = {_WORKBOOK: results_xlsx(run)} if self.workbook else {}
        if found:
            click.echo("".join(filter(str.isprintable, " ".join([headline(found), *found.warnings]))))
            tell(*(f"Note: {note}" for note in found.network_notes))
            files[_REGULATORS] = regulators_tsv(run)
        if files:
            write_outputs(out, files)
        if self.figures:
            from arise_core.exports.figures import draw

            figures = {
                name: getattr(plot, name)(run) for name in _RUN_FIGURES + _REGULATOR_FIGURES * bool(found)
            }
            named = {
                f"{name}.{ending}": figure for ending in self.figures for name, figure in figures.items()
            }
            write_outputs(out / _FIGURES, draw(named))
        written = {*files, *[_FIGURES] * bool(self.figures)}
        for name in sorted({_REGULATORS, _WORKBOOK, _FIGURES} - written):
            if (out / name).exists():
                tell(f"Note: {click.format_filename(out / name)} is older than this run.")


def extras_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets them as one keyword, `extras`."""

    @regulators_option
    @_workbook_option
    @_figures_option
    @wraps(command)
    def with_extras(network: str | None, workbook: bool, figures: tuple[str, ...], **others: Any) -> Any:
        return command(extras=Extras(network, workbook, figures), **others)

    return with_extras
