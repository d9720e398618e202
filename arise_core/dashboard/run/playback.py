"""Which round a tab shows, and what its controls do. It makes no Streamlit call."""

import time
from dataclasses import dataclass

from arise_core.dashboard.worker import Worker
from arise_core.results.run import Run

# Seconds between rounds.
SPEEDS = {"Slow": 3.0, "Medium": 1.0, "Fast": 0.25}
# A round that lands within this many seconds shows at once, with no polling.
_BRIEF_WAIT = 0.3
_LONGEST_SKIP = 2


@dataclass
class Playback:
    """Looking back changes nothing in the run: recorded rounds are replayed, and never asked again."""

    worker: Worker
    # None follows the latest round.
    cursor: int | None = None
    _replayed_at: float | None = None
    _earlier: Run | None = None

    @property
    def playing(self) -> bool:
        return self._replayed_at is not None or self.worker.state == "playing"

    @property
    def moving(self) -> bool:
        return self.playing or self.worker.active

    def view(self, run: Run) -> Run:
        if self.cursor is None:
            return run
        if self._earlier is None or len(self._earlier.rounds) != self.cursor:
            self._earlier = run.at(self.cursor)
        return self._earlier

    def play(self) -> None:
        if self.cursor is None and self.worker.state == "finished":
            self.cursor = 0
        if self.cursor is None:
            self.worker.play()
        else:
            self._replayed_at = time.monotonic()

    def pause(self) -> None:
        self._replayed_at = None
        self.worker.pause()
        self.worker.wait(_BRIEF_WAIT)

    def step(self) -> None:
        if self.cursor is None:
            self.worker.step()
            self.worker.wait(_BRIEF_WAIT)
        else:
            self.seek(self.cursor + 1)

    def back(self) -> None:
        self.seek((len(self.worker.run.rounds) if self.cursor is None else self.cursor) - 1)

    def run_to_end(self) -> None:
        self.seek(None)
        self.worker.run_to_end()

    def seek(self, number: int | None) -> None:
        self._replayed_at = None
        self.cursor = None if number is None or number >= len(self.worker.run.rounds) else max(number, 0)

    def set_speed(self, speed: str) -> None:
        self.worker.delay = SPEEDS[speed]
        # This also ends a rush to the end.
        if self.worker.state == "playing":
            self.worker.play()

    def tick(self, now: float) -> None:
        """Move a replay on. Where the record ends, the run itself takes over."""
        if self._replayed_at is None or self.cursor is None:
            return
        due, into_next = divmod(now - self._replayed_at, self.worker.delay)
        # After a stall, or a visit to another page, it goes on from where it was.
        self.cursor += min(int(due), _LONGEST_SKIP)
        self._replayed_at = now - into_next
        if self.cursor >= len(self.worker.run.rounds):
            self.seek(None)
            if self.worker.state == "paused":
                self.worker.play()
