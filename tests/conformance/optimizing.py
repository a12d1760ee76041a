"""What the optimizer's claims share: running either optimizer, and remembering what the peers said."""

import hashlib
import os
import pickle
import tempfile
from functools import cache
from pathlib import Path

from conformance.setting import first_line, run
from harness.paths import ROOT
from oracles.vulkan import Driver, RunFailed
from oracles.vulkan.driver import CPU_SECONDS, RUNNER

LEVELS = ("-O", "-Os")


class NotOptimized(Exception):
    """The optimizer failed, or wrote something that is not valid."""


def remembered(setting, key, compute):
    """`key` holds all that the answer depends on, so that no entry can be stale."""
    path = setting.work / "answers" / hashlib.sha1(repr(key).encode()).hexdigest()
    if not path.exists():
        answer = pickle.dumps(compute())
        path.parent.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(answer)
        os.replace(file.name, path)
    return pickle.loads(path.read_bytes())


@cache
def pin_of(setting, peer):
    return (setting.peers / peer / "pin").read_text()


def invalidity(setting, binary, rules):
    """What spirv-val has against a module, or None."""
    def ask():
        done = run([setting.peer("spirv-val"), *rules, "-"], binary)
        return first_line(done) if done.returncode else None

    return remembered(setting, ("spirv-val", pin_of(setting, "spirv-tools"), rules, binary), ask)


def by_smelt(setting, binary, rules, *flags):
    done = run([setting.smelt, "compile", *flags, *rules, "-", "--emit", "spv", "-o", "-"], binary)
    if fault := first_line(done) if done.returncode else invalidity(setting, done.stdout, rules):
        raise NotOptimized(fault)
    return done.stdout


def by_peer(setting, module, level):
    """What spirv-opt makes of a corpus module, or None if it fails or writes something that is not valid."""
    def ask():
        with tempfile.TemporaryDirectory() as folder:  # its warnings go to standard output
            output = Path(folder) / "output.spv"
            done = run([setting.peer("spirv-opt"), f"--target-env={module.env}", "--skip-validation", level,
                        module.binary, "-o", output])
            return None if done.returncode else output.read_bytes()

    key = "spirv-opt", pin_of(setting, "spirv-tools"), module.env, level, module.binary.read_bytes()
    output = remembered(setting, key, ask)
    return output if output and not invalidity(setting, output, module.rules) else None


class RememberingDriver(Driver):
    """The pinned lavapipe, which is asked the same thing twice only if it crashed."""

    def __init__(self, setting):
        super().__init__(setting.peers / "lavapipe")
        sources = [RUNNER, *(ROOT / "tests/oracles/vulkan" / name for name in ("driver.py", "companions.py"))]
        self.setting = setting
        self.version = pin_of(setting, "lavapipe"), [hashlib.sha1(path.read_bytes()).digest() for path in sources]

    def run(self, binary, scenes, seconds=CPU_SECONDS):
        def ask():
            try:
                return Driver.run(self, binary, scenes, seconds)
            except RunFailed as failure:
                if "crashed" in str(failure):  # which may not happen again
                    raise
                return failure

        answer = remembered(self.setting, (self.version, binary, [scene.text() for scene in scenes], seconds), ask)
        if isinstance(answer, RunFailed):
            raise answer
        return answer


def chosen_driver(setting):
    return Driver(manifest=setting.driver) if setting.driver else RememberingDriver(setting)
