"""What the claims share: the corpus, the peers, and a way to run programs under caps."""

import csv
import hashlib
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from harness.paths import BUILD, SMELT

SAMPLE_STRIDE = 12


@dataclass
class Figure:
    claim: str
    value: str
    is_met: bool
    details: list = field(default_factory=list)  # a line for each case that falls short


def all_of(claim, faults):
    """The figure for a claim about every case. A fault is a line of text, or None for a case that holds."""
    faults = list(faults)
    details = [fault for fault in faults if fault]
    return Figure(claim, f"{len(faults) - len(details)} of {len(faults)}", not details, details)


@dataclass
class CorpusModule:
    name: str  # its path within the corpus
    source: Path  # binary or text
    binary: Path
    assembly_env: str  # None for a binary
    env: str
    flags: list
    is_valid: bool
    row: dict  # all the columns of its table

    @property
    def rules(self):
        return ["--target-env", self.env, *self.flags]


def run(arguments, data=b"", seconds=120, gigabytes=6):
    """Runs a program with its time and memory capped. Past the time, the status is 124."""
    command = ["timeout", str(seconds), "prlimit", f"--data={gigabytes << 30}", *map(str, arguments)]
    return subprocess.run(command, input=data, capture_output=True)


def first_line(done):
    said = (done.stderr or done.stdout).decode(errors="replace").strip()
    return said.split("\n")[0][:200] or f"exit {done.returncode}"


class Setting:
    def __init__(self, arguments):
        self.corpus, self.peers = arguments.corpus.resolve(), arguments.peers.resolve()
        self.sample, self.match = arguments.sample, arguments.match
        self.seed, self.jobs, self.driver = arguments.seed, arguments.jobs, arguments.driver
        self.smelt = SMELT
        self.work = BUILD / "conformance"  # for whatever a claim wants to keep
        self.work.mkdir(exist_ok=True)

    def peer(self, name):
        return self.peers / "spirv-tools/bin" / name

    def map(self, function, cases):
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(function, cases))

    def count(self, full, sample):
        return sample if self.sample else full

    @cached_property
    def modules(self):
        """The corpus, or under --sample and --match a part of it."""
        return self.map(self.module, self.rows[::SAMPLE_STRIDE if self.sample else 1])

    @cached_property
    def rows(self):
        rows = []
        for table in "vulkan.tsv", "kernel.tsv":
            with open(self.corpus / table, newline="") as file:
                rows += [row for row in csv.DictReader(file, delimiter="\t") if self.match in row["path"]]
        return rows

    def module(self, row):
        assembly_env, flags = row.get("as_env") or row["asm_env"], row.get("val_flags") or row["flags"]
        source = binary = self.corpus / row["path"]
        if assembly_env != "-":
            binary = self.work / (hashlib.sha1(assembly_env.encode() + source.read_bytes()).hexdigest() + ".spv")
            if not binary.exists():
                run([self.peer("spirv-as"), "--target-env", assembly_env, source, "-o", binary]).check_returncode()
        return CorpusModule(row["path"], source, binary, None if assembly_env == "-" else assembly_env,
                            row.get("val_env") or row["env"], [] if flags == "-" else flags.split(),
                            row["valid"] == "yes", row)
