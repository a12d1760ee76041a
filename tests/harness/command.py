"""A test case that runs the smelt program in a folder of its own."""

import os
import pty
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness.paths import SMELT

# A valid compute shader that uses a string, an integer, a float and a name.
SHADER = b"""OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%half = OpConstant %float 0.5
%main = OpFunction %void None %signature
%entry = OpLabel
%sum = OpFAdd %float %half %half
OpReturn
OpFunctionEnd
"""


def words_of(module: bytes) -> list[int]:
    return list(struct.unpack(f"<{len(module) // 4}I", module))


def bytes_of(words: list[int], order: str = "<") -> bytes:
    return struct.pack(f"{order}{len(words)}I", *words)


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, *arguments, data=b"", **options):
        """A first argument that begins with spirv- starts smelt under that name."""
        name = [] if arguments and str(arguments[0]).startswith("spirv-") else ["smelt"]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([*name, *arguments], executable=SMELT, input=data, cwd=self.folder, timeout=120,
                              **options)

    def succeed(self, *arguments, **options):
        done = self.start(*arguments, **options)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        return done.stdout

    def on_terminal(self, stream, *arguments, **options):
        """All that the command writes when `stream` is a terminal. It arrives in pieces, so a NUL marks its end."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.start(*arguments, **options, **{stream: theirs})
        os.write(theirs, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(ours, 4096)
        return shown[:-1]

    def assemble(self, text=SHADER):
        return self.succeed("as", "-o", "-", data=text)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def script(self, name, text):
        """A program that stands in for another."""
        path = self.write(name, "#!/bin/sh\n" + text)
        path.chmod(0o755)
        return path

    def fail_with(self, status, words, *arguments, **options):
        """The command says these words, and leaves no file behind. Gives all that it said."""
        before = self.files()
        done = self.start(*arguments, **options)
        self.assertIn(words, done.stderr.decode())
        self.assertEqual((done.returncode, self.files()), (status, before))
        return done.stderr.decode()
