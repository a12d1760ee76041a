"""What a build system asks of one command: response files, depfiles, headers, and all its files or none."""

import os
import subprocess
import unittest

from harness.command import SHADER, CommandTest

READER = """#include "out.h"
#include "out.h"
#include <stdint.h>
#include <stdio.h>
static const size_t size = data_size;
int main(void) {
    return (uintptr_t)data % 16 || data[size] || fwrite(data, 1, size, stdout) != sizeof data - 1;
}
"""


class BuildStepTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.spvasm", SHADER)

    def test_a_header_holds_each_kind_of_output(self):
        self.write("reader.c", READER)
        self.script("metal", 'while [ $# -gt 2 ]; do shift; done; printf "MTLB\\0\\377" >"$1"')
        for emit, compiler in [("spv", "gcc -std=c99"), ("spvasm", "g++ -std=c++11 -xc++"), ("msl", "clang-22"),
                               ("metallib", "gcc")]:
            command = ["compile", "in.spvasm", "--emit", emit, "--metal-compiler", "./metal"]
            self.succeed(*command, "--embed", "data", "-o", "out.h")
            subprocess.run([*compiler.split(), "-Wall", "-Wextra", "-pedantic", "-Werror", "reader.c", "-o", "reader"],
                           cwd=self.folder, check=True)
            self.assertEqual(subprocess.check_output([self.folder / "reader"]), self.succeed(*command, "-o", "-"))

    def test_a_headers_name_gives_the_format(self):
        self.succeed("compile", "in.spvasm", "--embed", "data", "-o", "out.spv.h")
        self.assertIn(b"0x03, 0x02, 0x23, 0x07", self.read("out.spv.h"))
        self.fail_with(2, "or give --emit", "compile", "in.spvasm", "--embed", "data", "-o", "out.h")

    def test_a_symbol_must_be_an_identifier(self):
        for symbol in "", "1a", "a-b", "a; int b", "é", "int", "class", "__x":
            self.fail_with(2, "the symbol", "compile", "in.spvasm", "--embed", symbol, "-o", "out.spv.h")

    def test_two_outputs_cannot_be_one_file(self):
        self.write("old", "old")
        (self.folder / "link").symlink_to("old")
        (self.folder / "here").symlink_to(".")
        command = ["compile", "in.spvasm", "--emit=spv"]
        for first, second in ("-o", "--reflect"), ("-o", "--depfile"), ("--reflect", "--depfile"):
            for one, other in ("new", "new"), ("new", "./new"), ("new", "here/new"), ("old", "link"):
                self.fail_with(2, f"{first} and {second} both name", *command, "-o", "out", first, one, second, other)
        self.assertEqual(self.read("old"), b"old")
        self.succeed(*command, "-o", os.devnull, "--reflect", os.devnull)
        for name in "out/in.spv", "out/in.json":
            self.fail_with(2, f"would replace '{name}'", *command, "--out-dir=out", "--reflect=out", "--depfile", name)

    def test_only_the_output_may_replace_an_input(self):
        for flags in ["-o", "out.spv", "--reflect"], ["-o", "out.spv", "--depfile"], ["--out-dir=out", "--depfile"]:
            self.fail_with(2, "would replace 'in.spvasm'", "compile", "in.spvasm", *flags, "./in.spvasm")
        self.assertEqual(self.read("in.spvasm"), SHADER)
        self.succeed("compile", "in.spvasm", "-o", "in.spvasm")

    def test_response_files(self):
        self.write("it's \"here\".spvasm", SHADER)
        self.write("inner", "\ufeff--emit\r\nspv\r\n")
        for text in """'it'\\''s "here".spvasm'""", r'''"it's \"here\".spvasm"''', r"it\'s\ \"here\".spvasm":
            self.write("outer", f"@inner {text}\n-o")
            self.succeed("compile", "@outer", "@out")
            self.assertEqual(self.read("@out"), self.succeed("compile", "in.spvasm", "--emit=spv", "-o", "-"))
        self.write("back\\slash", SHADER)
        self.write("list", "in.spvasm back\\slash @out")  # a file of that name is an input
        self.succeed("spirv-val", "@list")

    def test_bad_response_files(self):
        for status, words, content in [(2, "name itself", b"@list"), (2, "quote is not closed", b"'a"),
                                       (2, "not UTF-8", "in.spvasm".encode("utf-16")), (3, "cannot read 'x'", b"@x")]:
            self.write("list", content)
            self.fail_with(status, words, "val", "@list")

    def test_make_and_ninja_read_the_depfile(self):
        names = ["a b$c#d:e.spvasm", "options.json", "list"]
        for name, content in zip(names, [SHADER, "{}", f"'{names[0]}' --options options.json"]):
            self.write(name, content)
        self.succeed("compile", "@list", "-o", "out put.metal", "--depfile", "out.d")
        self.write("Makefile", "include out.d\nout\\ put.metal:\n\ttrue\n")
        self.write("build.ninja", "rule smelt\n  command = cp out.d copy.d; touch $out\n  depfile = copy.d\n"
                                  "build out$ put.metal: smelt\n")

        def are_current():
            ninja = subprocess.check_output(["ninja", "-n"], cwd=self.folder)
            return subprocess.run(["make", "-q"], cwd=self.folder).returncode == 0, b"no work" in ninja

        subprocess.check_output(["ninja"], cwd=self.folder)
        for name in names:
            self.assertEqual(are_current(), (True, True))
            os.utime(self.folder / name, (4e9, 4e9))
            self.assertEqual(are_current(), (False, False))
            os.utime(self.folder / name, (1e9, 1e9))

    def test_a_name_that_make_would_run_is_refused(self):
        for name in "a;touch b", "a\n\ttouch b":
            self.write(name, SHADER)
            self.fail_with(3, "a depfile cannot hold", "compile", name, "-o", "out.metal", "--depfile", "out.d")

    def test_no_file_is_replaced_unless_all_are(self):
        flags = {"-o": "out.metal", "--reflect": "out.json", "--depfile": "out.d"}
        for name in flags.values():
            self.write(name, "old")
        for failing in flags:
            arguments = [f"{flag}={'absent/' * (flag == failing)}{name}" for flag, name in flags.items()]
            self.fail_with(3, "cannot write 'absent/", "compile", "in.spvasm", *arguments)
            self.assertEqual({self.read(name) for name in flags.values()}, {b"old"})


if __name__ == "__main__":
    unittest.main()
