"""Times `smelt compile --out-dir` over a folder of modules, by the clock, on one thread and on two.

A machine's speed drifts, so each round gives a ratio of its own, and the figure is their median.
Exits 1 if two threads miss their goal, or if they give other bytes or messages than one.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.paths import SMELT

GOAL = 1.7


def run(modules, folder, flags):
    """The seconds that it takes, and all that it writes."""
    output = Path(tempfile.mkdtemp(dir=folder))
    with open(output / "messages", "wb") as messages:  # to read a pipe would take a core
        start = time.perf_counter()
        done = subprocess.run([SMELT, "compile", modules, "--out-dir", output, *flags], stderr=messages)
        seconds = time.perf_counter() - start
    files = {path.relative_to(output): path.read_bytes() for path in output.rglob("*.metal")}
    return seconds, (done.returncode, (output / "messages").read_bytes(), files)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modules", type=Path)
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        _, expected = run(arguments.modules, folder, ["-j1", f"--cache-dir={folder}/warm"])
        print(f"{len(expected[2])} outputs; the median of {arguments.rounds} rounds\n")
        print(f"{'cache':8}{'one, ms':>10}{'two, ms':>10}{'times as fast':>16}")
        for cache in "none", "cold", "warm":
            times = {1: [], 2: []}
            for _ in range(arguments.rounds):
                for threads, seconds in times.items():
                    place = tempfile.mkdtemp(dir=folder) if cache == "cold" else f"{folder}/warm"
                    flags = [f"-j{threads}", "--no-cache" if cache == "none" else f"--cache-dir={place}"]
                    taken, written = run(arguments.modules, folder, flags)
                    seconds.append(taken)
                    if written != expected:
                        sys.exit(f"{' '.join(flags)} gives other bytes or messages")
            one, two = map(statistics.median, times.values())
            ratio = statistics.median(first / second for first, second in zip(*times.values()))
            is_missed = cache != "warm" and ratio < GOAL
            passed &= not is_missed
            print(f"{cache:8}{one * 1000:10.0f}{two * 1000:10.0f}{ratio:16.2f}{'  missed' * is_missed}")
    return 0 if passed and expected[2] else 1


if __name__ == "__main__":
    sys.exit(main())
