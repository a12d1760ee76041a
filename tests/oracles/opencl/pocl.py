"""Runs cases on PoCL, in host processes that are replaced when it crashes or hangs."""

import hashlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from harness.paths import ROOT
from oracles.opencl.cache import remembered
from oracles.opencl.cases import RunFailed

PREFIX = Path.home() / ".cache/smelt/peers/pocl"
CPU_SECONDS = 60
CASES_PER_PROCESS = 500  # programs are never released
OPTIONS = ""  # under -cl-opt-disable, a fifth of the generated kernels give results that vary from run to run
SETTINGS = {
    "POCL_DEVICES": "basic",  # work-groups run one after another, in order
    "POCL_WORK_GROUP_SPECIALIZATION": "0",  # a kernel is compiled once, whatever the sizes
    "POCL_PREGION_VALUE_REMAT": "0",  # else it repeats a load from global memory, even past a store
    "POCL_WORK_GROUP_METHOD": "loops",  # without the vectorizer
}


class Pocl:
    """Safe to share between threads: each has a process of its own. PoCL is never asked the same thing twice."""

    def __init__(self, prefix=PREFIX, **settings):
        self.prefix, self.settings = Path(prefix), SETTINGS | settings
        host = hashlib.sha1(Path(__file__).with_name("host.py").read_bytes()).digest()
        self.version = (self.prefix / "pin").read_text(), host, OPTIONS, self.settings
        self.local = threading.local()

    def run(self, binary, case):
        """The results of a case, or a RunFailed. It is quickest to run the cases of one module in a row.

        A string in place of the module is OpenCL C, which PoCL compiles by itself.
        """
        def ask():
            if not getattr(self.local, "process", None) or not self.local.process.is_fit():
                self.local.process = Process(self.prefix, self.settings)
            return self.local.process.ask(binary, case)

        case = case._replace(name="", expected=())
        return remembered((self.version, binary, case), ask)


class Process:
    def __init__(self, prefix, settings):
        self.cases = 0
        self.folder = tempfile.TemporaryDirectory()
        environment = os.environ | settings | {"OCL_ICD_VENDORS": str(prefix / "etc/OpenCL/vendors"),
                                               "POCL_CACHE_DIR": self.folder.name, "PYTHONPATH": str(ROOT / "tests")}
        command = [sys.executable, "-Bm", "oracles.opencl.host", prefix / "lib/libOpenCL.so.1", OPTIONS,
                   str(CPU_SECONDS)]
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                      env=environment, cwd=self.folder.name)  # PoCL leaves graphs of what it breaks
        pickle.load(self.child.stdout)  # if PoCL does not start, that is no answer to remember

    def __del__(self):
        self.child.communicate()
        self.folder.cleanup()

    def is_fit(self):
        return self.child.poll() is None and self.cases < CASES_PER_PROCESS

    def ask(self, binary, case):
        self.cases += 1
        pickle.dump((binary, case), self.child.stdin)
        self.child.stdin.flush()
        try:
            return pickle.load(self.child.stdout)
        except EOFError:
            status = self.child.wait()
        if -status in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            raise InterruptedError("PoCL was stopped from outside")
        return RunFailed("out of time" if status == -signal.SIGPROF else "PoCL crashed")
