"""CollecTRI, whose terms keep it out of the package: fetched when the user asks, and kept for later."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arise_core.documents import write_file
from arise_core.errors import InputError
from arise_core.inputs import Upload
from arise_core.paths import home

KEY = "collectri"
TITLE = "CollecTRI"
RECORD = "https://zenodo.org/records/8192729"
_FILE = "CollecTRI_regulons.csv"
CITATION = (
    "Müller-Dott et al. (2023), Expanding the coverage of regulons from high-confidence prior knowledge for "
    "accurate estimation of transcription factor activities, Nucleic Acids Research 51:10934"
)
CREDIT = f"{TITLE}: {CITATION}. It gathers sources whose terms of use vary: see {RECORD}"
_PATIENCE_SECONDS = 30
_LARGEST_BYTES = 50 * 2**20


def address() -> str:
    return os.environ.get("ARISE_COLLECTRI_URL") or f"{RECORD}/files/{_FILE}?download=1"


def kept_path() -> Path:
    return home() / _FILE


def is_kept() -> bool:
    return kept_path().is_file()


def fetch(check: Callable[[Upload], object]) -> None:
    """Download the file, and keep it if `check` can read it: a sign-in page also arrives as a success."""
    import httpx2

    # So that the folder which a failure names is there.
    with suppress(OSError):
        home().mkdir(parents=True, exist_ok=True)
    data = bytearray()
    try:
        with httpx2.stream("GET", address(), follow_redirects=True, timeout=_PATIENCE_SECONDS) as response:
            if not response.is_success:
                raise _failure(f"the server answered {response.status_code}")
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _LARGEST_BYTES:
                    raise _failure("what arrived is far too large to be it")
    except (httpx2.HTTPError, httpx2.InvalidURL):
        raise _failure("there is no connection, or it broke off") from None
    try:
        check(Upload(_FILE, bytes(data)))
    except InputError:
        raise _failure("what arrived is not a network") from None
    write_file(kept_path(), bytes(data))
    logging.getLogger("arise").warning("Fetched %s\nIt is kept as %s", CREDIT, kept_path())


def _failure(cause: str) -> InputError:
    return InputError(
        f"{TITLE} could not be fetched: {cause}. Try again, or download {address()} and save it as "
        f"{kept_path()}"
    )
