"""Ordinary OpenCL C on which LLVM 22 goes wrong, unless Smelt starts clang and repairs what it writes."""

import re
import unittest

from harness.command import CommandTest
from msl.kernel.running import buffer
from oracles.metal.smelt import Output
from oracles.opencl.cases import Case, pack
from oracles.opencl.on_metal import Program

BODIES = [  # with a value for x, and the result
    ("return (x & 1) << 3 | (x & 2) << 1 | (x & 4) >> 1 | (x & 8) >> 3;", 0x7d, 0xb),
    ("uchar y = x; return (y & 1) << 3 | (y & 2) << 1 | (y & 4) >> 1 | (y & 8) >> 3;", 0x7d, 0xb),
    ("ulong sum = 0; for (ulong i = 0; i < x; i++) sum += i; return sum;", 5, 10),
    ("return (uchar)x / 3;", 0x300000163, 33),
    ("""constant char *name = "none";
        switch (x >> 4) { case 0: name = "a"; break; case 1: name = "bc"; break; case 2: name = "def"; }
        return name[x & 3];""", 0x21, ord("e")),
]


class Sources(CommandTest):
    def test_values(self):
        (self.folder / "k.cl").write_text("".join(
            f"static ulong f{place}(ulong x) {{ {body} }}\n"
            f"kernel void k{place}(global ulong *p) {{ *p = f{place}(*p); }}"
            for place, (body, _, _) in enumerate(BODIES)))
        for level in "-O0", "-O":
            done = self.start("compile", "k.cl", level, "--emit=spv", "-o", "-")
            self.assertEqual(done.returncode, 0, done.stderr)
            program = Program(Output(done.stdout))
            for place, (body, given, wanted) in enumerate(BODIES):
                found = program.run(Case("", f"k{place}", (buffer("ulong", [given]),), (1,)))
                self.assertEqual(found, [pack("ulong", [wanted])], (level, body))

    def test_mangled_names_are_made_plain(self):
        self.write("k.cl", """
            static __attribute__((overloadable, noinline)) int twice(int x) { return x * 2; }
            static __attribute__((overloadable, noinline)) float twice(float x) { return x * 2; }
            kernel void k(global float *p) { p[0] = log(p[0]) + twice(p[1]) + twice((int)p[2]); }""")
        metal = self.succeed("compile", "k.cl", "-O0", "--emit=msl", "-o", "-").decode()
        self.assertRegex(metal, r"static float cl_log\(")
        self.assertEqual(len(set(re.findall(r"static \w+ (cl_twice\w*)\(", metal))), 2, metal)


if __name__ == "__main__":
    unittest.main()
