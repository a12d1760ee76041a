"""A full disk, a closed pipe, a lack of memory and a kill leave the old output whole, and the cache usable."""

import os
import resource
import signal
import subprocess
import unittest

from harness.command import SHADER, CommandTest
from harness.paths import SMELT
from scaling import depths

PRINTING = [["as", "-o", "-"], ["dis"], ["opt", "-o", "-"], ["link", "-o", "-"], ["reflect"], ["cfg"],
            ["compile", "--emit=msl", "-o", "-"]]
WRITING = [["as"], ["dis"], ["opt"], ["link"], ["reflect"], ["cfg"], ["compile", "--emit=msl"]]


def limited(kind, size):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (size, size))}


class MishapsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in", SHADER)
        self.write("out", "old")

    def closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def test_a_full_device(self):
        with open("/dev/full", "wb") as full:
            for command in PRINTING:
                self.fail_with(3, "cannot write '<stdout>': No space left on device", *command, "in", stdout=full)
            for command in ["--help"], ["--version"], ["val", "--help"], ["val", "--version"]:
                self.fail_with(3, "cannot write '<stdout>': No space left on device", *command, stdout=full)
        self.fail_with(3, "cannot write '/dev/full': No space", "compile", "in", "--emit=msl", "-o", "out",
                       "--reflect=/dev/full")
        self.assertEqual(self.read("out"), b"old")

    def test_a_file_that_would_be_too_large(self):
        for command in WRITING:
            self.fail_with(3, "cannot write 'out': File too large", *command, "in", "-o", "out",
                           **limited(resource.RLIMIT_FSIZE, 64))
            self.assertEqual(self.read("out"), b"old")

    def test_a_batch_writes_what_fits(self):
        self.write("large", depths.expression(2000))
        self.write("batch/large.metal", "old")
        command = ["compile", "large", "in", "--out-dir=batch", "--cache-dir=cache"]
        done = self.start(*command, **limited(resource.RLIMIT_FSIZE, 4096))
        self.assertEqual((done.returncode, self.read("batch/large.metal")), (3, b"old"), done.stderr)
        self.assertEqual(sorted(os.listdir(self.folder / "batch")), ["in.metal", "large.metal"])
        self.succeed(*command)
        self.assertEqual(self.read("batch/large.metal"), self.succeed(*PRINTING[-1], "large"))

    def test_no_room_for_another_programs_files(self):
        (self.folder / "temporary").mkdir()
        self.script("metal", "exit 0")
        self.write("in", depths.expression(2000))
        options = limited(resource.RLIMIT_FSIZE, 4096)
        options["env"] = {**os.environ, "TMPDIR": str(self.folder / "temporary")}
        for flags in ["--emit=metallib", "--metal-compiler=./metal"], ["--emit=spv", "--tools=installed"]:
            self.fail_with(3, "File too large", "compile", "in", "-o", "out", *flags, **options)
            self.assertEqual((os.listdir(self.folder / "temporary"), self.read("out")), ([], b"old"))

    def test_a_closed_pipe(self):
        for command in PRINTING:
            done = self.start(*command, "in", stdout=self.closed_pipe())
            self.assertEqual((done.returncode, done.stderr), (-signal.SIGPIPE, b""))
            # Python itself ignores the signal.
            self.fail_with(3, "Broken pipe", *command, "in", stdout=self.closed_pipe(), restore_signals=False)

    def test_a_closed_pipe_leaves_no_draft(self):
        for flags, stream in (["--reflect=-"], "stdout"), (["--reflect=json", "--depfile=absent/d"], "stderr"):
            done = self.start("compile", "in", "--emit=msl", "-o", "out", *flags, **{stream: self.closed_pipe()})
            self.assertEqual((done.returncode, self.files()), (-signal.SIGPIPE, ["in", "out"]))
            self.assertEqual(self.read("out"), b"old")

    def test_too_little_memory(self):
        if self.start("--version", **limited(resource.RLIMIT_AS, 64 << 20)).returncode:
            self.skipTest("a sanitizer needs all the address space")
        self.write("in", self.assemble(depths.linked_buffers(3000).encode()))
        expected, failures = self.succeed("reflect", "in"), 0
        for size in range(8 << 20, 64 << 20, 256 << 10):
            done = self.start("reflect", "in", "-o", "out", **limited(resource.RLIMIT_AS, size))
            if done.returncode == 0:
                break
            if done.returncode != 127:  # the system's loader
                failures += 1
                self.assertEqual((done.returncode, self.files(), self.read("out")), (3, ["in", "out"], b"old"))
                self.assertRegex(done.stderr, b"out of memory|Cannot allocate memory")
        self.assertEqual((self.read("out"), failures > 3), (expected, True))

    def test_killed_while_it_writes(self):
        """The signal comes as soon as a file appears, in the cache or beside the output."""
        self.write("in", self.assemble(depths.expression(30000).encode()))
        flags = ["compile", "in", "--emit=spvasm", "--embed=text", "-o", "out"]
        self.succeed(*flags)
        expected = self.read("out")
        for number in signal.SIGTERM, signal.SIGINT, signal.SIGKILL:
            for pattern in "cache*/*", ".smelt-*":
                self.write("out", "old")
                cache = f"cache{number}{len(pattern)}"
                child = subprocess.Popen([SMELT, *flags, "--cache-dir", cache], cwd=self.folder)
                while child.poll() is None and not any(self.folder.glob(pattern.replace("cache*", cache))):
                    pass
                child.send_signal(number)
                self.assertIn(child.wait(), (0, -number))
                self.assertTrue(self.read("out") in (b"old", expected))
                if number != signal.SIGKILL:
                    self.assertEqual([*self.folder.glob(".smelt-*"), *self.folder.glob("cache*/*.smelt.*")], [])
                self.succeed(*flags, "--cache-dir", cache)
                self.assertTrue(self.read("out") == expected)


if __name__ == "__main__":
    unittest.main()
