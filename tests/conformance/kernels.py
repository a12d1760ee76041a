"""What the claims about kernels share."""

from conformance.optimizing import NotOptimized, by_smelt
from conformance.setting import all_of
from oracles.opencl import piglit
from oracles.opencl.cases import Buffer, mismatch
from oracles.opencl.pocl import Pocl

PIGLIT_SAMPLE_STRIDE = 96
PADDING = 256


def faults_after(setting, pocl, binary, cases, *flags):
    """For each case, what goes wrong on PoCL once Smelt has compiled the module with these flags, or None."""
    try:
        compiled = by_smelt(setting, binary, [], *flags)
    except NotOptimized as reason:
        return [str(reason)] * len(cases)
    return [mismatch(case, pocl.run(compiled, case)) for case in cases]


def outcome_on_metal(program, case, name):
    """A few cases reach past the ends of their own buffers, which the stand-in catches and a device does not."""
    results = program.run(case)
    if str(results) == "an access outside all memory":
        padded = tuple(Buffer(each.data + bytes(PADDING)) if isinstance(each, Buffer) and each.data else each
                       for each in case.arguments)
        if not mismatch(case, program.run(case._replace(arguments=padded))):
            return f"{name}: it overruns its buffers, and passes with longer ones", None
    fault = mismatch(case, results)
    return None, fault and f"{name}: {fault}"


class Piglit:
    def __init__(self, setting):
        self.setting, self.pocl = setting, Pocl(setting.peers / "pocl")
        self.programs = piglit.programs(setting.peers / "piglit", setting.match,
                                        setting.count(1, PIGLIT_SAMPLE_STRIDE))

    def figure(self, level, *flags, least=1):
        """Of the cases that pass from clang's module at this level, the share `least` must pass after the flags."""
        def of_program(program):
            binary, cases = program.baseline(self.pocl, level)
            cache = f"--cache-dir={self.setting.work / 'libclc'}"
            found = faults_after(self.setting, self.pocl, binary, cases, *flags, cache) if cases else []
            return [fault and f"{program.name}: {case.name}: {fault}" for case, fault in zip(cases, found)]

        faults = [fault for found in self.setting.map(of_program, self.programs) for fault in found]
        total = sum(len(program.cases) for program in self.programs)
        figure = all_of(f"piglit cases, of {total}, that PoCL passes from clang {level} and still after "
                        + " ".join(flags), faults)
        figure.is_met = len(figure.details) <= (1 - least) * len(faults)
        return figure
