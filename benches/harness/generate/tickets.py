"""An initiative of BMad v7, in which each ticket waits for the one before it."""

from collections.abc import Iterator

from .prose import Prose

TOP = "_bmad-output/initiative-harbour"
TICKETS_PER_EPIC = 15


def files(prose: Prose, epics: int, is_circle: bool) -> Iterator[tuple[str, str]]:
    """With `is_circle`, the first ticket waits for the last."""
    yield "_bmad/config.toml", '[core]\noutput_folder = "{project-root}/_bmad-output"\n'
    numbers = range(1, epics + 1)
    yield f"{TOP}/initiative-harbour.md", _envelope(prose, "initiative", "none", epics)
    listed = (
        f'[[epic]]\nid = {epic}\nslug = "epic-part-{epic}"\ntitle = "{prose.title()}"\n'
        f'covers = ["R{epic}"]\n'
        + (f'after = [{{ epic = {epic - 1}, needs = "its work" }}]\n' if epic > 1 else "")
        for epic in numbers
    )
    yield f"{TOP}/tickets.toml", "\n".join(listed)
    for epic in numbers:
        folder = f"{TOP}/epic-part-{epic}"
        envelope = _envelope(prose, "epic", "initiative-harbour", TICKETS_PER_EPIC)
        yield f"{folder}/epic-part-{epic}.md", envelope
        earlier = epic - 1 or (epics if is_circle else 0)
        entries = []
        for ticket in range(1, TICKETS_PER_EPIC + 1):
            across = f'"{earlier}.{TICKETS_PER_EPIC}"' if earlier else ""
            entries.append(
                f'[[entry]]\nid = {ticket}\ntype = "story"\ntitle = "{prose.title()}"\n'
                f'covers = ["R{ticket}"]\nafter = [{ticket - 1 or across}]\n'
            )
        yield f"{folder}/tickets.toml", "\n".join(entries)


def _envelope(prose: Prose, kind: str, parent: str, requirements: int) -> str:
    title = prose.title()
    needs = "".join(f"- R{at}: {prose.sentence()}\n" for at in range(1, requirements + 1))
    matter = f"---\ntype: {kind}\ntitle: {title}\nparent: {parent}\n---\n"
    return f"{matter}\n# {title}\n\n## Requirements\n\n{needs}"
