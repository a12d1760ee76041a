"""The piglit cases that PoCL passes from clang's SPIR-V also pass on the Metal stand-in, or are refused by name."""

from conformance.kernels import outcome_on_metal
from conformance.metal import by_smelt
from conformance.setting import Figure, all_of
from oracles.metal.smelt import Failed, Refused
from oracles.opencl import piglit
from oracles.opencl.on_metal import Program, has_doubles
from oracles.opencl.pocl import Pocl

SAMPLE_STRIDE = 128
LEAST_PASSED = 0.97


def measure(setting):
    pocl = Pocl(setting.peers / "pocl")
    programs = piglit.programs(setting.peers / "piglit", setting.match, setting.count(1, SAMPLE_STRIDE))

    def outcomes(program, level):
        """For each case, why it is known not to pass, and else what is wrong with its results."""
        if "cl_khr_fp64" in program.extensions:
            return []
        binary, cases = program.baseline(pocl, level)
        if not cases:
            return []
        try:
            translated = Program(by_smelt(binary, *["--global-offset"] * any(case.global_offset for case in cases)))
        except Refused as refusal:
            needs_double = has_doubles(binary) and "--fp64" in str(refusal)
            return [] if needs_double else [(f"{program.name}: {str(refusal).splitlines()[0]}", None)] * len(cases)
        except Failed as failure:
            return [(None, f"{program.name}: {failure}")] * len(cases)
        return [outcome_on_metal(translated, case, f"{program.name}: {case.name}") for case in cases]

    for level in "-O2", "-O0":
        found = [each for some in setting.map(lambda program: outcomes(program, level), programs) for each in some]
        passed = found.count((None, None))
        yield Figure(f"piglit cases with no double that PoCL passes from clang {level}, and that pass as MSL",
                     f"{passed} of {len(found)}", passed >= LEAST_PASSED * len(found),
                     sorted({refusal for refusal, _ in found if refusal}))
        yield all_of("of those, passed, refused by name or at fault themselves", (fault for _, fault in found))
