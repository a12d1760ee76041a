"""Runs scenes on a Vulkan driver, in runner processes that are replaced when the driver crashes or hangs."""

import os
import signal
import struct
import subprocess
import threading
from pathlib import Path

from harness.paths import BUILD
from oracles.scene.make import SUBGROUP_SIZE
from oracles.vulkan.companions import companion

RUNNER = BUILD / "tests/oracles/vulkan/vulkan-runner"
CPU_SECONDS = 10
JOBS_PER_PROCESS = 200  # the driver leaks
SETTINGS = {
    "LP_NUM_THREADS": "0",  # workgroups and tiles run one after another, in order
    "LP_NATIVE_VECTOR_WIDTH": str(32 * SUBGROUP_SIZE),
    "MESA_SHADER_CACHE_DISABLE": "true",
    "VK_LOADER_LAYERS_DISABLE": "*",
    "NODEVICE_SELECT": "1",
}


class RunFailed(Exception):
    """The driver refused the module, crashed or hung."""


def find_manifest(prefix):
    return next(Path(prefix).glob("share/vulkan/icd.d/lvp_icd*.json"))


class Driver:
    """Safe to share between threads: each has a process of its own."""

    def __init__(self, prefix=None, manifest=None):
        """The lavapipe under `prefix`, or the driver of `manifest` or VK_DRIVER_FILES, or the system's lavapipe."""
        chosen = find_manifest(prefix) if prefix else manifest or os.environ.get("VK_DRIVER_FILES")
        self.manifest = str(chosen or find_manifest("/usr"))
        self.local = threading.local()

    def run(self, binary, scenes, seconds=CPU_SECONDS):
        """The results of each scene, which all differ only in their data."""
        if not getattr(self.local, "process", None) or not self.local.process.is_fit():
            self.local.process = Process(self.manifest)
        stages = [companion(scene) for scene in scenes]
        second = stages[0].module()
        request = struct.pack("=4I", len(binary), len(second), len(scenes), seconds) + binary + second
        self.local.process.jobs += 1
        results = []
        for stage in stages:
            lowered = stage.lowered()
            answer = self.local.process.ask(request + lowered.text().encode())
            results.append(stage.raised(lowered.parse_results(answer)))
            request = b""
        return results


class Process:
    def __init__(self, manifest):
        self.jobs = 0
        environment = os.environ | SETTINGS | {"VK_DRIVER_FILES": manifest}
        self.child = subprocess.Popen([RUNNER], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                      stderr=subprocess.DEVNULL, env=environment)

    def __del__(self):
        self.child.communicate()

    def is_fit(self):
        return self.child.poll() is None and self.jobs < JOBS_PER_PROCESS

    def ask(self, request):
        try:
            self.child.stdin.write(request)
            self.child.stdin.flush()
        except BrokenPipeError:
            pass  # what it said, or how it ended, is reported below
        lines = []
        for line in self.child.stdout:
            lines.append(line.decode())
            if line == b"end\n":
                return "".join(lines)
        status = self.child.wait()
        if status == -signal.SIGPROF:
            raise RunFailed("out of time")
        if status < 0:
            raise RunFailed("the driver crashed")
        raise RunFailed(f"refused: {lines[-1].removeprefix('error ').strip() if lines else status}")
