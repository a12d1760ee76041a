"""The manual names only what exists, and its examples run."""

import os
import re
import subprocess
import unittest

from harness.command import CommandTest
from harness.paths import BUILD, ROOT, SMELT

README = ROOT / "README.md"
GUIDES = sorted(ROOT.glob("docs/*.md"))
PAGES = [README, *GUIDES]


def listings(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text())


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def mentions(pattern):
    """Each match on each page, with the page's name."""
    return {(page.name, found) for page in PAGES for found in re.findall(pattern, page.read_text())}


class NamesTest(unittest.TestCase):
    def test_the_readme_leads_to_each_page(self):
        self.assertEqual([page.name for page in GUIDES if f"](docs/{page.name})" not in README.read_text()], [])

    def test_each_link_leads_to_a_file_and_a_heading(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
                with self.subTest(page.name, path=path, anchor=anchor):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_each_path_in_the_project_exists(self):
        paths = mentions(r"`((?:src|cli|tests|tools|include)/[a-z_/.-]+)`")
        self.assertEqual([item for item in paths if not (ROOT / item[1]).exists()], [])

    def test_each_make_target_exists(self):
        targets = re.findall(r"(?m)^([a-z-]+):", (ROOT / "Makefile").read_text())
        self.assertEqual([item for item in mentions(r"(?m)(?:`|^    )make ([a-z-]+)") if item[1] not in targets], [])

    def test_each_pass_is_described(self):
        refusal = subprocess.run([SMELT, "opt", "--pass", "none", "-o", "-"], input="", capture_output=True, text=True)
        passes = refusal.stderr.split("there are ")[1].strip().split(", ")
        self.assertIn("simplify", passes)
        guide = (ROOT / "docs/optimizer.md").read_text()
        self.assertEqual([name for name in passes if f"`{name}`" not in guide], [])


class ExamplesTest(CommandTest):
    def run_here(self, *command, **options):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=300, **options)
        self.assertEqual((done.returncode, done.stderr.decode()), (0, ""))
        return done.stdout.decode()

    def test_the_commands_of_the_readme(self):
        (self.folder / "examples").symlink_to(ROOT / "examples")
        (self.folder / "build").mkdir()
        (self.folder / "build/release").symlink_to(BUILD)
        (commands,) = listings(README, "sh")
        printed = self.run_here("sh", "-ec", commands, env={**os.environ, "XDG_CACHE_HOME": str(self.folder)})
        self.assertIn("OpEntryPoint Fragment", printed)
        self.assertIn(b"kernel void blur(", self.read("blur.metal"))
        self.assertIn(b"\nvertex ", self.read("metal/mesh.vert.metal"))

    def translate_with(self, program):
        """Builds the program, and gives it the example of a fragment shader."""
        self.write("main.c", program)
        self.run_here("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "main.c", "-I", ROOT / "include",
                      "-L", BUILD, "-lsmelt")
        module = self.succeed("compile", ROOT / "examples/lit.frag", "--emit", "spv", "-o", "-")
        return self.run_here("./a.out", input=module, env={"LD_LIBRARY_PATH": str(BUILD)})

    @unittest.skipUnless((BUILD / "smelt.o").exists(), "this build's library needs a sanitizer's runtime")
    def test_the_programs_in_c(self):
        (program,) = listings(ROOT / "docs/library.md", "c")
        self.assertRegex(self.translate_with(program),
                         r"(?s)\nfragment .*// main0 takes set 0, binding \d in buffer 0\n")
        (statements,) = listings(README, "c")
        self.assertIn("\nfragment ", self.translate_with(f"""#include <smelt/smelt.h>
            #include <stdio.h>
            int main(void) {{
                static char bytes[1 << 16];
                size_t byte_count = fread(bytes, 1, sizeof bytes, stdin);
                {statements}
            }}
            """))


if __name__ == "__main__":
    unittest.main()
