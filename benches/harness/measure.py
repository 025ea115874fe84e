"""What is measured in a language server, in seconds and bytes."""

from dataclasses import dataclass
from statistics import median

from .editor import REQUESTS, Document, Editor, session
from .projects import EPICS, STORY, Site, sites_in
from .support import NotMeasured, median_of, remembered
from .tools import Tool

#: Between timed keystrokes: a very fast typist, yet time enough for work that a server put off.
PAUSE = 0.06


@dataclass(frozen=True)
class Typing:
    keystrokes: dict[Site, float | NotMeasured]
    peak_memory: float


@remembered
def typing(tool: Tool, project: str) -> Typing:
    """One server has each of the project's documents opened and typed in."""
    keystrokes: dict[Site, float | NotMeasured] = {}
    with session(tool, project) as editor:
        for site in sites_in(project):
            try:
                keystrokes[site] = _type_in(editor, site)
            except NotMeasured as reason:
                keystrokes[site] = reason
        if all(isinstance(it, NotMeasured) for it in keystrokes.values()):
            raise NotMeasured(next(iter(keystrokes.values())))
        return Typing(keystrokes, editor.client.memory("VmHWM"))


def _type_in(editor: Editor, site: Site) -> float:
    document = Document(editor, site)

    def once() -> float:
        editor.client.pause(PAUSE)
        return document.keystroke()

    editor.client.settle()
    return median_of(once, least=4, most=50, seconds=3)


def keystroke(tool: Tool, site: Site) -> float:
    seconds = typing(tool, site.project).keystrokes[site]
    if isinstance(seconds, NotMeasured):
        raise seconds
    return seconds


def peak_memory(tool: Tool, project: str) -> float:
    return typing(tool, project).peak_memory


def burst(tool: Tool) -> float:
    with session(tool, EPICS.project) as editor:
        document = Document(editor, EPICS)
        editor.client.settle()
        return median_of(lambda: document.burst(30, 0.001), least=1, most=9, seconds=2)


def start(tool: Tool, site: Site) -> float:
    def once() -> float:
        with session(tool, site.project) as editor:
            return Document(editor, site).first_diagnosed - editor.client.started

    return median_of(once, least=1, most=15, seconds=2)


@dataclass(frozen=True)
class Asking:
    #: For each request, when it follows a keystroke.
    seconds: dict[str, float]
    #: A keystroke that is sent just after the slowest request.
    keystroke_behind: float

    @property
    def slowest(self) -> str:
        return max(self.seconds, key=lambda feature: self.seconds[feature])


@remembered
def asking(tool: Tool, site: Site) -> Asking:
    with session(tool, site.project) as editor:
        document = Document(editor, site)
        editor.client.settle()

        def after_a_keystroke(feature: str) -> float:
            document.keystroke()
            return document.ask(feature)

        def behind(feature: str) -> float:
            editor.client.pause(PAUSE)
            document.keystroke()
            document.ask_without_waiting(feature)
            editor.client.pause(0.001)
            return document.keystroke()

        seconds = {it: median(after_a_keystroke(it) for _ in range(9)) for it in REQUESTS}
        slowest = Asking(seconds, 0).slowest
        return Asking(seconds, median(behind(slowest) for _ in range(15)))


@remembered
def memory_over_edits(tool: Tool) -> tuple[float, float]:
    """Resident memory after 10,000 edits and after 100,000. Every tenth waits to be checked."""
    resident = []
    with session(tool, STORY.project) as editor:
        document = Document(editor, STORY)
        editor.client.settle()
        for edits in (10_000, 90_000):
            for _ in range(edits // 10):
                document.burst(10, 0)
            resident.append(editor.client.memory("VmRSS"))
    return resident[0], resident[1]
