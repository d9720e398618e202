"""The `arise` command. Subcommands import the library only when they run, to keep `--help` quick."""

from typing import Any

import click

from arise_core import __version__
from arise_core.cli.check import check
from arise_core.cli.compare import compare
from arise_core.cli.priors import priors
from arise_core.cli.run import run
from arise_core.cli.themes import themes
from arise_core.errors import AriseError, ChoiceNeeded

EXIT_FAILED = 1
EXIT_MUST_CHOOSE = 3


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ChoiceNeeded as error:
            click.echo(f"{error.question} Choose with {error.flag}.", err=True)
            for choice in error.choices:
                click.echo(f"  {choice}", err=True)
            ctx.exit(EXIT_MUST_CHOOSE)
        except AriseError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(EXIT_FAILED)


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(__version__)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="The dashboard's port.  [default: 8501, or the next]"
)
@click.option("--no-browser", is_flag=True, help="Do not open the dashboard in a browser.")
@click.option("--shared", is_flag=True, help="Serve a class: keep visitors apart, and limit what each holds.")
@click.option("--host", default="127.0.0.1", help="With --shared, the address to listen on, such as 0.0.0.0.")
@click.pass_context
def main(ctx: click.Context, port: int | None, no_browser: bool, shared: bool, host: str) -> None:
    """Pathway enrichment that shows its reasoning. With no command, opens the dashboard."""
    if ctx.invoked_subcommand is None:
        from arise_core.cli.serve import serve

        serve(host=host, port=port, browser=not no_browser, shared=shared)


main.add_command(check)
main.add_command(run)
main.add_command(compare)
main.add_command(themes)
main.add_command(priors)
