"""printf, from the kernel through its buffer to the text."""

import json
import unittest

from harness.command import CommandTest, bytes_of
from msl.kernel.running import LEVELS, buffer, translated
from oracles.opencl.cases import Case, RunFailed
from oracles.opencl.on_metal import PRINTF_BYTES

KINDS = r"""
kernel void k(global int *in) {
    printf("%d %5u|%-4x|%hhd %ld %c %% %.2f %e\n", -in[0], in[0], 255, (char)(in[0] + 250), (long)in[0] << 40, 'z',
           in[0] / 4.0f, 0.1);
    printf("%v4hhu %.1v2hlf %v8hd\n", (uchar4)(1, 2, 3, in[0]), (float2)(in[0], -1), (short8)(-in[0]));
    printf("[%6s] $@\n", in[0] ? "four" : "other");
    printf("größer %d\n", in[0]);
}"""
FLOOD = 'kernel void k(global int *count) { while (printf("%d,", *count) == 0) ++*count; }'


class Printing(unittest.TestCase):
    def check(self, source, number, wanted):
        for levels in LEVELS:
            program = translated(source, levels=levels)
            self.assertNotIsInstance(program.run(Case("", "k", (buffer("int", [number]),), (1,))), RunFailed)
            self.assertEqual(program.text_printed(), wanted)

    def test_every_kind_of_value_and_no_need_of_double(self):
        self.check(KINDS, 3, "-3     3|ff  |-3 3298534883328 z % 0.75 1.000000e-01\n"
                             "1,2,3,3 3.0,-1.0 -3,-3,-3,-3,-3,-3,-3,-3\n[  four] $@\ngrößer 3\n")

    def test_a_choice_between_floats_needs_no_double(self):
        source = """kernel void k(global int *in) {
            float sum = 0;
            for (int i = 0; i < *in; i++) sum += i;
            printf("%.1f %.1f", *in & 1 ? sum : 0.5f, *in & 2 ? sum : 1.5f);
        }"""
        self.check(source, 5, "10.0 1.5")

    def test_a_full_buffer_makes_printf_fail_and_keeps_whole_records(self):
        self.check(FLOOD, 0, "".join(f"{count}," for count in range((PRINTF_BYTES - 8) // 20)))


class Decoding(CommandTest):
    def decode(self, format, *records):
        (self.folder / "k.json").write_text(json.dumps({"metal": {"printf_formats": [format]}}))
        done = self.start("printf", "--reflection", "k.json", "-", data=bytes_of([4096, *records]))
        return done.returncode, (done.stdout + done.stderr).decode()

    def test_a_conversion_that_does_not_suit_is_shown_as_written(self):
        self.assertEqual(self.decode("%s %n %d %99999d %", 9, 9, 1, 0, 1, 5, 1, 6, 1, 7), (0, "%s %n 7 %99999d %"))

    def test_a_damaged_buffer_is_refused(self):
        for records in [], [9], [1, 0], [2, 9, 1], [3, 3, 4, 0x41414141], [3, 3, 1, 1]:
            status, said = self.decode("text", *records)
            self.assertEqual(status, 1, records)
            self.assertIn("printf buffer", said)


if __name__ == "__main__":
    unittest.main()
