"""Ordinary OpenCL C on which LLVM 22 goes wrong, unless Smelt starts clang and repairs what it writes."""

import re
import unittest
from itertools import product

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

# Each is given the numbers 0 to 15, in one group of 16, and leaves these.
GROUP_KERNELS = [
    ("""local uint a[16], b[16]; local uint *from = a, *to = b, *other;
        from[i] = p[i];
        for (uint k = 1; k < get_local_size(0); k *= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            to[i] = from[i] + (i >= k ? from[i - k] : 0);
            other = from, from = to, to = other;
        }
        p[i] = from[i];""", [i * (i + 1) // 2 for i in range(16)]),
    ("""local uint a[16], b[16]; local uint *chosen = get_group_id(0) ? &a[1] : b;
        chosen[i] = p[i];
        barrier(CLK_LOCAL_MEM_FENCE);
        p[i] = chosen[15 - i];""", list(range(15, -1, -1))),
    ("""local uint4 tile[2]; event_t events[2];
        events[0] = async_work_group_copy(tile, (global uint4 *)p, 2, 0);
        wait_group_events(1, events);
        events[1] = async_work_group_copy((global uint4 *)p + 2, tile, 2, 0);
        wait_group_events(1, events + 1);""", list(range(8)) * 2),
]

# Each runs alone on the same numbers, and changes the first few to these.
FUNCTIONS = [
    # The back end's own passes would count the second loop in 3 bits.
    ("""uint t[16], *end = t, sum = 0; int n = 8 + (p[10] & 7);
        for (int k = 0; k < n; k++) *end++ = p[k];
        while (end != t) sum = sum * 3 + *--end;
        p[0] = sum;""", [sum(k * 3 ** k for k in range(10))]),
    ("""global uint *row[8]; int n = 4 + (p[7] & 3);
        for (int k = 0; k < n; k++) row[k] = p + 2 * k;
        p[0] = *row[p[12] % n];""", [10]),
    # Of these, LLVM's passes make a memmove, an integer of 3 bits, signed bools, and an addition that reports overflow.
    ("uint t[4]; __builtin_memcpy(t, p + p[1], 16); __builtin_memcpy(p + p[2], t, 16);", [0, 1, 1, 2, 3, 4]),
    ("uint x = p[14]; p[0] = (x & 1) << 2 | (x & 2) | (x & 4) >> 2;", [3]),
    ("p[0] = as_uint((float)(p[1] < p[2] ? -1 : 0));", [0xbf800000]),
    ("vstore2(as_uint2(__builtin_convertvector(vload2(1, p) < 3, float2)), 0, p);", [0xbf800000, 0]),
    ("int a = (short)(p[2] * 16000), b = (short)(p[1] * 800); p[0] = (uint)(a + b + 32768) > 65535;", [1]),
    ("uint t[4] = {p[5], p[6], p[7]}; __builtin_memmove(t + 1, t, 12); __builtin_memmove(p, t, 16);", [5, 5, 6, 7]),
]

# Under OpenCL C 2.0, `q` is a generic pointer, and the array is not.
DIFFERENCES = [
    ("uint *q = t; while (q < t + 7 && *q < 3) q++; *(global long *)p = q - t;", [3, 0]),
    ("uint *q = t + p[2]; *(global long *)p = t - q;", [0xfffffffe, 0xffffffff]),
    ("uint *q = t + p[1]; p[0] = (size_t)q == (size_t)(t + 1); p[1] = *(SPACE uint *)((size_t)t + 4 * p[5]);", [1, 5]),
    ("uint *q = t + p[1]; __builtin_memmove(q, t, 16); p[0] = t[4], p[1] = t[3];", [3, 2]),
    ("uint *q = t + p[1]; __builtin_memmove(t + 2, q, 16); p[0] = t[4], p[1] = t[3];", [3, 2]),
    # An integer means the same address whichever sort of pointer it came from, and in memory too.
    ("uint *q = t + p[1]; p[0] = *(SPACE uint *)((size_t)q + 4 * p[3]);", [4, 1]),
    ("uint *q = (uint *)((size_t)t + 4 * p[3]); p[0] = *q; p[1] = !to_global(q);", [3, 1]),
    ("""uint *q = t + p[1]; p[1] = q - t;
        union { size_t numbers[4]; SPACE uint *pointers[4]; } both;
        for (int i = 0; i < 4; i++) both.pointers[i] = t + i;
        p[0] = both.numbers[p[3]] == (size_t)t + 12;""", [1, 1]),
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

    def check_leaves(self, source, wanted, size, *flags):
        self.write("k.cl", source)
        done = self.start("compile", "k.cl", *flags, "--emit=spv", "-o", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn(b"smelt.twin", done.stdout)
        found = Program(Output(done.stdout)).run(Case("", "k", (buffer("uint", range(16)),), (size,), (size,)))
        self.assertEqual(found, [pack("uint", wanted)], (flags, source))

    def test_local_arrays_keep_their_sizes(self):
        for body, wanted in GROUP_KERNELS:
            for level in "-O0", "-O":
                self.check_leaves(f"kernel void k(global uint *p) {{ uint i = get_local_id(0); {body} }}", wanted, 16,
                                  level)

    def test_what_llvm_s_passes_make_is_right(self):
        for body, wanted in FUNCTIONS:
            self.check_leaves(f"inline void f(global uint *p) {{ {body} }} kernel void k(global uint *p) {{ f(p); }}",
                              [*wanted, *range(len(wanted), 16)], 1)

    def test_a_generic_pointer_is_measured_from_its_array(self):
        for (body, wanted), space, level in product(DIFFERENCES, ("private", "local"), ("-O0", "-O")):
            self.check_leaves(f"""kernel void k(global uint *p) {{
                {space} uint t[8];
                for (int i = 0; i < 8; i++) t[i] = p[i];
                {body} }}""", [*wanted, *range(2, 16)], 1, level, "-cl-std=CL2.0", f"-DSPACE={space}")

    def test_two_local_pointers_are_subtracted_without_tags(self):
        """The first array in Metal's threadgroup memory may have the address 0, which gets no tag."""
        source = """kernel void k(global ulong *p, local int *a, local int *b) {
            int *q = (int *)p[1];
            p[0] = *q + ((p[2] ? a : b) - a); }"""
        self.write("k.cl", source)
        metal = self.succeed("compile", "k.cl", "-cl-std=CL2.0", "--emit=msl", "-o", "-")
        self.assertNotIn(b"0x4000000000000000", metal)

    def test_a_choice_of_local_arrays_is_never_taken_for_null(self):
        self.write("k.cl", """kernel void k(global ulong *p, local int *a, local int *b) {
            int *q = (int *)p[1];
            p[0] = *q + ((size_t)(p[2] ? a : b) + p[4] > (size_t)a); }""")
        metal = self.succeed("compile", "k.cl", "-cl-std=CL2.0", "--emit=msl", "-o", "-")
        self.assertIn(b"| 0x4000000000000000", metal)
        self.assertNotIn(b"? 0ul :", metal)

    def test_null_pointers_in_initializers(self):
        for space, level, standard in product(("global", "local", "private"), ("-O0", "-O"), ("CL1.2", "CL2.0")):
            self.check_leaves(f"""kernel void k(global uint *p) {{
                {space} uint *all[4] = {{0}};
                struct {{ {space} uint *pointer; uint number; }} pairs[2] = {{{{0, 7}}, {{0, 8}}}};
                p[0] = !all[p[2]] + !pairs[p[1]].pointer, p[1] = pairs[p[1]].number; }}""",
                              [2, 8, *range(2, 16)], 1, level, f"-cl-std={standard}")

    def test_a_hazard_in_the_source_is_named(self):
        for name, what in ("mul", "multiplication"), ("add", "addition"), ("sub", "subtraction"):
            self.write("k.cl", f"kernel void k(global int *p) {{ *p = __builtin_{name}_overflow(p[1], p[2], p + 3); }}")
            self.fail_with(1, f"has a signed {what} that reports overflow", "compile", "k.cl", "-o", "k.spv")
        self.write("k.cl", 'kernel void k(global int *p) { printf("%d @llvm.smul.with.overflow.i32", *p); }')
        self.assertEqual(self.start("compile", "k.cl", "-o", "k.spv").returncode, 0)
        self.write("k.cl", "kernel void k(global uint *p) { *p = (unsigned _BitInt(3))p[1]; }")
        self.assertIn(b"warning: the source has integers of 3 bits",
                      self.start("compile", "k.cl", "-O0", "-o", "k.spv").stderr)

    def test_a_variable_in_a_comdat_of_its_own(self):
        self.write("k.ll", """
target triple = "spirv64"
$x = comdat any
@x = linkonce_odr addrspace(1) global [4 x i32] undef, comdat, align 4
define spir_kernel void @k(ptr addrspace(1) %p) {
  %value = load i32, ptr addrspace(1) @x
  store i32 %value, ptr addrspace(1) %p
  ret void
}""")
        text = self.succeed("compile", "k.ll", "-O0", "--emit=spvasm", "-o", "-").decode()
        self.assertEqual(len(re.findall(r"OpVariable \S+ CrossWorkgroup", text)), 1, text)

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
