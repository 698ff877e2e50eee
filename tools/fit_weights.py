#!/usr/bin/env python3
# /// script
# requires-python = ">=3.11"
# dependencies = ["scikit-learn"]
# ///
"""Fits the weights with which branchrule chooses a branch's type, and prints their table.

    uv run tools/fit_weights.py GIT_DIR... > engine/src/suggest/weights.txt

The examples are the repositories' merged TYPE/SLUG branches and their conventional commits. The
clues drawn from each must be those of engine/src/suggest/clues.rs. See docs/dev/suggestions.md.
"""

import argparse
import math
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

TYPES = ["feat", "fix", "chore", "docs"]
SYNONYMS = {"feature": "feat", "bugfix": "fix"}
FILE_KINDS = (Path(__file__).parent.parent / "engine/src/suggest/file-kinds.txt").read_text()

# As in clues.rs and changed_files.rs.
MOST_WORDS = 12
MOST_COMMITS = 8
MOST_FILES = 64

# So that no repository outweighs the others.
BRANCHES_PER_REPOSITORY = 300
COMMITS_PER_REPOSITORY = 4000

# How much a commit counts, beside a merged branch. Far more commits than branches are chores or docs.
COMMIT_WEIGHTS = {"feat": 0.3, "fix": 0.3, "chore": 0.1, "docs": 0.1}

FEWEST_EXAMPLES_OF_A_CLUE = 15
TABLE_ROWS = 2000
INVERSE_REGULARISATION = 0.1

# Words that could be said of any branch. Their rows are all zeros, which marks them as no words at all.
NEUTRAL_WORDS = """a bad base branch change commit current dead done edit file for gone good here in
issue legacy local me merged mine more my name new old only other pushed rebased remote review same
squashed stale task temp their ticket tmp topic wip with work"""

# Model-labelled clues that anyone would call plain, and the least lead that they give their type.
PLAIN_WORDS = {
    "fix": "bug crash deadlock fix flaky leak panic regression repair typo",
    "chore": "cleanup dependencies deps",
    "docs": "changelog docs documentation readme",
}
PLAIN_FIRST_WORDS = {"chore": "bump ci lint refactor release upgrade"}
PLAIN_WORD_LEAD = 170
PLAIN_FILES = {"chore": "only:setup", "docs": "only:docs"}
PLAIN_FILES_LEAD = 250

# Below the margins in clues.rs for one word and for two, so that neither clue decides alone.
MOST_LEAD_OF_ANOTHER_WORD = 150
MOST_LEAD_OF_AN_ISSUE_NUMBER = 60

MERGE = re.compile(r"(\w+) (\w+) Merge pull request #\d+ from [^/ ]+/(\w+)/([\w.-]+)$", re.ASCII)
PREFIX = re.compile(r"^(\w+)(?:\([^)]*\))?!?: *")


@dataclass
class Example:
    """Some work, and the type that its author gave it."""

    kind: str
    name: str
    subjects: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    weight: float = 1.0


def git(git_dir: Path, *args: str) -> str:
    command = ["git", "--git-dir", str(git_dir), *args]
    return subprocess.run(command, check=True, capture_output=True, text=True, errors="replace").stdout


def merged_branches(git_dir: Path) -> Iterator[Example]:
    """Each branch twice: by its name alone, and with its commits."""
    slugs: set[str] = set()
    for line in git(git_dir, "log", "--merges", "--format=%P %s").splitlines():
        match = MERGE.match(line)
        if not match:
            continue
        base, tip, prefix, slug = match.groups()
        kind = SYNONYMS.get(prefix, prefix)
        if kind not in TYPES or slug in slugs:
            continue
        options = ["--no-merges", "--no-renames", "--reverse", "-30", "--name-only", "--format=//%s"]
        lines = git(git_dir, "log", *options, f"{base}..{tip}").splitlines()
        subjects = [line.removeprefix("//") for line in lines if line.startswith("//")]
        files = {line for line in lines if line and not line.startswith("//")}
        yield Example(kind, slug)
        yield Example(kind, slug, subjects, sorted(files)[:MOST_FILES])
        slugs.add(slug)
        if len(slugs) == BRANCHES_PER_REPOSITORY:
            return


def conventional_commits(git_dir: Path) -> Iterator[Example]:
    """Subjects, as if they were names. Of those that begin alike, as a bot's do, only one."""
    beginnings: set[tuple[str, ...]] = set()
    log = git(git_dir, "log", "--no-merges", f"-{COMMITS_PER_REPOSITORY}", "--format=%s")
    for subject in log.splitlines():
        match = PREFIX.match(subject)
        if not match or match[1] not in TYPES:
            continue
        text = subject[match.end() :]
        beginning = tuple(stems_of(text)[:2])
        if beginning not in beginnings:
            beginnings.add(beginning)
            yield Example(match[1], text, weight=COMMIT_WEIGHTS[match[1]])


def stems_of(text: str) -> list[str]:
    spaced = re.sub(r"([a-z])([A-Z])", r"\1 \2", text.replace("'", ""))
    return [stem_of(word) for word in re.findall(r"[a-z]+", spaced.lower())[:MOST_WORDS]]


def stem_of(word: str) -> str:
    for ending in ["ing", "ed", "es", "s", "e"]:
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            return word.removesuffix(ending)
    return word


def kind_of_file(path: str) -> str:
    for line in FILE_KINDS.splitlines():
        kind, *globs = line.split()
        if any(fnmatchcase(path.lower(), glob) for glob in globs):
            return kind
    return "code"


def size(count: int) -> float:
    """Nothing for one, and a half more with each doubling."""
    return (max(count, 1).bit_length() - 1) / 2


def clues_of(example: Example) -> dict[str, float]:
    clues: defaultdict[str, float] = defaultdict(float)
    subjects = example.subjects[:MOST_COMMITS]
    texts = [(example.name, 1.0)]
    for index, subject in enumerate(subjects):
        texts.append((PREFIX.sub("", subject), 0.5 / len(subjects) + (0.5 if index == 0 else 0)))
    for text, share in texts:
        stems = stems_of(text)
        if stems:
            clues[f"^{stems[0]}"] += share
        for stem in set(stems):
            clues[stem] += share
    clues.update({clue: min(share, 1.0) for clue, share in clues.items()})

    if re.match(r"(issue[-_.])?\d+(\b|_)", example.name):
        clues["name:issue"] = 1.0

    kinds = Counter(map(kind_of_file, example.files))
    for kind in kinds.keys() - {"code"}:
        clues[f"only:{kind}" if len(kinds) == 1 else f"some:{kind}"] = 1.0
    clues["size:code"] = size(kinds["code"])
    clues["size:commits"] = size(len(subjects))
    return {clue: amount for clue, amount in clues.items() if amount}


def fit(examples: list[Example]) -> dict[str, list[int]]:
    """For the clues that matter most, each type's weight beside the first's, in hundredths."""
    all_clues = [clues_of(example) for example in examples]
    counts = Counter(clue for clues in all_clues for clue in clues)
    neutral = set(map(stem_of, NEUTRAL_WORDS.split()))
    usable = {
        clue
        for clue, count in counts.items()
        if count >= FEWEST_EXAMPLES_OF_A_CLUE and clue.removeprefix("^") not in neutral
    }
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {clue: amount for clue, amount in clues.items() if clue in usable} for clues in all_clues
    )
    # With no intercept, a branch without clues leans no way, and gets the rule's first type.
    model = LogisticRegression(C=INVERSE_REGULARISATION, fit_intercept=False, max_iter=500)
    labels = [TYPES.index(example.kind) for example in examples]
    model.fit(matrix, labels, sample_weight=[example.weight for example in examples])

    table: dict[str, list[int]] = {}
    for clue, (first, *others) in zip(vectorizer.feature_names_, model.coef_.T):
        table[clue] = [round(100 * (weight - first)) for weight in others]

    def importance(clue: str) -> float:
        """Strong and common clues matter most, and more so for the commoner types."""
        fix, chore, docs = map(abs, table[clue])
        return (fix + 0.4 * chore + 0.2 * docs) * math.pow(counts[clue], 0.3)

    return {clue: table[clue] for clue in sorted(table, key=importance)[-TABLE_ROWS:]}


def limit_lone_clues(table: dict[str, list[int]]) -> None:
    issue = table.get("name:issue", [])
    issue[:] = [min(weight, MOST_LEAD_OF_AN_ISSUE_NUMBER) for weight in issue]
    for stem in {clue.removeprefix("^") for clue in table if ":" not in clue}:
        rows = [table[clue] for clue in (stem, f"^{stem}") if clue in table]
        for column in range(len(TYPES) - 1):
            lead = sum(row[column] for row in rows)
            if lead > MOST_LEAD_OF_ANOTHER_WORD:
                max(rows, key=lambda row: row[column])[column] -= lead - MOST_LEAD_OF_ANOTHER_WORD


def settle_plain_clues(table: dict[str, list[int]]) -> None:
    def ensure_lead(clue: str, kind: str, lead: int) -> None:
        weights = table.setdefault(clue, [0, 0, 0])
        for column, other in enumerate(TYPES[1:]):
            weights[column] = max(weights[column], lead) if other == kind else min(weights[column], 0)

    for kind, words in PLAIN_WORDS.items():
        for stem in map(stem_of, words.split()):
            ensure_lead(stem, kind, PLAIN_WORD_LEAD)
            ensure_lead(f"^{stem}", kind, 0)
    for kind, words in PLAIN_FIRST_WORDS.items():
        for stem in map(stem_of, words.split()):
            anywhere = table.get(stem, [0, 0, 0])[TYPES.index(kind) - 1]
            ensure_lead(f"^{stem}", kind, PLAIN_WORD_LEAD - anywhere)
    for kind, clue in PLAIN_FILES.items():
        ensure_lead(clue, kind, PLAIN_FILES_LEAD)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("git_dirs", nargs="+", type=Path, metavar="GIT_DIR")
    examples: list[Example] = []
    for git_dir in parser.parse_args().git_dirs:
        examples += merged_branches(git_dir)
        examples += conventional_commits(git_dir)
    table = fit(examples)
    limit_lone_clues(table)
    settle_plain_clues(table)
    table.update({stem_of(word): [0, 0, 0] for word in NEUTRAL_WORDS.split()})
    for clue, weights in sorted(table.items()):
        print(clue, *weights)


if __name__ == "__main__":
    main()
