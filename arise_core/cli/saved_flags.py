"""The flags that cannot change on resuming."""

from typing import Any

import click

from arise_core.cli.run_options import require_model


def require_as_saved(
    what: str,
    saved: dict[str, Any],
    oracle: str | None,
    settings: dict[str, Any],
    model_flags: dict[str, Any],
) -> None:
    """`saved` has the values that are fixed, among them the "oracle"."""
    require_model(saved["oracle"], model_flags)
    for name, value in (settings | model_flags | {"oracle": oracle or saved["oracle"]}).items():
        if saved.get(name, value) != value:
            flag = f"--{name.replace('_', '-')} {saved[name]}"
            raise click.UsageError(f"The saved {what} has {flag}. To change it, start a new {what}.")
