"""--tools installed, with the system's SPIRV-Tools behind scripts that record each call."""

import json
import os
import shutil
import subprocess
import unittest

from harness.command import SHADER, CommandTest
from harness.paths import BUILD, ROOT, SMELT

PEERS = {name: shutil.which(name) for name in ("spirv-as", "spirv-val", "spirv-opt")}
WRONG = SHADER.replace(b'OpName %main "main"', b'%file = OpString "sum.comp"').replace(
    b"%sum = OpFAdd", b"OpLine %file 12 5\n%sum = OpIAdd")


class InstalledTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, path in PEERS.items():
            self.script(f"bin/{name}", f'[ $# = 1 -a -z "${{1##--*}}" ] || echo {name} "$@" >>calls\nexec {path} "$@"')
        self.write("calls", "")
        self.write("in.spvasm", SHADER)
        self.succeed("compile", ROOT / "examples/blur.comp", "-O0", "-o", "blur.spv")
        self.environment = self.with_path(self.folder / "bin")

    def with_path(self, *folders):
        return {**os.environ, "PATH": ":".join(map(str, folders))}

    def run_recorded(self, *arguments):
        """The output, and the calls without their files."""
        self.write("calls", "")
        output = self.succeed(*arguments, env=self.environment)
        calls = [line.split(" -o ")[0].split(" /")[0] for line in self.read("calls").decode().splitlines()]
        return output, calls

    def peer(self, name, *arguments):
        return subprocess.check_output([PEERS[name], *arguments, "-o", "-"], cwd=self.folder)

    def diagnostic(self, *arguments):
        done = self.start(*arguments, "--diagnostics=json", env=self.environment)
        self.assertEqual(done.returncode, 1)
        return json.loads(done.stderr.splitlines()[0])

    def test_the_bytes_are_the_peers(self):
        tools = ["--tools", "installed", "-o", "-"]
        self.assertEqual(self.run_recorded("as", "in.spvasm", "--target-env", "spv1.3", *tools)[0],
                         self.peer("spirv-as", "in.spvasm", "--target-env", "spv1.3"))
        self.assertEqual(self.run_recorded("compile", "blur.spv", "--emit", "spv", *tools)[0],
                         self.peer("spirv-opt", "blur.spv", "-O"))
        flags = ["--ssa-rewrite", "--loop-peeling", "-Os"]
        self.assertEqual(self.run_recorded("opt", "blur.spv", *flags, *tools)[0],
                         self.peer("spirv-opt", "blur.spv", *flags))

    def test_each_stage_can_be_chosen(self):
        for tools, calls in [("native", []), ("installed:as", ["spirv-as"]), ("installed:val", ["spirv-val"]),
                             ("installed:opt", ["spirv-opt"]), ("installed:opt,as", ["spirv-as", "spirv-opt"]),
                             ("installed", ["spirv-as", "spirv-val", "spirv-opt"])]:
            with self.subTest(tools):
                source, made = self.run_recorded("compile", "in.spvasm", "--tools", tools, "--emit=msl", "-o", "-")
                self.assertIn(b"kernel void main0", source)
                self.assertEqual([call.split()[0] for call in made], calls)
        self.fail_with(2, "not 'installed:dis'", "val", "in.spvasm", "--tools", "installed:dis")

    def test_one_pass_among_native_ones(self):
        text, calls = self.run_recorded("compile", "blur.spv", "-O0", "--pass=ssa", "--pass=installed:strip-debug",
                                        "--pass=dead-code", "--validate-after-all", "--emit=spvasm", "-o", "-")
        self.assertEqual(calls, ["spirv-opt --skip-validation --strip-debug"])
        self.assertIn(b"OpPhi", text)
        self.assertNotIn(b"OpName", text)

    def test_a_kernel_is_completed_and_keeps_its_slots(self):
        self.environment["PATH"] += ":" + os.environ["PATH"]
        for tools in "native", "installed":
            self.run_recorded("compile", ROOT / "examples/blur.cl", "--tools", tools, "-o", "out.metal", "--reflect",
                              f"{tools}.json")
        self.assertIn(b"spirv-opt", self.read("calls"))
        slots = [[argument["metal"] for argument in json.loads(self.read(name))["entry_points"][0]["arguments"]]
                 for name in ("native.json", "installed.json")]
        self.assertEqual(*slots)

    def test_metal_keeps_the_members_of_a_block(self):
        self.write("push.comp", "#version 450\nlayout(push_constant) uniform P { uint n; float unused[5]; };\n"
                                "layout(binding = 0) buffer B { uint value; };\nvoid main() { value = n; }\n")
        reflection = self.succeed("compile", "push.comp", "-Os", "--tools=installed", "-o", "out.metal", "--reflect=-")
        self.assertEqual(json.loads(reflection)["entry_points"][0]["metal"]["immediate_block"]["size"], 32)

    def test_the_rules_are_passed_on(self):
        flags = "--target-env vulkan1.1 --scalar-block-layout --max-struct-members 7"
        self.assertEqual(self.run_recorded("val", "blur.spv", "--tools=installed", *flags.split())[1],
                         [f"spirv-val {flags}"])

    def test_the_diagnostics_have_the_same_fields(self):
        self.write("wrong.spv", self.assemble(WRONG))
        ours, theirs = (self.diagnostic("val", "wrong.spv", "--tools", tools) for tools in ("native", "installed"))
        self.assertIn("Expected int", theirs["message"])
        self.assertIn("OpIAdd", theirs["instruction"])
        for field in "severity", "input", "file", "line", "column", "instruction_index":
            self.assertEqual(theirs[field], ours[field])

    def test_a_rule_and_a_place_in_text_are_read(self):
        self.write("sizeless.spv", self.succeed("as", "--target-env", "vulkan1.1", "-o", "-",
                                                data=SHADER.replace(b"OpExecutionMode", b";")))
        rule = self.diagnostic("val", "sizeless.spv", "--target-env", "vulkan1.1", "--tools", "installed")["rule"]
        self.assertRegex(rule, r"^VUID-StandaloneSpirv-\w+-\d+$")
        self.write("typo.spvasm", b"\xef\xbb\xbfOpCapability Shader\r\n  OpNothing\r\n")
        found = self.diagnostic("as", "typo.spvasm", "--tools", "installed")
        self.assertEqual((found["input"], found["line"], found["column"]), ("typo.spvasm", 2, 3))

    def test_smelts_own_links_are_passed_over(self):
        self.script("wrapped/spirv-val", f'exec {BUILD}/spirv-tools/spirv-val "$@"')
        (self.folder / "copied").mkdir()
        shutil.copy(SMELT, self.folder / "copied/spirv-val")
        own = [BUILD / "spirv-tools", self.folder / "wrapped", self.folder / "copied"]
        self.environment = self.with_path(*own, self.folder / "bin")
        self.assertEqual(self.run_recorded("val", "blur.spv", "--tools", "installed")[1], ["spirv-val"])
        self.assertEqual(self.run_recorded("spirv-val", "blur.spv", "--tools", "installed")[1], ["spirv-val"])
        self.fail_with(3, "Smelt's own links do not count", "val", "blur.spv", "--tools", "installed",
                       env=self.with_path(*own))
        self.fail_with(3, "is Smelt standing in", "val", "blur.spv", "--tools=installed",
                       "--spirv-val=copied/spirv-val")

    def test_only_the_tools_that_are_needed_must_be_there(self):
        (self.folder / "bin/spirv-as").unlink()
        self.run_recorded("compile", "blur.spv", "--tools", "installed", "-o", "out.spv")
        self.fail_with(3, "spirv-as is needed", "val", "in.spvasm", "--tools", "installed", env=self.environment)

    def test_a_warning_on_the_second_validation_is_no_failure(self):
        self.script("bin/spirv-val", '[ "$1" = --version ] || echo "warning: careful"')
        done = self.start("link", "blur.spv", "--tools", "installed:val", "-o", "out.spv", env=self.environment)
        self.assertEqual((done.returncode, done.stderr), (0, b"blur.spv: warning: careful\n" * 2))

    def test_a_broken_tool_is_not_a_verdict(self):
        optimize = ["compile", "blur.spv", "--tools", "installed:opt", "-o", "out.metal"]
        self.fail_with(3, "Unknown flag '--nothing'", *optimize, "--pass", "installed:nothing", env=self.environment)
        self.write("wrong.spv", self.assemble(WRONG))
        self.write("unended.spv", self.read("blur.spv")[:-4])
        self.write("cut.spv", self.read("blur.spv")[:24])
        copy = 'while [ $# -gt 2 ]; do shift; done; /bin/cp {}.spv "$1"'.format
        for script, words in [("echo out of luck; exit 9", "out of luck"), ("true", "wrote no SPIR-V"),
                              *((copy(name), "that spirv-opt made") for name in ("wrong", "unended", "cut"))]:
            self.script("bin/spirv-opt", f'[ $# = 1 ] && exit\n{script}')
            self.fail_with(3, words, *optimize, env=self.environment)


if __name__ == "__main__":
    unittest.main()
