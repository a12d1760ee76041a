"""Generated kernels compute the same on PoCL after optimizing. Their results are defined, so none is excused."""

from conformance.kernels import faults_after
from conformance.setting import all_of
from oracles.opencl.generator import runnable
from oracles.opencl.pocl import Pocl

KERNELS, SAMPLE = 1000, 6


def measure(setting):
    pocl = Pocl(setting.peers / "pocl", POCL_LLVM_ALWAYS_INLINE="1")  # see docs/kernel-oracles.md

    def fault(number):
        binary, case = runnable(number, pocl)
        found, = faults_after(setting, pocl, binary, [case], "-O")
        return found and f"{case.name}: {found}"

    first = (setting.seed - 1) * KERNELS
    yield all_of("generated kernels with valid output and the same results after -O",
                 setting.map(fault, range(first, first + setting.count(KERNELS, SAMPLE))))
