"""Every corpus module that lavapipe runs computes the same after optimizing."""

import re
from collections import Counter

from conformance.optimizing import LEVELS, NotOptimized, by_smelt, chosen_driver
from conformance.setting import Figure
from oracles.scene import Unsupported, entry_points
from oracles.vulkan import Reference, RunFailed
from oracles.vulkan.bounding import well_defined
from oracles.vulkan.driver import CPU_SECONDS
from oracles.vulkan.reference import seeded_scenes

SAMPLE_BYTES, SAMPLE_SECONDS = 20_000, 1  # the driver takes seconds over a larger module


class Trial:
    """A module's entry points, run before and after each level."""

    def __init__(self, setting, driver, module):
        binary, references, self.obstacle = module.binary.read_bytes(), [], "no entry point"
        for entry_point in entry_points(binary):
            try:
                scenes = seeded_scenes(binary, entry_point, setting.seed)
                references.append(Reference(binary, scenes, driver, seconds=setting.count(CPU_SECONDS, SAMPLE_SECONDS)))
            except (Unsupported, RunFailed) as reason:
                self.obstacle = re.sub(r"\b\d+\b", "N", str(reason))
        self.stages = {reference.scenes[0].items[0].kind for reference in references}
        self.wrote_something = any(reference.wrote_something for reference in references)
        self.faults, self.is_undefined = {}, set()
        for level in LEVELS if references else ():
            self.faults[level] = self.fault(setting, module, binary, references, level)
            if self.faults[level] and self.agrees_once_defined(setting, module, binary, references, level):
                self.is_undefined.add(level)

    def agrees_once_defined(self, setting, module, binary, references, level):
        """What is undefined may matter, and yet happen to give the same results under each fill."""
        defined = well_defined(binary)
        try:
            references = [Reference(defined, each.scenes, each.driver, is_defined=True) for each in references]
        except RunFailed:
            return False
        return not self.fault(setting, module, defined, references, level)

    @staticmethod
    def fault(setting, module, binary, references, level):
        try:
            optimized = by_smelt(setting, binary, module.rules, level)
        except NotOptimized as reason:
            return f"{module.name}: {reason}"
        return next((f"{module.name}: {line}" for each in references for line in each.differences(optimized)), None)


def measure(setting):
    driver = chosen_driver(setting)
    modules = [module for module in setting.modules if module.is_valid and not module.name.startswith("kernel/")
               and not (setting.sample and module.binary.stat().st_size > SAMPLE_BYTES)]
    trials = setting.map(lambda module: Trial(setting, driver, module), modules)
    ran = [trial for trial in trials if trial.stages]
    stages = ", ".join(f"{count} {stage}" for stage, count in sorted(Counter(
        stage for trial in ran for stage in trial.stages).items()))
    obstacles = Counter(trial.obstacle for trial in trials if not trial.stages)
    writers = sum(trial.wrote_something for trial in ran)
    yield Figure("valid shader modules that the driver runs",
                 f"{len(ran)} of {len(trials)} ({stages}; {writers} write something)",
                 len(ran) >= len(trials) // 2, [f"{count} do not: {why}" for why, count in obstacles.most_common()])
    for level in LEVELS:
        wrong = [trial.faults[level] for trial in ran if trial.faults[level] and level not in trial.is_undefined]
        unsure = [f"undefined: {trial.faults[level]}" for trial in ran if level in trial.is_undefined]
        yield Figure(f"of those, the same results after {level}",
                     f"{len(ran) - len(wrong) - len(unsure)} of {len(ran)}; {len(unsure)} more read undefined values "
                     "or index out of range, and are the same once that is defined", not wrong, wrong + unsure)
