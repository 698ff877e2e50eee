#!/usr/bin/env python3
"""Measures branchrule's suggestions against the branches that public repositories have merged.

    tools/measure_suggestions.py types|tickets BRANCHRULE GIT_DIR...

It prints the figures for suggestions; docs/dev/suggestions.md describes the method.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

MERGE = re.compile(r"(\w+) (\w+) Merge pull request #\d+ from [^/ ]+/([\w./-]+)$", re.ASCII)
TYPED_NAME = re.compile(r"(feat|feature|fix|bugfix|chore|docs)/([\w.-]+)$")
SYNONYMS = {"feature": "feat", "bugfix": "fix"}
CONVENTIONAL_PREFIX = re.compile(r"^\w+(\([^)]*\))?!?: *")
BOTS = ("dependabot/", "renovate/", "revert-", "snyk-")
KEY_AND_NUMBER = re.compile(r"(?<![A-Za-z0-9])([A-Za-z][A-Za-z0-9]+)-[0-9]+")
SUGGESTED_TICKET = re.compile(r"\w+/([A-Z0-9]+-[0-9]+)")
TICKET_RULE = 'formats = ["{type}/{ticket}-{slug}"]\n'

BRANCHES_PER_REPOSITORY = 300

# A project's key stands before a number in at least so many of its branches' names, twice in capitals.
FEWEST_USES_OF_A_KEY = 5


@dataclass
class Branch:
    name: str
    subjects: list[str]
    files: list[str]


def git(git_dir: Path, *args: str) -> str:
    command = ["git", "--git-dir", str(git_dir), *args]
    return subprocess.run(command, check=True, capture_output=True, text=True, errors="replace").stdout


def merges(git_dir: Path) -> dict[str, str]:
    """The range of commits of each merged branch that a person named, newest first."""
    found: dict[str, str] = {}
    for line in git(git_dir, "log", "--merges", "--format=%P %s").splitlines():
        if (match := MERGE.match(line)) and not match[3].startswith(BOTS):
            found.setdefault(match[3], f"{match[1]}..{match[2]}")
    return found


def read_branch(git_dir: Path, name: str, commits: str) -> Branch:
    options = ["--no-merges", "--no-renames", "--reverse", "-30", "--name-only", "--format=//%s"]
    lines = git(git_dir, "log", *options, commits).splitlines()
    subjects = [line.removeprefix("//") for line in lines if line.startswith("//")]
    files = {line for line in lines if line and not line.startswith(("//", '"'))}
    # A path may be a file in one commit and a folder in the next.
    folders = {str(folder) for path in files for folder in Path(path).parents}
    return Branch(name, subjects, sorted(files - folders))


class Sandbox:
    """A repository with one commit, in a home folder of its own."""

    def __init__(self, home: Path, program: Path) -> None:
        self.repo = home / "repo"
        self.repo.mkdir()
        path = f"{program.resolve().parent}{os.pathsep}{os.environ['PATH']}"
        self.env = {"HOME": str(home), "PATH": path, "GIT_CONFIG_NOSYSTEM": "1"}
        (home / ".gitconfig").write_text("[user]\nname = Sam\nemail = sam@example.com\n")
        self.run("git init -qb main && git commit -q --allow-empty -m start")

    def run(self, script: str, stdin: str = "") -> str:
        options = {"cwd": self.repo, "env": self.env, "input": stdin, "stdout": subprocess.PIPE}
        return subprocess.run(script, shell=True, check=True, text=True, **options).stdout


@contextmanager
def sandbox(program: Path) -> Iterator[Sandbox]:
    with tempfile.TemporaryDirectory() as home:
        yield Sandbox(Path(home), program)


def names_in_a_batch(program: Path, branches: list[Branch], rule: str = "") -> list[str]:
    """The name that `rename` would give each branch, or an empty one."""
    old_names = [f"user{number}/{branch.name}" for number, branch in enumerate(branches)]
    stream = []
    for number, (name, branch) in enumerate(zip(old_names, branches)):
        stream.append(f"reset refs/heads/{name}\nfrom refs/heads/main^0")
        for subject in branch.subjects:
            stream.append(f"commit refs/heads/{name}\ncommitter Sam <sam@example.com> {number + 1} +0000")
            stream.append(f"data {len(subject.encode())}\n{subject}")
        if branch.subjects:
            stream += [f"M 644 inline {path}\ndata 0" for path in branch.files]
    with sandbox(program) as box:
        (box.repo / ".branchrule.toml").write_text(rule)
        box.run("git fast-import --quiet", "\n".join(stream) + "\n")
        plan = json.loads(box.run("branchrule rename --dry-run --json"))
    new_names = {step["from"]: step["to"] for step in plan["renames"]}
    return [new_names.get(name, "") for name in old_names]


def names_in_a_workspace(program: Path, branches: list[Branch]) -> list[str]:
    """The name that each gets as an Orca workspace, when a turn ends with its files not yet committed."""
    names = []
    with sandbox(program) as box:
        box.run("branchrule install --no-agents; git worktree add -q --detach ../workspace")
        box.repo = box.repo.parent / "workspace"
        event = json.dumps({"hook_event_name": "Stop", "session_id": "a", "cwd": str(box.repo)})
        for branch in branches:
            old = f"user/{branch.name}"
            box.run(f"git clean -qxfd; BRANCHRULE_SKIP=1 git switch -qc {old}")
            box.run(f"git config branch.{old}.base refs/heads/main")
            for path in branch.files:
                box.repo.joinpath(path).parent.mkdir(parents=True, exist_ok=True)
                box.repo.joinpath(path).touch()
            box.run("branchrule claude-hook", event)
            names.append(box.run("git branch --show-current").strip())
    return names


def measure_types(program: Path, git_dir: Path) -> Counter[str]:
    kinds, branches = [], {}
    for name, commits in merges(git_dir).items():
        match = TYPED_NAME.match(name)
        if match and match[2] not in branches and len(branches) < BRANCHES_PER_REPOSITORY:
            kinds.append(SYNONYMS.get(match[1], match[1]))
            branches[match[2]] = read_branch(git_dir, match[2], commits)
    whole = list(branches.values())
    plain = [replace(it, subjects=[CONVENTIONAL_PREFIX.sub("", line) for line in it.subjects]) for it in whole]
    counts = Counter({"branches": len(kinds)})
    counts.update(f"authors chose {kind}" for kind in kinds)
    for view, names in {
        "name alone": names_in_a_batch(program, [replace(it, subjects=[]) for it in whole]),
        "name and files": names_in_a_workspace(program, whole),
        "plain subjects too": names_in_a_batch(program, plain),
        "whole subjects too": names_in_a_batch(program, whole),
    }.items():
        counts[f"{view}: not renamed"] = sum(not TYPED_NAME.match(name) for name in names)
        counts[f"{view}: right"] = sum(name.startswith(f"{kind}/") for name, kind in zip(names, kinds))
    return counts


def measure_tickets(program: Path, git_dir: Path) -> Counter[str]:
    merged = merges(git_dir)
    uses = [key for name in merged for key in KEY_AND_NUMBER.findall(name)]
    common = [key for key, count in Counter(map(str.upper, uses)).items() if count >= FEWEST_USES_OF_A_KEY]
    keys = "|".join(key for key in common if uses.count(key) >= 2 and key != "CVE") or "NONE"
    print(f"{git_dir}: {keys}")
    own_ticket = re.compile(rf"(?<![A-Za-z0-9])({keys})-[0-9]+", re.IGNORECASE)
    newest = list(merged.items())[:BRANCHES_PER_REPOSITORY]
    branches = [read_branch(git_dir, name, commits) for name, commits in newest]
    tickets = [[match[0].upper() for match in own_ticket.finditer(it.name)] for it in branches]
    fixed_key = f'{TICKET_RULE}parts.ticket = "({keys})-[0-9]+"'
    unnamed = [replace(it, name=own_ticket.sub("x", it.name)) for it in branches]

    counts = Counter({"branches": len(branches), "with a ticket": sum(map(bool, tickets))})
    for view, rule, shown in [
        ("any key", TICKET_RULE, branches),
        ("fixed key", fixed_key, branches),
        ("fixed key, commits alone", fixed_key, unnamed),
    ]:
        for branch, own, name in zip(shown, tickets, names_in_a_batch(program, shown, rule)):
            match = SUGGESTED_TICKET.match(name)
            if not match:
                result = "left alone" if own else "no ticket, left alone"
            elif match[1] not in " ".join([branch.name, *branch.subjects]).upper():
                result = "invented"
            elif own:
                result = "kept" if match[1] in own else "another ticket"
            else:
                result = "no ticket, but one in the commits" if own_ticket.match(match[1]) else "another key"
            counts[f"{view}: {result}"] += 1
            if result in ("invented", "another key"):
                print(f"  {view}: {result}: {branch.name} became {name}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("what", choices=["types", "tickets"])
    parser.add_argument("program", type=Path)
    parser.add_argument("git_dirs", nargs="+", type=Path)
    args = parser.parse_args()
    measure = measure_types if args.what == "types" else measure_tickets
    counts: Counter[str] = Counter()
    for git_dir in args.git_dirs:
        counts.update(measure(args.program, git_dir))
    for label, count in sorted(counts.items()):
        print(f"{count:6} {label}")


if __name__ == "__main__":
    main()
