"""Which of a kernel's calls are left for Metal's compiler to inline."""

import unittest

from msl.kernel.running import KernelTest, buffer


class Calls(KernelTest):
    LEVELS = (("-O0", "-O0"), ("-O0", "-O"))  # so that clang inlines nothing
    SOURCE = """
    static float on_floats(float x, float2 y) { return (x * y.x + y.y) * (x - y.y) - x * (y.x + x); }
    static int on_integers(int x, int2 y) { return (x * y.x + y.y) * (x - y.y) - x * (y.x + x); }
    kernel void floats(global float *out, global float2 *in) {
        out[0] = on_floats(on_floats(3, in[0]), in[1]) + on_floats(1, in[1]);
    }
    kernel void integers(global int *out, global int2 *in) {
        out[0] = on_integers(on_integers(3, in[0]), in[1]) + on_integers(1, in[1]);
    }
    kernel void copy_nothing(global char *out, global char *in) {
        size_t size = 0;
        __builtin_memcpy(out, in, size);
    }"""

    def test_a_function_of_floats_stays_a_function(self):
        self.assertEqual(self.output("floats", "float", 1, buffer("float", [1, 2, 3, 4])), [134])
        self.assertEqual(self.programs[1].output.source.count("on_floats("), 4)

    def test_any_other_is_copied(self):
        self.assertEqual(self.output("integers", "int", 1, buffer("int", [1, 2, 3, 4])), [134])
        self.assertNotIn("on_integers(", self.programs[1].output.source)

    def test_a_copy_whose_size_turns_out_to_be_zero(self):
        self.assertEqual(self.output("copy_nothing", "char", 1, buffer("char", [9])), [0])


if __name__ == "__main__":
    unittest.main()
