"""Small line plots as SVG. They carry no style or script, so a page under our security policy can hold them inline."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

# Told apart by people with any colour vision, on light and on dark, and by their dashes as well.
_STROKES = (("#2f7ed8", ""), ("#d55e00", "6 3"), ("#8a8f98", "2 3"), ("#009e73", "9 3 2 3"), ("#cc79a7", "1 3"))
_LEFT, _RIGHT, _TOP, _BOTTOM, _LEGEND_ROW = 34, 14, 10, 38, 17


class Line(NamedTuple):
    label: str
    points: Sequence[tuple[float, float]]
    band: Sequence[tuple[float, float, float]] = ()  # x, low and high
    dots: bool = True


class _Axis(NamedTuple):
    ticks: list[float]
    start: float  # in pixels
    end: float

    def __call__(self, value: float) -> float:
        along = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + along * (self.end - self.start), 1)


def plot(
    title: str, x_label: str, lines: Sequence[Line], size: tuple[int, int] = (300, 200), x_step: float = 0.01
) -> ElementTree.Element:
    """`x_step` is the finest that the ticks may be. Text and axes take the colour of the text around them."""
    width, height = size
    xs = [x for line in lines for x, _ in line.points]
    ys = [y for line in lines for _, *values in (*line.points, *line.band) for y in values]
    x, y = _Axis(_ticks(xs, x_step), _LEFT, width - _RIGHT), _Axis(_ticks(ys, 1), height - _BOTTOM, _TOP)
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill="currentColor")
    svg.attrib |= {"viewBox": f"0 0 {width} {height + _LEGEND_ROW * len(lines)}", "font-size": "12"}

    def add(tag: str, text: str = "", /, **attributes: object) -> None:
        named = {name.replace("_", "-"): str(value) for name, value in attributes.items() if value != ""}
        ElementTree.SubElement(svg, tag, named).text = text

    add("title", title)
    for tick in y.ticks:
        add("line", x1=x.start, x2=x.end, y1=y(tick), y2=y(tick), stroke="currentColor", opacity=0.15)
        add("text", f"{tick:g}", x=x.start - 6, y=y(tick) + 4, text_anchor="end")
    for tick in x.ticks:
        add("text", f"{tick:g}", x=x(tick), y=y.start + 15, text_anchor="middle")
    add("text", x_label, x=(x.start + x.end) / 2, y=y.start + 31, text_anchor="middle")
    for number, (line, (colour, dashes)) in enumerate(zip(lines, _STROKES, strict=False)):
        pen = {"stroke": colour, "stroke_width": 2, "stroke_dasharray": dashes, "fill": "none"}
        outline = [(at, low) for at, low, _ in line.band] + [(at, high) for at, _, high in reversed(line.band)]
        if outline:
            add("polygon", points=_joined(outline, x, y), fill=colour, stroke=colour, opacity=0.2)
        add("polyline", points=_joined(line.points, x, y), **pen)
        for at, value in line.points if line.dots else ():
            add("circle", cx=x(at), cy=y(value), r=2.5, fill=colour)
        row = height + _LEGEND_ROW * number + 6
        add("line", x1=x.start, x2=x.start + 24, y1=row, y2=row, **pen)
        add("text", line.label, x=x.start + 30, y=row + 4)
    return svg


def markup(svg: ElementTree.Element) -> str:
    return ElementTree.tostring(svg, encoding="unicode")


def standalone(svg: ElementTree.Element) -> str:
    """For a file, which has no page to take its size and colours from."""
    width = svg.attrib["viewBox"].split()[2]
    svg.attrib |= {"width": width, "font-family": "sans-serif", "style": "background: white; color: #222"}
    return markup(svg) + "\n"


def _joined(points: Sequence[tuple[float, float]], x: _Axis, y: _Axis) -> str:
    return " ".join(f"{x(at)},{y(value)}" for at, value in points)


def _ticks(values: Sequence[float], finest: float) -> list[float]:
    """Round numbers that span the values, in at most six steps or so."""
    low, high = min(values), max(values)
    rough = max((high - low) / 6, finest)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(round(low / step, 6))
    return [round(number * step, 6) for number in range(first, max(first + 1, math.ceil(round(high / step, 6))) + 1)]
