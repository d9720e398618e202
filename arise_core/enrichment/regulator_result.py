"""What was found about the regulators of one table."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from arise_core.errors import InputError

# As for pathways. "enriched" is a call.
RegulatorStatus = Literal["enriched", "covered", "unconfirmed", "not_enriched"]
UNSIGNED_NOTE = (
    "These genes have no directions, so the test is unsigned: it shows whose targets are in the list, and "
    "cannot tell an activated regulator from an inhibited one."
)
COEXPRESSION_NOTE = (
    "The genes were not chosen by significance, so fold changes were ignored and the scores were lowered to "
    "allow for genes that move together by chance. Treat a regulator as a lead."
)


@dataclass(frozen=True)
class Regulator:
    name: str
    score: float
    p: float
    q: float
    status: RegulatorStatus
    # Its targets in the table; and of those in the gene list, how many moved with and against its activity.
    size: int
    agreeing: int
    opposing: int
    # The regulator's own gene, if the table has it.
    gene: str | None = None
    own_log2fc: float | None = None
    covered_by: str | None = None
    # A call's p-value without the other calls' targets.
    p_added: float | None = None
    # Targets with their weights, those that add most to the score first. Kept for the leading regulators.
    targets: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()


@dataclass(frozen=True)
class Regulators:
    """`tested` has the calls first, then the rest by the size of their score."""

    network: str
    signed: bool
    matched: bool
    allows_coexpression: bool
    alpha: float
    min_targets: int
    tested: tuple[Regulator, ...]
    network_notes: tuple[str, ...] = ()
    credit: str = ""

    @property
    def calls(self) -> list[Regulator]:
        return [regulator for regulator in self.tested if regulator.status == "enriched"]

    @property
    def warnings(self) -> list[str]:
        """What must be said wherever the regulators are shown."""
        return [UNSIGNED_NOTE] * (not self.signed) + [COEXPRESSION_NOTE] * self.allows_coexpression

    def named(self, name: str) -> Regulator:
        alike = [regulator for regulator in self.tested if regulator.name.lower() == str(name).lower()]
        if alike:
            return min(alike, key=lambda regulator: regulator.name != name)
        raise InputError(f'No regulator called "{name}" was tested. The first is "{self.tested[0].name}".')

    def folded_under(self, call: Regulator) -> list[Regulator]:
        return [regulator for regulator in self.tested if regulator.covered_by == call.name]

    def activity(self, regulator: Regulator) -> Literal["activated", "inhibited"] | None:
        if not self.signed:
            return None
        return "activated" if regulator.score >= 0 else "inhibited"

    @property
    def table(self) -> pd.DataFrame:
        """One row for each tested regulator, best first. docs/regulators.md explains the columns."""
        table = pd.DataFrame(
            {
                "regulator": row.name,
                "activity": self.activity(row),
                "score": row.score,
                "q": row.q,
                "status": row.status,
                "covered_by": row.covered_by or "",
                "p": row.p,
                "p_added": row.p_added,
                "targets": row.size,
                "agreeing": row.agreeing,
                "opposing": row.opposing,
                "own_log2fc": row.own_log2fc,
                "genes": list(row.targets[: min(row.agreeing, 10)]),
                "test": "signed" if self.signed else "unsigned",
            }
            for row in self.tested
        ).astype({"p_added": float, "own_log2fc": float})
        table.attrs["notes"] = [*self.warnings, *self.network_notes, *filter(None, [self.credit])]
        return table
