"""What one server holds at most: for one person, or in shared mode for a class."""

import math
import os
from dataclasses import dataclass

from arise_core.documents import MOST_MEMORY

SHARED_VARIABLE = "ARISE_SHARED"
MB = 1 << 20


@dataclass(frozen=True)
class Limits:
    # The reader's own limit on a file.
    upload_bytes: int = 200 * MB
    held_upload_bytes: int = 1000 * MB
    # What opening an uploaded run may take.
    document_memory: int = MOST_MEMORY
    runs_in_memory: int = 8
    # A run that no tab has looked at for this long leaves memory. It reopens from disk.
    idle_seconds: float = 3600
    # A run that no tab has looked at for this long pauses.
    unwatched_seconds: float = math.inf
    playing_runs: float = math.inf
    playing_runs_each: float = math.inf
    open_tabs: float = math.inf
    saved_runs_each: float = math.inf
    disk_bytes: float = math.inf
    kept_days: float = math.inf
    rounds: int = 5000
    requests_at_once: int = 64
    # The largest budget of a run that the server's own key pays for.
    tokens_on_server_key: int | None = None


PERSONAL = Limits()
CLASSROOM = Limits(
    upload_bytes=25 * MB,
    held_upload_bytes=200 * MB,
    document_memory=400 * MB,
    runs_in_memory=40,
    idle_seconds=900,
    unwatched_seconds=300,
    playing_runs=40,
    playing_runs_each=2,
    open_tabs=200,
    saved_runs_each=20,
    disk_bytes=2000 * MB,
    kept_days=14,
    rounds=600,
    requests_at_once=4,
    tokens_on_server_key=200_000,
)


def is_shared() -> bool:
    return os.environ.get(SHARED_VARIABLE, "").strip().lower() not in ("", "0", "false", "no", "off")


def limits() -> Limits:
    return CLASSROOM if is_shared() else PERSONAL
