"""The `arise` command. Subcommands import the library only when they run, to keep `--help` quick."""

from typing import Any

import click

from arise_core import __version__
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
def main() -> None:
    """Pathway enrichment that shows its reasoning. With no command, opens the dashboard."""
