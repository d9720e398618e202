"""A command's output folder: checked before the work, then written whole or not at all."""

import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import click

from arise_core.errors import InputError


def require_writable(out: Path, names: Iterable[str], inputs: Iterable[str | Path | None]) -> None:
    """Found out now, before anything is paid for. `inputs` may hold library keys too."""
    sources = [Path(source).expanduser() for source in inputs if source]
    for path in (out / name for name in names):
        if any(_same_file(path, source) for source in sources):
            raise click.UsageError(
                f"--out would overwrite {click.format_filename(path)}, which is an input. "
                "Choose another folder."
            )
        with suppress(OSError):
            if path.is_dir():
                raise InputError(f"Cannot write {path}: it is a folder. Give --out another folder.")
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"Cannot write to {out}: {error.strerror}. Give --out another folder.") from None


def write_outputs(out: Path, contents: Mapping[str, bytes]) -> None:
    from arise_core.documents import remove_drafts, write_files
    from arise_core.text.findings import listed

    write_files({out / name: data for name, data in contents.items()})
    for name in contents:
        remove_drafts(out / name)
    # A folder of figures is named once.
    names = list(dict.fromkeys("".join(name.partition("/")[:2]) for name in contents))
    click.echo(f"Wrote {listed(names)} to {click.format_filename(out)}")


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False
