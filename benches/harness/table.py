"""Measures a row, judges it, and writes it as Markdown."""

from collections.abc import Mapping

from .rows import Beats, Beside, Measure, Row, Under, Within
from .support import NotMeasured
from .tools import OURS, Tool

HEADER = "| Work | Callsheet | Peers | Target | Holds |\n| --- | --- | --- | --- | --- |"

#: A figure, or the reason why there is none.
Figure = float | NotMeasured
Tools = Mapping[str, Tool | NotMeasured]


def line(row: Row, tools: Tools) -> str:
    def show(figure: Figure) -> str:
        return f"not measured ({figure})" if isinstance(figure, NotMeasured) else row.show(figure)

    peers = {name: _take(row.measure, tools[name]) for name in row.tools if name in tools}
    ours = peers.pop(OURS)
    verdict = "not measured"
    match row.target:
        case Beats(times):
            target = f"{times}x faster than every peer" if times > 1 else "better than every peer"
            best = min(
                (it for it in peers.values() if not isinstance(it, NotMeasured)), default=None
            )
            if best and not isinstance(ours, NotMeasured):
                verdict = f"{_holds(ours * times <= best)} ({best / ours:.1f}x)"
        case Within(times, of, baseline):
            base = _take(baseline, tools[OURS])
            target = f"at most {times}x {of}: {show(base)}"
            if not isinstance(ours, NotMeasured) and not isinstance(base, NotMeasured):
                verdict = f"{_holds(ours <= base * times)} ({ours / base:.2f}x)"
        case Beside(of, baseline):
            base = _take(baseline, tools[OURS])
            target = f"none; {of}: {show(base)}"
            if not isinstance(ours, NotMeasured) and not isinstance(base, NotMeasured):
                verdict = f"{ours / base:.1f}x"
        case Under(limit):
            target = f"under {show(limit)}"
            if not isinstance(ours, NotMeasured):
                verdict = _holds(ours < limit)
    own, tool = show(ours), tools[OURS]
    if row.remark and isinstance(tool, Tool) and not isinstance(ours, NotMeasured):
        own += f" ({row.remark(tool)})"
    others = "; ".join(f"{name} {show(figure)}" for name, figure in peers.items())
    return f"| {row.work} | {own} | {others} | {target} | {verdict} |"


def _holds(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


def _take(measure: Measure, tool: Tool | NotMeasured) -> Figure:
    if isinstance(tool, NotMeasured):
        return tool
    try:
        return measure(tool)
    except NotMeasured as reason:
        return reason
    except OSError as error:
        return NotMeasured(str(error))
