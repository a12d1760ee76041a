"""From OpenCL C, with Smelt starting clang, kernels compute on the Metal stand-in what their source says.

The other claims run one module twice, and so cannot see what LLVM's SPIR-V back end gets wrong. Here the answers are
piglit's own, and for generated kernels those of the source at -O0, on PoCL.
"""

import tempfile
from pathlib import Path

from conformance.kernels import outcome_on_metal
from conformance.metal import by_smelt
from conformance.setting import Figure, all_of, first_line, run
from oracles.metal.smelt import Failed, Refused
from oracles.opencl import piglit
from oracles.opencl.cases import RunFailed, expecting, mismatch
from oracles.opencl.generator import generate
from oracles.opencl.on_metal import Program
from oracles.opencl.pocl import Pocl

SAMPLE_STRIDE = 256
LEAST_PASSED = 0.97
KERNELS, SAMPLE = 500, 2


def module_of(setting, source, *flags):
    """Raises Refused."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "kernel.cl"
        path.write_text(source)
        done = run([setting.smelt, "compile", path, *flags, "--no-cache", "--emit=spv", "-o", "-"], gigabytes=2)
    if done.returncode:
        raise Refused(first_line(done).removeprefix(folder + "/"))
    return done.stdout


def outcomes(setting, name, source, flags, cases):
    """For each case, why it is known not to pass, and else what is wrong with its results."""
    try:
        binary = module_of(setting, source, *flags)
        program = Program(by_smelt(binary, *["--global-offset"] * any(case.global_offset for case in cases)))
    except Refused as refusal:
        return [(f"{name}: {str(refusal).splitlines()[0]}", None)] * len(cases)
    except Failed as failure:
        return [(None, f"{name}: {failure}")] * len(cases)
    cases = [piglit.without_false_nans(case, program.run(case)) for case in cases]
    return [outcome_on_metal(program, case, f"{name}: {case.name}") for case in cases]


def figures(what, lists):
    found = [each for some in lists for each in some]
    passed = found.count((None, None))
    yield Figure(f"{what} that pass as MSL, from source", f"{passed} of {len(found)}",
                 passed >= LEAST_PASSED * len(found), sorted({reason for reason, _ in found if reason}))
    yield all_of("of those, passed, refused by name or at fault themselves", (fault for _, fault in found))


def measure(setting):
    pocl = Pocl(setting.peers / "pocl")

    def is_at_fault(program, case):
        """Whether PoCL, without SPIR-V, builds the source and also fails to give what piglit expects."""
        results = pocl.run(program.source, case)
        return not str(results).startswith("not built") and mismatch(case, results)

    def of_program(program):
        flags = [f"--clang-arg={flag}" for flag in ("-w", "-Wno-incompatible-pointer-types", *program.flags)]
        found = outcomes(setting, program.name, program.source, flags, program.cases)
        return [(f"{fault}, and PoCL fails it too", None) if fault and is_at_fault(program, case) else (known, fault)
                for case, (known, fault) in zip(program.cases, found)]

    def of_seed(seed):
        kernel, flags = generate(seed), ["-cl-std=CL2.0", "--clang-arg=-w", "--clang-arg=-fno-strict-aliasing"]
        try:
            results = pocl.run(module_of(setting, kernel.source, *flags, "-O0"), kernel.case)
        except Refused as refusal:
            results = RunFailed(str(refusal))
        if isinstance(results, RunFailed):
            return [(f"seed {seed}, at -O0: {results}", None)]
        return outcomes(setting, "generated", kernel.source, flags, [expecting(kernel.case, results, "uint")])

    programs = piglit.programs(setting.peers / "piglit", setting.match, setting.count(1, SAMPLE_STRIDE))
    yield from figures("piglit cases with no double",
                       setting.map(of_program, [each for each in programs if "cl_khr_fp64" not in each.extensions]))
    first = (setting.seed - 1) * KERNELS
    yield from figures("generated kernels", setting.map(of_seed, range(first, first + setting.count(KERNELS, SAMPLE))))
