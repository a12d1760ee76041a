"""The installed man page and completions, in the programs that read them, against --help."""

import re

from harness.paths import SMELT
from package.project import ProjectTest, run, start

COMMANDS = re.findall(r"^  (\w+)  ", run(SMELT, "--help"), re.MULTILINE)

BASH = """source "$1"; read -ra COMP_WORDS <<<"$2"; [[ $2 == *' ' ]] && COMP_WORDS+=('')
          COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _smelt 2>/dev/null; printf '%s\\n' "${COMPREPLY[@]}" """

# zsh completes only at a terminal. The inner shell lists what fits, and then gives the outer one a sign.
ZSH = r"""zmodload zsh/zpty; zpty inner zsh -fi
          zpty -w inner "fpath=(${(q)1:h} \$fpath); autoload compinit; compinit -uD; PS1=; LISTMAX=999; LINES=999"
          zpty -w inner "zstyle ':completion:*' verbose no; bindkey -e '^I' list-choices; print RE''ADY"
          zpty -r inner text '*READY*'; zpty -w inner "$2"$'\t\C-u'"print DO''NE"
          zpty -r inner text '*DONE*'; zpty -d inner; print -r -- $text"""


def flags_in_help(command):
    """Those that begin a line, and are no pattern."""
    return set(re.findall(r"^  (-[a-z0-9-]+|-[A-Z]s?)[ ,]", run(SMELT, command, "--help"), re.MULTILINE))


class ManualTest(ProjectTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.share = cls.install() / "share"

    def bash(self, line):
        return set(run("bash", "-c", BASH, "-", self.share / "bash-completion/completions/smelt", line).split())

    def zsh(self, line):
        screen = run("zsh", "-fc", ZSH, "-", self.share / "zsh/site-functions/_smelt", line, TERM="vt100")
        return set(re.sub(r"\x1b\[[0-9;?]*\w|\x00", " ", screen).split())

    def fish(self, line):
        listed = run("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                     self.share / "fish/vendor_completions.d/smelt.fish", line, HOME=self.top)
        return {line.split("\t")[0] for line in listed.splitlines()}

    def test_the_man_page_is_well_formed_and_has_every_word_of_the_help(self):
        run("mandoc", "-Tlint", "-Wwarning", self.share / "man/man1/smelt.1")
        page = re.sub(r".\x08", "", run("mandoc", "-Tascii", "-Owidth=999", self.share / "man/man1/smelt.1"))
        page = " ".join(page.split())
        for command in COMMANDS:
            for line in run(SMELT, command, "--help").removeprefix("Usage: ").splitlines():
                self.assertIn(" ".join(line.split()).removesuffix(":"), page)

    def test_the_man_page_gives_the_options_of_all_commands_once_and_refers_to_them(self):
        page = (self.share / "man/man1/smelt.1").read_text()
        self.assertEqual(page.count("read no environment variable"), 1)
        self.assertEqual(page.count("\\fIAll commands\\fR."), len(COMMANDS))

    def test_each_shell_offers_the_commands_their_flags_and_their_choices(self):
        self.assertIn("compile", COMMANDS)
        for shell in self.bash, self.zsh, self.fish:
            with self.subTest(shell.__name__):
                self.assertLessEqual(set(COMMANDS), shell("smelt "))
                for command in COMMANDS:
                    self.assertLessEqual(flags_in_help(command), shell(f"smelt {command} -"))
                self.assertLessEqual({"macos", "ios"}, shell("smelt compile x.spv --msl-platform "))
                self.assertLessEqual({"--max-id-bound", "--image-descriptor-layout"}, shell("smelt val --"))
                self.assertNotIn("--emit", shell("smelt val -"))

    def test_the_program_knows_every_flag_that_is_offered(self):
        for command in COMMANDS:
            for flag in self.bash(f"smelt {command} -"):
                self.assertNotIn("unknown option", start(SMELT, command, flag, "--help", "--help").stdout, flag)
