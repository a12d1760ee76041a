"""Colour on a terminal, and JSON that stays JSON."""

import json
import os
import unittest

from harness.command import SHADER, CommandTest


class MessagesTest(CommandTest):
    def test_errors_are_coloured_on_a_terminal(self):
        painted = b"\x1b[1m<stdin>:1:1: \x1b[1;31merror:\x1b[0m unknown opcode 'OpNothing'\r\n"
        plain = b"<stdin>:1:1: error: unknown opcode 'OpNothing'\r\n"
        no_color = {"NO_COLOR": "1"}
        self.assertEqual(self.on_terminal("stderr", "as", data=b"OpNothing", env={}), painted)
        self.assertEqual(self.on_terminal("stderr", "as", data=b"OpNothing", env=no_color), plain)
        self.assertEqual(self.on_terminal("stderr", "as", "--no-env", data=b"OpNothing", env=no_color), painted)

    def test_disassembly_is_coloured_on_a_terminal(self):
        module = self.assemble(b"OpCapability Shader")
        self.assertIn(b"\x1b[", self.on_terminal("stdout", "dis", data=module, env={}))
        self.assertNotIn(b"\x1b[", self.on_terminal("stdout", "dis", "--no-color", data=module, env={}))
        self.assertNotIn(b"\x1b[", self.succeed("dis", data=module))

    def test_a_modules_strings_stay_text(self):
        text = SHADER.replace(b"OpReturn", b"OpLine %file 3 0\nOpCopyMemory %lost %lost\nOpReturn")
        text = text.replace(b"OpName", b'%file = OpString "\xc3\xa9\xff\x1b[2J\n\\".comp"\nOpName')
        diagnostic = json.loads(self.start("val", "--diagnostics=json", data=text).stderr)
        self.assertEqual(diagnostic["file"], 'é\\xff\\x1b[2J\\x0a".comp')
        self.assertTrue(self.start("val", data=text).stderr.decode().startswith(diagnostic["file"] + ":3: error: "))

    def test_the_programs_own_errors_are_json_too(self):
        done = self.start("dis", "--diagnostics", "json", os.fsdecode(b"\xff"))
        self.assertEqual(json.loads(done.stderr),
                         {"severity": "error", "message": "cannot read '\\xff': No such file or directory"})
        done = self.start("dis", "--diagnostics=json", "--fast")
        self.assertEqual(json.loads(done.stderr), {"severity": "error", "message": "unknown option '--fast'"})

    def test_errors_are_capped(self):
        lines = self.start("as", data=b"OpNothing\n" * 1000).stderr.splitlines()
        self.assertEqual((len(lines), lines[-1]), (51, b"error: too many errors; the rest are not shown"))


if __name__ == "__main__":
    unittest.main()
