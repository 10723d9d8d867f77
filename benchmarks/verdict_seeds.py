"""Do the quick preset's verdicts and controls come out right on every seed?

    python benchmarks/verdict_seeds.py            # seeds 1 to 10
    python benchmarks/verdict_seeds.py 11 12      # these seeds

Exits with status 1 unless every claim is supported.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.claims import all_claims, judge
from simulations.verifying.verification import preset_studies, simulate
from simulations.verifying.warm_up import compile_kernels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seeds", nargs="*", type=int, default=range(1, 11))
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()

    needed = {name for claim in all_claims() for name in claim.studies}
    outcomes: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    right = 0
    for seed in options.seeds:
        studies = {name: study for name, study in preset_studies("quick", seed).items() if name in needed}
        compile_kernels(studies.values())
        wall, cpu = time.perf_counter(), time.process_time()
        with TemporaryDirectory() as folder:
            verdicts = judge(simulate(studies, Path(folder), options.workers))
        took = f"{time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} s of CPU"
        print(f"seed {seed} ({took}):", ", ".join(f"{v.claim} {v.verdict}" for v in verdicts), flush=True)
        right += all(verdict.verdict == "supported" for verdict in verdicts)
        for verdict in verdicts:
            roles = [("case" if case.required else "further", case) for case in verdict.evidence]
            for role, case in [*roles, *(("control", control) for control in verdict.controls)]:
                outcomes[verdict.claim, role, case.subject][case.outcome] += 1
                if not {"case": case.outcome == "supported", "control": case.rejected}.get(role, True):
                    print(f"  {verdict.claim} {role}, {case.subject}: {case.outcome}. {case.finding}")

    print()
    for (claim, role, subject), counts in outcomes.items():
        print(f"{claim:<11}{role:<9}{subject:<45}", ", ".join(f"{n} {name}" for name, n in counts.items()))
    print(f"\nEvery verdict and control is right on {right} of {len(options.seeds)} seeds.")
    sys.exit(right != len(options.seeds))


if __name__ == "__main__":
    main()
