"""--out-dir, and the cache of results."""

import json
import os
import unittest

from harness.command import SHADER, CommandTest
from harness.paths import ROOT


def shader(number):
    return SHADER.replace(b"LocalSize 1 1 1", b"LocalSize %d 1 1" % number)


class BatchTest(CommandTest):
    def outputs(self, folder):
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def write_many(self, count):
        for number in range(1, count + 1):
            self.write(f"in/{number % 3}/{number}.spv", self.assemble(shader(number)))

    def test_each_input_names_its_output(self):
        self.write("a/x.frag.spv", self.assemble())
        self.write("y.spvasm", SHADER)
        self.write("plain", SHADER)
        self.write("tree/deep/z.spv", self.assemble())
        self.succeed("compile", "a/x.frag.spv", "y.spvasm", "plain", "tree", ROOT / "examples/lit.frag",
                     ROOT / "examples/blur.cl", "--out-dir", "new/out", "--no-cache")
        made = self.outputs("new/out")
        self.assertEqual(sorted(made), ["blur.metal", "deep/z.metal", "lit.frag.metal", "plain.metal", "x.frag.metal",
                                        "y.metal"])
        self.assertEqual(made["y.metal"], self.succeed("compile", "y.spvasm", "--emit=msl", "-o", "-"))

    def test_headers_reflections_and_a_depfile(self):
        self.write("a-b.comp.spvasm", SHADER)
        self.write("c.spvasm", SHADER)
        self.succeed("compile", "a-b.comp.spvasm", "c.spvasm", "--out-dir=out/", "--emit=spv", "--embed=shader",
                     "--reflect=json", "--depfile=all.d", "--no-cache")
        self.assertIn(b" shader_a_b_comp[] =", self.read("out/a-b.comp.spv.h"))
        self.assertEqual(sorted(self.outputs("json")), ["a-b.comp.json", "c.json"])
        self.assertEqual(self.read("all.d"), b"out/a-b.comp.spv.h: a-b.comp.spvasm\nout/c.spv.h: c.spvasm\n")

    def test_bad_files_stop_nothing_and_threads_change_nothing(self):
        self.write_many(40)
        for name in "0/bad", "1/worse", "2/worst":
            self.write(f"in/{name}.spv", b"OpNothing" * len(name))
        runs = [self.start("compile", "in", "absent.spv", "--out-dir", f"out{count}", f"-j{count}", "--cache-dir=cache")
                for count in (7, 1, 2)]
        self.assertEqual({(done.returncode, done.stderr) for done in runs}, {(3, runs[0].stderr)})
        self.assertRegex(runs[0].stderr.decode(), r"(?s)^in/0/bad.*worse.*worst.*absent.*: 4 of 44 failed\n$")
        self.assertEqual(len(self.outputs("out1")), 40)
        self.assertTrue(self.outputs("out1") == self.outputs("out2") == self.outputs("out7"))

    def test_json_diagnostics_are_all_that_is_written(self):
        self.write("bad.spv", b"OpNothing")
        done = self.start("compile", "bad.spv", "--out-dir", "out", "--diagnostics=json", "--no-cache")
        self.assertEqual([json.loads(line)["input"] for line in done.stderr.splitlines()], ["bad.spv"])

    def test_no_output_replaces_another_or_its_input(self):
        first, second = self.assemble(shader(1)), self.assemble(shader(2))
        self.write("a/x.spv", first)
        self.write("b/x.spv", second)
        done = self.start("compile", "a/x.spv", "b/x.spv", "--out-dir", "out", "--emit=spvasm", "--no-cache")
        self.assertIn(b"'b/x.spv' would give 'out/x.spvasm', as 'a/x.spv' does", done.stderr)
        self.assertIn(b"LocalSize 1 1 1", self.read("out/x.spvasm"))
        for inputs in ["a/x.spv"], ["b/x.spv", "a/x.spv"]:
            self.fail_with(2, "would replace the input 'a/x.spv'", "compile", *inputs, "--out-dir=./a", "--emit=spv",
                           "--no-cache")
            self.assertEqual(self.read("a/x.spv"), first)

    def test_no_two_headers_have_one_array(self):
        self.write("x-y.spvasm", SHADER)
        self.write("x_y.spvasm", SHADER)
        done = self.start("compile", *self.files(), "--out-dir=out", "--embed=p", "--no-cache")
        self.assertIn(b"'x_y.spvasm' would give 'p_x_y', as 'x-y.spvasm' does", done.stderr)
        self.assertEqual((done.returncode, list(self.outputs("out"))), (2, ["x-y.metal.h"]))

    def test_wrong_usage(self):
        (self.folder / "empty").mkdir()
        for words, arguments in [("not both", "x -o y.metal"), ("above 0", "x -j0"), ("standard input", "-"),
                                 ("holds no .spv", "empty")]:
            self.fail_with(2, words, "compile", "--out-dir", "out", "--no-cache", *arguments.split())

    def test_a_terminal_is_shown_progress(self):
        self.write_many(3)
        shown = self.on_terminal("stderr", "compile", "in", "--out-dir", "out", "--no-cache")
        self.assertIn(b"[3/3] ", shown)
        self.assertTrue(shown.endswith(b"\r\x1b[K"))


class ResultCacheTest(CommandTest):
    def entries(self):
        return sorted((self.folder / "cache/results").glob("*"))

    def check_as_uncached(self, *arguments):
        expected = self.succeed("compile", "-o", "-", "--no-cache", *arguments)
        for _ in "cold", "warm":
            self.assertEqual(self.succeed("compile", "-o", "-", "--cache-dir=cache", *arguments), expected)

    def test_each_option_has_its_own_entry(self):
        self.succeed("compile", ROOT / "examples/blur.comp", "-O0", "-o", "in.spv")
        self.write("rename.json", '{"rename": {"main": "blur"}}')
        choices = ["--emit=spv", "--emit=spvasm", "--emit=spv -O0", "--emit=spv -Os", "--emit=spv --strip-debug",
                   "--emit=spv -O0 --pass ssa", "--emit=spv --target-env vulkan1.2", "--emit=spv --spec 0=true",
                   "--emit=spv --spec 0=false", "--emit=spv --entry main", "--emit=spv --max-struct-depth 9",
                   *(f"--emit=msl {flags}" for flags in ("", "--fast-math", "--robust", "--msl-version 2.4",
                                                         "--msl-platform ios", "--options rename.json"))]
        for count, flags in enumerate(choices, 1):
            with self.subTest(flags):
                self.check_as_uncached("in.spv", *flags.split())
                self.assertEqual(len(self.entries()), count)

    def test_it_goes_by_content_and_survives_damage(self):
        self.write("a.spvasm", shader(1))
        self.write("b.spvasm", shader(1))
        self.check_as_uncached("a.spvasm", "--emit=spv")
        (entry,) = self.entries()
        whole, file = entry.read_bytes(), entry.stat().st_ino
        self.check_as_uncached("b.spvasm", "--emit=spv")
        self.assertEqual([path.stat().st_ino for path in self.entries()], [file])
        for damaged in b"", whole[:-4], whole[:-1] + b"x":
            entry.write_bytes(damaged)
            self.check_as_uncached("a.spvasm", "--emit=spv")
            self.assertEqual(entry.read_bytes(), whole)
        self.write("a.spvasm", shader(2))
        self.check_as_uncached("a.spvasm", "--emit=spv")

    def test_a_batch_has_it_unless_told_otherwise(self):
        self.write("a.spvasm", SHADER)
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "home")}
        for flags, exists in ("-o a.metal", False), ("--out-dir=out --no-env", False), ("--out-dir=out", True):
            self.succeed("compile", "a.spvasm", *flags.split(), env=environment)
            self.assertEqual((self.folder / "home/smelt/results").exists(), exists)

    def test_it_stays_near_its_limit(self):
        for number in range(40):
            self.write(f"{number}.spvasm", shader(number + 1).replace(b'"main"\n%', b'"%s"\n%%' % (b"x" * 99999)))
        self.succeed("compile", *self.files(), "--out-dir=out", "--emit=spv", "--cache-dir=cache", "--cache-limit=1")
        self.assertIn(sum(path.stat().st_size for path in self.entries()), range(1 << 19, 1 << 20))


if __name__ == "__main__":
    unittest.main()
