"""A PRD, an architecture, epics, stories and a tracker that agree with one another."""

from collections.abc import Iterator
from typing import Literal

from .prose import Prose

Fault = Literal["anchor", "link"]

PLANNING = "_bmad-output/planning-artifacts"
STORIES = "_bmad-output/implementation-artifacts"
STORIES_PER_EPIC = 10
#: These make 400 KB. A larger project has several epics files.
EPICS_PER_FILE = 28
REQUIREMENTS = 60


def files(
    prose: Prose, epics: int, fault: Fault | None, is_busy: bool
) -> Iterator[tuple[str, str]]:
    """With `is_busy`, each story has a requirement of its own, and story 1.11 is only planned."""
    requirements = epics * STORIES_PER_EPIC if is_busy else REQUIREMENTS
    needs = "".join(f"- FR{at}: {prose.sentence()}\n" for at in range(1, requirements + 1))
    prd = f"# Harbour PRD\n\n## Requirements\n\n{needs}\n{prose.sections(25_000, ())}"
    yield f"{PLANNING}/prd.md", prd
    design = f"# Architecture\n\n## Storage\n\n{prose.sections(40_000, (), level=3)}"
    yield f"{PLANNING}/architecture.md", design

    tracker = "generated: 2026-03-02\nlast_updated: 2026-03-02\nproject: harbour\n"
    tracker += f"story_location: {STORIES}\ndevelopment_status:\n"
    sections = []
    # Broken anchors are compared with every heading, so those grow with the stories.
    per_file = epics if fault else EPICS_PER_FILE
    for epic in range(1, epics + 1):
        is_done = epic <= epics // 2
        status = "done" if is_done else "in-progress"
        covered = f"FR{epic % REQUIREMENTS + 1}"
        section = f"## Epic {epic}: {prose.title()}\n\n**FRs covered:** {covered}\n\n"
        tracker += f"  epic-{epic}: {status}\n"
        for story in range(1, STORIES_PER_EPIC + 1):
            title = prose.title()
            covered = f"FR{(epic - 1) * STORIES_PER_EPIC + story}" if is_busy else covered
            key = f"{epic}-{story}-{title.lower().replace(' ', '-')}"
            heading = f"Story {epic}.{story}: {title}"
            section += f"### {heading}\n\n{_outline(prose, covered)}"
            tracker += f"  {key}: {status}\n"
            text = _story(prose, heading, status, covered)
            if fault == "anchor":
                text += f"\n[Source: {PLANNING}/epics.md#{prose.title()} of day {epic}{story}]\n"
            elif fault == "link":
                text += f"\nSee [the story before](./{key}-notes.md).\n"
            yield f"{STORIES}/{key}.md", text
        if is_busy and epic == 1:
            section += f"### Story 1.11: {prose.title()}\n\n{_outline(prose, covered)}"
        tracker += f"  epic-{epic}-retrospective: optional\n"
        sections.append(section)
    yield f"{STORIES}/sprint-status.yaml", tracker

    for start in range(0, epics, per_file):
        part = sections[start : start + per_file]
        name = f"epics-{start // per_file + 1}" if start else "epics"
        yield f"{PLANNING}/{name}.md", f"# Harbour backlog\n\n{''.join(part)}"


def _outline(prose: Prose, requirement: str) -> str:
    criteria = "".join(
        f"**Given** {prose.sentence()}\n**When** {prose.sentence()}\n"
        f"**Then** {prose.sentence()}\n\n"
        for _ in range(3)
    )
    mentions = (requirement, "[the design](./architecture.md)")
    wish = f"As a clerk, I want this: {prose.sentence()} {prose.paragraph(mentions)}"
    wish += f"\n\n{prose.sentence(mentions)}"
    return f"{wish}\n\n**Acceptance Criteria:**\n\n{criteria}"


def _story(prose: Prose, heading: str, status: str, requirement: str) -> str:
    box = "x" if status == "done" else " "
    criteria = "".join(f"{at}. {prose.sentence()}\n" for at in range(1, 7))
    tasks = "".join(f"- [{box}] {prose.sentence()} (AC: {at})\n" for at in range(1, 7))
    mentions = (
        f"[Source: {PLANNING}/architecture.md#Storage]",
        f"[Source: {PLANNING}/prd.md#{requirement}]",
        "[the design](../planning-artifacts/architecture.md)",
        *(f"`src/{prose.noun()}/{prose.noun()}.ts`" for _ in range(4)),
        requirement,
    )
    return (
        f"# {heading}\n\nStatus: {status}\n\n## Story\n\n{prose.paragraph()}\n\n"
        f"## Acceptance Criteria\n\n{criteria}\n## Tasks / Subtasks\n\n{tasks}\n"
        f"## Dev Notes\n\n{prose.sections(8_000, mentions, level=3)}"
        f"## Dev Agent Record\n\n{prose.paragraph()}\n"
    )
