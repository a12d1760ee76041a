"""smelt_add_shaders(), from an installed package."""

import functools
import json
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from harness.command import SHADER
from harness.paths import SMELT
from package.project import ProjectTest, run, start

KERNEL = '#include "scale.h"\nkernel void scale(global int *p) { *p *= SCALE + EXTRA; }\n'
FRAGMENT = """#version 450
#extension GL_GOOGLE_include_directive : require
#include "scale.h"
layout(location = 0) out int color;
void main() { color = SCALE + EXTRA; }
"""


class ShadersTest(ProjectTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.prefix = cls.install()

    def setUp(self):
        self.source = Path(tempfile.mkdtemp(dir=self.top))
        self.built = self.source / "build"

    def write(self, name, text=SHADER.decode()):
        (self.source / name).parent.mkdir(parents=True, exist_ok=True)
        (self.source / name).write_text(text)

    def configure(self, commands, *flags, languages="NONE", generator="Ninja", how=run):
        self.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.21)\nproject(user {languages})\n"
                                     f"find_package(smelt REQUIRED)\n{commands}\n")
        (package,) = self.prefix.rglob("smelt-config.cmake")
        return how("cmake", "-G", generator, "-S", self.source, "-B", self.built, *flags,
                   f"-Dsmelt_DIR={package.parent}")

    def build(self):
        """The names of what is compiled."""
        names = sorted(re.findall(r"Smelting (.*)", run("cmake", "--build", self.built)))
        time.sleep(0.05)  # so that the next edit has a later time than the outputs
        return names

    def refusal(self, commands, *flags):
        done = self.configure(commands, *flags, how=start)
        self.assertNotEqual(done.returncode, 0)
        return " ".join(done.stdout.split())

    def test_only_what_a_change_touches_is_compiled_again(self):
        commands = """smelt_add_shaders(all_of_them SOURCES "a b.cl" sub/c.frag d.spvasm REFLECT
                        INCLUDE_DIRECTORIES "my, headers"
                        DEFINITIONS -DEXTRA=${EXTRA} $<$<CONFIG:Debug>:UNUSED> $<$<BOOL:1>:N>)"""
        for generator in "Ninja", "Unix Makefiles":
            with self.subTest(generator):
                self.setUp()
                self.write("a b.cl", KERNEL)
                self.write("sub/c.frag", FRAGMENT)
                self.write("d.spvasm")
                self.write("my, headers/scale.h", "#define SCALE 1000\n")
                self.configure(commands, "-DEXTRA=1", generator=generator)
                self.assertEqual(self.build(), ["a b.metal", "d.metal", "sub/c.frag.metal"])
                self.assertEqual(self.build(), [])
                self.write("my, headers/scale.h", "#ifdef N\n#define SCALE 2000\n#endif\n")
                self.assertEqual(self.build(), ["a b.metal", "sub/c.frag.metal"])
                run("cmake", self.built, "-DEXTRA=3")
                self.build()
                outputs = self.built / "all_of_them.shaders"
                self.assertIn("2003", (outputs / "a b.metal").read_text())
                self.assertIn("2003", (outputs / "sub/c.frag.metal").read_text())
                reflection = json.loads((outputs / "a b.metal.json").read_text())
                self.assertEqual(reflection["entry_points"][0]["name"], "scale")

    def test_a_program_includes_what_is_embedded_and_follows_its_changes(self):
        self.write("a.spvasm")
        self.write("main.c", """#include <stdio.h>
                                #include "a.metal.h"
                                #include "a.spv.h"
                                int main(void) {
                                    printf("%x %s", *(const unsigned *)my_a_spv, (const char *)a_metal);
                                }""")
        (self.source / "lib").mkdir()
        self.write("lib/CMakeLists.txt", "smelt_add_shaders(library SOURCES ../a.spvasm FORMAT spv EMBED PREFIX my_)")
        self.configure("""add_subdirectory(lib)
                          add_executable(app main.c)
                          smelt_add_shaders(app SOURCES a.spvasm EMBED OPTIONS --msl-platform ios)
                          target_link_libraries(app PRIVATE library)""", languages="C")
        run("cmake", "--build", self.built, "--target", "app")
        self.assertRegex(run(self.built / "app"), r"(?s)^7230203 .*kernel void main0\(")
        self.write("a.spvasm", SHADER.decode().replace('"main"', '"renamed"'))
        self.build()
        self.assertIn("kernel void renamed(", run(self.built / "app"))

    def test_a_metallib_is_made_by_the_tools_that_are_named(self):
        self.write("a.spvasm")
        self.write("mock tool", '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\nprintf MTLB%096d 0 >"$2"\n')
        (self.source / "mock tool").chmod(0o755)
        self.configure("""set(tool "'${PROJECT_SOURCE_DIR}/mock tool'")
                          smelt_add_shaders(a SOURCES a.spvasm FORMAT metallib OUTPUT_DIR out
                                            OPTIONS --metal-compiler ${tool} --metal-linker ${tool})""")
        self.build()
        self.assertEqual((self.built / "out/a.metallib").read_bytes()[:4], b"MTLB")

    def test_a_faulty_shader_fails_the_build_each_time(self):
        self.write("a.spvasm", SHADER.decode().replace("%half %half", "%half %lost"))
        self.configure("smelt_add_shaders(a SOURCES a.spvasm)")
        for _ in range(2):
            done = start("cmake", "--build", self.built)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn("a.spvasm:12: error: %lost is used but never defined", done.stdout)

    def test_clashes_and_mistakes_are_refused_when_configuring(self):
        for arguments, message in (("SOURCES a.spv A.spvasm", "A.metal'"),
                                   ("SOURCES ../x/a.cl ../y/a.cl", "a.metal'"),
                                   ("SOURCES a-b.cl a/b.cl EMBED", "the symbol a_b_metal"),
                                   ("SOURCES é.cl EMBED", "Give a PREFIX"),
                                   ("SOURCES a.cl $<$<CONFIG:Debug>:b.cl>", "generator expression"),
                                   ("SOURCES a.spv FORMAT spv OUTPUT_DIR ..", "would be overwritten"),
                                   ("SOURCES a.cl FORMAT dxil", "not 'dxil'"), ("a.cl", "Files follow SOURCES")):
            self.assertIn(message, self.refusal(f"smelt_add_shaders(a {arguments})"))

    def test_cross_compiling_takes_a_smelt_of_the_host(self):
        self.write("a.spvasm")
        commands, crossing = "smelt_add_shaders(a SOURCES a.spvasm)", "-DCMAKE_SYSTEM_NAME=Windows"
        without_path = "-DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF", f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}"
        self.assertIn("no smelt that runs on this machine", self.refusal(commands, crossing, *without_path))
        run("cmake", self.built, f"-DSMELT_PROGRAM={SMELT}")
        self.assertIn(str(SMELT), run("ninja", "-C", self.built, "-t", "commands"))
        self.assertEqual(self.build(), ["a.metal"])

        self.built = self.source / "another"
        self.configure(commands, crossing, how=functools.partial(run, PATH=f"{SMELT.parent}:{os.environ['PATH']}"))
        self.assertIn(str(SMELT), run("ninja", "-C", self.built, "-t", "commands"))
