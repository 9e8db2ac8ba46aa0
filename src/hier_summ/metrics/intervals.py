"""How far a mean over a few meetings can be trusted."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 2000


def confidence_interval(values: Sequence[float]) -> tuple[float, float]:
    """A 95% percentile-bootstrap interval of the mean. To compare two systems, pass their per-meeting differences."""
    generator, sample = np.random.default_rng(0), np.asarray(values, dtype=float)
    means = [generator.choice(sample, len(sample)).mean() for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)
