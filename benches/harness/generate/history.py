"""A git repository in which stories were built one after another."""

import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ..support import NotMeasured, cache_folder
from .artifacts import STORIES, STORIES_PER_EPIC
from .prose import Prose

COMMITS_PER_STORY = 5
#: The last story's File List lacks this file, which `verify` has to report.
UNLISTED = "src/left-off-the-list.ts"

Commit = tuple[str, dict[str, str]]


def story_id(index: int) -> str:
    return f"{index // STORIES_PER_EPIC + 1}.{index % STORIES_PER_EPIC + 1}"


@cache
def repository(commits: int) -> Path:
    root = cache_folder() / "projects" / f"history-{commits}"
    shutil.rmtree(root, ignore_errors=True)
    root.mkdir(parents=True)
    stream = b"".join(_imported(*it) for it in enumerate(_commits(commits // COMMITS_PER_STORY)))
    for arguments, given in (
        (["init", "--quiet", "--initial-branch=main"], b""),
        (["fast-import", "--quiet"], stream),
        (["reset", "--quiet", "--hard"], b""),
    ):
        if subprocess.run(["git", *arguments], cwd=root, input=given, check=False).returncode:
            raise NotMeasured(f"git {arguments[0]} failed")
    return root


def _commits(stories: int) -> Iterator[Commit]:
    """A story is drafted, begun, built in two commits, and finished."""
    prose = Prose("history")
    keys = [f"{story_id(index).replace('.', '-')}-part" for index in range(stories)]
    statuses = dict.fromkeys(keys, "backlog")
    for index, key in enumerate(keys):
        name, notes = story_id(index), prose.sections(8_000, (), level=3)
        sources = [f"src/part{index}/{it}.ts" for it in ("model", "view", "test")]
        model, view, test = ({path: prose.paragraph() + "\n"} for path in sources)
        if index == stories - 1:
            test[UNLISTED] = "export {};\n"
        for subject, status, files in (
            (f"Draft story {name}", "ready-for-dev", {"_bmad/config.toml": "[core]\n"}),
            ("Add a model", "in-progress", model),
            (f"Story {name}: add the view", None, view),
            (f"Story {name}: add tests", None, test),
            (f"Finish story {name}", "done", {}),
        ):
            if status:
                statuses[key] = status
                rows = "".join(f"  {row}: {word}\n" for row, word in statuses.items())
                files[f"{STORIES}/sprint-status.yaml"] = f"development_status:\n{rows}"
                files[f"{STORIES}/{key}.md"] = _story(name, status, notes, sources)
            yield subject, files


def _story(name: str, status: str, notes: str, sources: list[str]) -> str:
    box, listed = ("x", sources) if status == "done" else (" ", [])
    tasks = "".join(f"- [{box}] Write `{path}`\n" for path in sources)
    file_list = "".join(f"- {path}\n" for path in listed)
    return (
        f"# Story {name}: Part\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. It works.\n\n"
        f"## Tasks / Subtasks\n\n{tasks}\n## Dev Notes\n\n{notes}"
        f"## Dev Agent Record\n\n### File List\n\n{file_list}"
    )


def _imported(number: int, commit: Commit) -> bytes:
    """A commit as `git fast-import` reads it."""

    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    subject, files = commit
    changes = "".join(f"M 644 inline {path}\n{data(text)}" for path, text in files.items())
    who = f"committer Benchmark <> {1_750_000_000 + 600 * number} +0000"
    return f"commit refs/heads/main\n{who}\n{data(subject)}{changes}".encode()
