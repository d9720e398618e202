"""What a command does only when asked: regulators, the workbook, and figures as files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arise_core.cli.outputs import require_writable
from arise_core.cli.run_folder import FIGURES, REGULATORS, WORKBOOK
from arise_core.cli.terminal import tell

if TYPE_CHECKING:
    from arise_core.results.run import Run

_RUN_FIGURES = ("explanation", "dot", "gene_map", "volcano")

regulators_option = click.option(
    "--regulators",
    "network",
    metavar="NETWORK",
    help="Name the regulators too, from a table of source, target and weight, or from 'collectri', "
    "which is fetched once.",
)
_workbook_option = click.option("--workbook", is_flag=True, help=f"Write {WORKBOOK} too.")
_figures_option = click.option(
    "--figures",
    multiple=True,
    type=click.Choice(["svg", "pdf", "png"], case_sensitive=False),
    help=f"Write the figures to {FIGURES}/ in this format. Repeat for more.",
)


@dataclass(frozen=True)
class Extras:
    network: str | None
    workbook: bool
    figures: tuple[str, ...]

    def check(self, out: Path, inputs: list[Any]) -> None:
        """Found out before the work, like the other outputs."""
        names = [REGULATORS] * bool(self.network) + [WORKBOOK] * self.workbook
        require_writable(out, names, [*inputs, self.network])
        if self.figures:
            from arise_core.exports.figures import require_kaleido

            require_kaleido()
            require_writable(out / FIGURES, [], [])

    def added_to(self, run: "Run") -> "Run":
        """A resumed run may have been started without regulators."""
        from arise_core.enrichment.regulators import run_regulators

        if self.network and not run.study.regulators:
            return run.with_regulators(run_regulators(run.study.genes, self.network, run.study.settings))
        return run

    def files(self, run: "Run") -> dict[str, bytes]:
        """Those that are written with the run's own."""
        from arise_core.exports.regulators import regulators_tsv

        files = {REGULATORS: regulators_tsv(run)} if run.study.regulators else {}
        if self.workbook:
            from arise_core.exports.workbook import results_xlsx

            files[WORKBOOK] = results_xlsx(run)
        return files | (self._figure_files(run) if self.figures else {})

    def print_summary(self, run: "Run") -> None:
        from arise_core.text.regulators import headline

        if found := run.study.regulators:
            click.echo("".join(filter(str.isprintable, " ".join([headline(found), *found.warnings]))))
            tell(*(f"Note: {note}" for note in found.network_notes))

    def _figure_files(self, run: "Run") -> dict[str, bytes]:
        from arise_core import plot
        from arise_core.exports.figures import draw

        figures = {name: getattr(plot, name)(run) for name in _RUN_FIGURES}
        if found := run.study.regulators:
            figures["regulators"] = plot.regulators(run)
            for number, call in enumerate(found.calls, start=1):
                figures[f"regulator_targets_{number}"] = plot.regulator_targets(run, call.name)
        return draw(
            {
                f"{FIGURES}/{name}.{ending}": figure
                for ending in self.figures
                for name, figure in figures.items()
            }
        )


def extras_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets them as one keyword, `extras`."""

    @regulators_option
    @_workbook_option
    @_figures_option
    @wraps(command)
    def with_extras(network: str | None, workbook: bool, figures: tuple[str, ...], **others: Any) -> Any:
        return command(extras=Extras(network, workbook, figures), **others)

    return with_extras
