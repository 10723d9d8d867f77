import numpy as np

from benchmarks.harness import Benchmark, Measurement, Peer
from benchmarks.table import rows


def test_goals_are_judged_and_absent_peers_named():
    peers = Peer("slow", bool, print, most_share=0.1), Peer("missing", bool, print)
    found = Measurement(np.ones(2), np.array([[2.0, 7.0]] * 2), {"slow": np.array([[30.0, 6.0]] * 2)})
    assert list(rows(Benchmark("job", 1000, print, 1.5, peers), found)) == [
        "| job | 1,000 | ours | 2000 | 2 (0) | 1 | 7.000 | ≤ 1.5 draws: **missed** |",
        "| job | 1,000 | slow | 30000 | 30 (0) | 15 | 6.000 | ≥ 10 times ours: met |",
        "| job | 1,000 | missing | absent |  |  |  |  |",
    ]
