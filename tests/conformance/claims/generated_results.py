"""Generated shaders compute the same on lavapipe after optimizing. Their results are defined, so none is excused."""

from conformance.optimizing import LEVELS, NotOptimized, by_smelt, chosen_driver
from conformance.setting import all_of
from oracles.generator import generate
from oracles.vulkan import Reference, RunFailed
from oracles.vulkan.pinning import without_unrolling
from oracles.vulkan.reference import seeded_scenes

SHADERS, SAMPLE = 5000, 30
RULES = ["--target-env", "vulkan1.1"]


def measure(setting):
    driver = chosen_driver(setting)

    def fault(seed, binary, reference, level):
        try:
            lines = reference.differences(without_unrolling(by_smelt(setting, binary, RULES, level)))
        except NotOptimized as reason:
            lines = [reason]
        return f"seed {seed}: {lines[0]}" if lines else None

    def faults(seed):
        binary = generate(seed)
        try:
            reference = Reference(without_unrolling(binary), seeded_scenes(binary), driver, is_defined=True)
        except RunFailed as reason:
            return [f"seed {seed}: the original does not run: {reason}"] * len(LEVELS)
        return [fault(seed, binary, reference, level) for level in LEVELS]

    first = (setting.seed - 1) * SHADERS
    by_seed = setting.map(faults, range(first, first + setting.count(SHADERS, SAMPLE)))
    for level, found in zip(LEVELS, zip(*by_seed)):
        yield all_of(f"generated shaders with valid output and the same results after {level}", found)
