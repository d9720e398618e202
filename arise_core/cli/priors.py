"""`arise priors`: learn from tables whose pathways are known."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from arise_core.cli.terminal import progress_display, tell
from arise_core.errors import InputError

_FILE = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("manifest", type=_FILE)
@click.option("--out", type=_FILE, required=True, metavar="FILE", help="JSON, gzipped if it ends in .gz.")
@click.option(
    "--add-to", type=_FILE, metavar="FILE", help="Earlier priors to start from. May be --out itself."
)
def priors(manifest: Path, out: Path, add_to: Path | None) -> None:
    """Learn priors from the ranked tables in MANIFEST, for `arise run --priors`.

    MANIFEST is a TSV or CSV with the columns `file` (a path from the manifest's folder) and `targets`
    (pathway ids, separated by semicolons). `id` and `direction` (up or down) are optional.
    """
    from arise_core.genesets.corpus import learn_priors, read_manifest
    from arise_core.genesets.priors import load_priors, save_priors

    if out.is_dir():
        raise click.UsageError(f"--out needs a file, and {out} is a folder. Try {out / 'priors.json.gz'}.")
    tables = read_manifest(manifest)
    if out.resolve() in {path.resolve() for path in (manifest, *(table.path for table in tables))}:
        raise click.UsageError(f"--out would overwrite {out}, which is an input. Choose another file.")
    with _locked(out), progress_display() as progress:
        existing = load_priors(add_to) if add_to else None
        task = progress.add_task("Reading tables", total=len(tables))
        learned = learn_priors(
            tables,
            title=click.format_filename(manifest.name),
            existing=existing,
            progress=lambda _: progress.advance(task),
        )
        save_priors(learned, out)

    added = len(learned.tables) - (len(existing.tables) if existing else 0)
    if added < len(tables):
        tell(f"Note: left out {len(tables) - added} of {len(tables)} tables, whose id is already counted.")
    click.echo(
        f"Learned from {added} new tables. "
        f"{click.format_filename(out)} now holds {len(learned.tables)} tables "
        f"and {len(learned.occurrences)} pathways."
    )


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    """From reading the earlier priors to writing the new, so that two commands at once lose no table."""
    from filelock import FileLock, Timeout

    lock = FileLock(f"{out.resolve()}.lock")
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            tell(f"Waiting for another command that is writing {out}.")
            lock.acquire()
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}. Choose another place.") from None
    try:
        yield
    finally:
        lock.release()
