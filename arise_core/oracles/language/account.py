"""What a run has paid for, kept on disk, because its saved rounds lack the batch that was interrupted."""

from contextlib import suppress
from pathlib import Path

from arise_core.documents import write_file
from arise_core.errors import InputError
from arise_core.oracles.protocol import Usage


class Account:
    """Holds every cost that has left the answer cache. `recorded` is the part that is in the run's rounds."""

    def __init__(self, path: Path, recorded: Usage) -> None:
        self._path = path
        try:
            booked = Usage.model_validate_json(path.read_bytes())
        except (OSError, ValueError):
            booked = Usage()
        self.unrecorded = Usage(**{name: max(n - getattr(recorded, name), 0) for name, n in booked})
        self._total = recorded + self.unrecorded

    def book(self, usage: Usage) -> None:
        if usage.calls or usage.tokens:
            self._total += usage.model_copy(update={"reused_answers": 0})
            with suppress(InputError):
                write_file(self._path, self._total.model_dump_json(exclude={"reused_answers"}).encode())
