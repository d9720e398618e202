"""The paper's synthetic study (appendix A.0.1) on the project's own DUETS."""

import time
from pathlib import Path

from arise_core.lessons.synthetic_study import NEVER, PUBLISHED, READINGS, Findings, study
from arise_core.lessons.synthetic_world import POLICIES, RANKINGS, ROUNDS, SEEDS, forget


def measure(shared: Path) -> dict:
    forget()
    wall, cpu = time.perf_counter(), time.process_time()
    results = {
        ranking: {reading: _summary(study(SEEDS, ranking, reading)) for reading in READINGS}
        for ranking in RANKINGS
    }
    return {
        "seeds": SEEDS,
        "rounds": ROUNDS,
        "seconds": round(time.perf_counter() - wall, 2),
        "cpu_seconds": round(time.process_time() - cpu, 2),
        "target_seconds": 20,
        "published_median_rounds": PUBLISHED,
        "by_ranking_and_reading": results,
    }


def _summary(findings: Findings) -> dict:
    """Each estimate is [value, low, high]."""
    mean, margin = findings.bands
    return {
        "median_rounds": {policy: list(found) for policy, found in findings.medians.items()},
        "runs_not_there": dict(zip(POLICIES, (findings.rounds == NEVER).sum(axis=0).tolist(), strict=True)),
        "differences": {
            f"{first} - {second}": [round(rounds, 1) for rounds in gap]
            for (first, second), gap in findings.differences.items()
        },
        "beyond_noise": [f"{faster} is faster than {slower}" for faster, slower in findings.beyond_noise],
        "recall_at_round": {
            policy: {
                str(number): [
                    round(float(mean[place, number - 1] + side * margin[place, number - 1]), 3)
                    for side in (0, -1, 1)
                ]
                for number in (25, 100, 250, ROUNDS)
            }
            for place, policy in enumerate(POLICIES)
        },
    }
