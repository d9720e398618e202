"""Finding a run's pathway from what a user types."""

from difflib import get_close_matches

from arise_core.errors import InputError
from arise_core.inputs.options import listed
from arise_core.results.run import Run


def pathway_id(run: Run, pathway: str | None = None) -> str:
    """The id behind an id or a name, whatever the case. For None, the first call, or else the best row."""
    family = run.study.family
    if pathway in family.index:
        return str(pathway)
    results = run.results
    if results.empty:
        raise InputError("This run has no pathways yet.")
    if pathway is None:
        return results["pathway"].iloc[(results["status"] == "enriched").argmax()]
    wanted = str(pathway).strip().casefold()
    # Best first, since two libraries may share a name.
    for row_id, name in zip(results["pathway"], results["name"], strict=True):
        if wanted in (row_id.casefold(), name.casefold()):
            return row_id
    names = {name.casefold(): name for name in results["name"]}
    near = [key for key in names if wanted in key] or get_close_matches(wanted, names)
    hint = f"Close names: {listed(map(names.__getitem__, near))}." if near else "run.results lists them all."
    raise InputError(f'This run tested no pathway "{str(pathway)[:80]}". {hint}')
