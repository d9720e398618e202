"""Rebuild assets/ from a folder of GMT and TSV files, as described in docs/data.md."""

from pathlib import Path

import cell_type_assets
import click
import gene_assets
import library_assets
import name_assets
import prior_assets

from arise_core.paths import ASSETS

# Each step reads what the one before it wrote.
STEPS = {
    "gene tables and examples": gene_assets.build,
    "gene names": name_assets.build,
    "libraries": library_assets.build,
    "cell types": cell_type_assets.build,
    "priors": prior_assets.build,
}


@click.command(help=__doc__)
@click.argument("reference", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(reference: Path) -> None:
    for title, build in STEPS.items():
        print(f"Building the {title}")
        try:
            build(reference, ASSETS)
        except FileNotFoundError as error:
            message = f"{error.filename} is missing. docs/data.md lists the files that are needed."
            raise click.ClickException(message) from error


if __name__ == "__main__":
    main()
