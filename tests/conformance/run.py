"""Compares Smelt with the pinned peers on a corpus, and prints one figure per claim.

Each module of claims/ has a function `measure(setting)` that yields Figures.
"""

import argparse
import importlib
import os
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main():
    names = sorted(path.stem for path in (HERE / "claims").glob("*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", nargs="*", metavar="CLAIM", help=f"default: all of {', '.join(names)}")
    parser.add_argument("--corpus", type=Path, default=HERE.parents[2] / "shared/corpus")
    parser.add_argument("--peers", type=Path, default=Path.home() / ".cache/smelt/peers")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build/release")
    parser.add_argument("--sample", action="store_true", help="a part of each claim's cases, for CI")
    parser.add_argument("--match", default="", help="only the corpus modules whose path holds this")
    parser.add_argument("--seed", type=int, default=1, help="of all that is generated or mutated")
    parser.add_argument("--driver", type=Path, metavar="MANIFEST",
                        help="another Vulkan driver than lavapipe, for same_results and generated_results")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--verbose", action="store_true", help="list every case that falls short")
    arguments = parser.parse_args()
    os.environ["SMELT_BUILD"] = str(arguments.build)
    sys.path.insert(0, str(HERE.parent))
    setting = importlib.import_module("conformance.setting").Setting(arguments)

    met = missed = 0
    for name in arguments.claims or names:
        start = time.monotonic()
        for figure in importlib.import_module(f"conformance.claims.{name}").measure(setting):
            print(f"{'ok    ' if figure.is_met else 'MISSED'} {figure.claim}: {figure.value}", flush=True)
            for detail in figure.details[:None if arguments.verbose else 0 if figure.is_met else 10]:
                print(f"         {detail}")
            met, missed = met + figure.is_met, missed + (not figure.is_met)
        print(f"       ({name}: {time.monotonic() - start:.0f} s)")
    print(f"conformance: {met} passed, {missed} failed")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
