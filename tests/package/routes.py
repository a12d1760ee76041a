"""Each way in which a project takes Smelt up gives it the program, the libraries and smelt_add_shaders()."""

import shlex
import shutil
import sys

from harness.paths import BUILD, ROOT, SMELT
from package.project import CONSUMER, ProjectTest, run

# What an engine's build may set for all that it contains.
HABITS = """set(CMAKE_UNITY_BUILD ON)
            string(APPEND CMAKE_C_FLAGS " -ffast-math")
            include_directories(${CMAKE_CURRENT_LIST_DIR})"""


class DebTest(ProjectTest):
    """The package is unpacked in a folder, so as to leave the machine alone."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.top / "packed")
        (cls.deb,) = cls.top.glob("packed/*.deb")
        run("dpkg-deb", "--extract", cls.deb, cls.top / "root")
        cls.usr = cls.top / "root/usr"

    def test_a_separate_project_compiles_a_shader_and_a_kernel(self):
        build = self.assert_the_consumer_works(f"-DCMAKE_PREFIX_PATH={self.usr}")
        self.assertIn("[libsmelt.so.0]", run("readelf", "--dynamic", build / "translate_shared"))
        self.assertNotIn("libsmelt", run("readelf", "--dynamic", build / "translate"))

    def test_it_is_found_through_the_link_from_lib_to_usr_lib(self):
        (self.top / "root/lib").symlink_to("usr/lib")
        self.assert_the_consumer_works(f"-Dsmelt_DIR={self.top}/root/lib/cmake/smelt")

    def test_it_depends_on_the_libraries_that_it_loads_and_apt_would_install_it(self):
        depends = run("dpkg-deb", "--field", self.deb, "Depends")
        self.assertEqual({item.split()[0] for item in depends.split(",")}, {"libc6", "libjansson4", "libzstd1"})
        self.assertRegex(run("apt-get", "install", "--simulate", "--reinstall", self.deb), r"\nInst smelt ")

    def test_the_links_are_off_path_and_lead_to_the_program(self):
        self.assertEqual([path.name for path in (self.usr / "bin").iterdir()], ["smelt"])
        for tool in "as", "dis", "val", "opt", "link":
            self.assertEqual((self.usr / f"libexec/smelt/spirv-tools/spirv-{tool}").resolve(), self.usr / "bin/smelt")

    def test_it_has_the_notices_of_what_is_embedded(self):
        notices = (self.usr / "share/doc/smelt/copyright").read_text()
        for name in "Apache License", "The Khronos Group", "libclc", "Upstream-Name: Zstd", "Upstream-Name: xxhash":
            self.assertIn(name, notices)

    def test_the_manual_is_where_debian_looks(self):
        for path in ("man/man1/smelt.1.gz", "bash-completion/completions/smelt", "zsh/vendor-completions/_smelt",
                     "fish/vendor_completions.d/smelt.fish", "doc/smelt/docs/building.md",
                     "doc/smelt/examples/blur.cl"):
            self.assertTrue((self.usr / "share" / path).is_file(), path)


class FetchContentTest(ProjectTest):
    def test_a_separate_project_compiles_a_shader_and_a_kernel(self):
        """The repository is made of the working tree, so that what is not yet committed is tested too."""
        origin = self.top / "origin"
        git = ["git", "--git-dir", origin, "--work-tree", ROOT, "-c", "user.name=test", "-c", "user.email="]
        run("git", "init", "--bare", "--initial-branch", "main", origin)
        run(*git, "add", "--all", cwd=ROOT)
        run(*git, "commit", "--message", "The working tree", cwd=ROOT)
        (self.top / "base").mkdir()
        (self.top / "base/text.h").write_text("#error This header is the project's own.\n")
        (self.top / "habits.cmake").write_text(HABITS)
        build = self.assert_the_consumer_works(f"-DFROM_GIT={origin.as_uri()}",
                                               f"-DFETCHCONTENT_BASE_DIR={self.top}/fetched [1]",
                                               f"-DCMAKE_PROJECT_consumer_INCLUDE={self.top}/habits.cmake")
        run(sys.executable, "-B", ROOT / "tests/harness/file_tests.py", self.top / "fetched [1]/smelt-build/smelt",
            ROOT / "tests/opt")
        self.assertNotRegex((build / "build.ninja").read_text(), r"\bpython3?\b")
        run("cmake", "--install", build, "--prefix", self.top / "prefix")
        self.assertFalse((self.top / "prefix").exists(), "Smelt adds nothing to the project's own installation")


class PlainCMakeTest(ProjectTest):
    def test_a_build_with_no_preset_and_no_type_is_optimized(self):
        run("cmake", "-G", "Ninja", "-S", ROOT, "-B", self.top)
        self.assertRegex((self.top / "build.ninja").read_text(), r"FLAGS = .*-O[23] ")


class PkgConfigTest(ProjectTest):
    def test_a_moved_installation_links_both_ways(self):
        (description,) = self.install().rglob("smelt.pc")
        shutil.copy(ROOT / "examples/blur.cl", self.top)
        run(SMELT, "compile", "blur.cl", "-o", "blur.spv", cwd=self.top)
        expected = run(SMELT, "compile", "blur.spv", "--emit", "msl", "-o", "-", cwd=self.top)
        places = {"PKG_CONFIG_PATH": description.parent, "LD_LIBRARY_PATH": description.parents[1], "cwd": self.top}
        for for_pkg_config, for_compiler in ([], []), (["--static"], ["-static"]):
            flags = run("pkg-config", *for_pkg_config, "--cflags", "--libs", "smelt", **places)
            run("cc", *for_compiler, CONSUMER / "translate.c", *shlex.split(flags), cwd=self.top)
            self.assertEqual(run("./a.out", "blur.spv", **places), expected)
        version = run("pkg-config", "--modversion", "smelt", **places)
        self.assertEqual(f"smelt {version}", run(SMELT, "--version"))
