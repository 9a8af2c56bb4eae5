"""Slides, text, tables and native charts in one look. Lengths are in inches.

PowerPoint fits no text by itself until someone edits it, so callers keep theirs within the room that they give it.
"""

import io
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_LABEL_POSITION, XL_LEGEND_POSITION, XL_MARKER_STYLE, XL_TICK_MARK
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Inches, Pt
from rich.cells import cell_len

from dashboard.charts.style import ACCENT
from dashboard.report.quotes import line
from dashboard.report.spreadsheets import to_excel
from dashboard.wording.reading import printable

INK, GREY, RULE, PAPER, WHITE = "#241F2B", "#6B6474", "#E3DED6", "#F6F3EE", "#FFFFFF"
_WIDTH, _HEIGHT, _MARGIN = 13.333, 7.5, 0.6
_COVER, _TITLE_ONLY = 0, 5  # among the layouts of python-pptx's template
_NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_TITLE_SIZES = {62: 28, 78: 24, 96: 20}  # the points at which so many characters fit on a line


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def split(self, share: float, gap: float = 0.4) -> tuple["Box", "Box"]:
        """Into a left part of this share, and a right one."""
        width = (self.width - gap) * share
        return self._replace(width=width), self._replace(left=self.left + width + gap, width=self.width - width - gap)

    @property
    def lengths(self) -> list[Inches]:
        return [Inches(length) for length in self]


BODY = Box(_MARGIN, 1.65, _WIDTH - 2 * _MARGIN, 5.3)


class Run(NamedTuple):
    text: str
    bold: bool = False
    colour: str = INK


BREAK = Run("\n")


Row = Sequence[str | Sequence[Run]]


class Paragraph(NamedTuple):
    runs: Sequence[Run]
    size: int = 15
    space: int = 0  # above it, in points


class _Data(CategoryChartData):
    @property
    def xlsx_blob(self) -> bytes:
        """python-pptx's own workbook would run a name that starts with "=" as a formula."""
        columns = [pd.Series([each.label for each in self.categories], name=" ", dtype="str")]
        columns += [pd.Series(each.values, name=each.name, dtype=float) for each in self]
        return to_excel({"Sheet1": pd.concat(columns, axis=1)})


class Deck:
    def __init__(self, title: str, lines: Sequence[str]) -> None:
        """It starts with its cover."""
        self.titles: list[str] = []
        self._file: Any = Presentation()
        self._file.slide_width, self._file.slide_height = Inches(_WIDTH), Inches(_HEIGHT)
        properties = self._file.core_properties
        properties.title, properties.last_modified_by, properties.comments = line(title, 200), "Aftertaste", ""
        layouts = list(self._file.slide_layouts)
        cover, self._layout = layouts[_COVER], layouts[_TITLE_ONLY]
        for layout in layouts:
            if layout not in (cover, self._layout):
                self._file.slide_layouts.remove(layout)
        _place(self._layout.placeholders[0], Box(_MARGIN, 0.4, BODY.width, 0.7))
        _place(cover.placeholders[0], Box(1, 1.6, _WIDTH - 2, 2))
        _place(cover.placeholders[1], Box(1, 3.8, _WIDTH - 2, 2.4))
        cover.background.fill.solid()
        cover.background.fill.fore_color.rgb = _rgb(INK)
        heading, below = self._file.slides.add_slide(cover).placeholders
        _write(heading.text_frame, [Paragraph([Run(line(title, 80), True, WHITE)], 44)], MSO_ANCHOR.BOTTOM)
        _write(below.text_frame, [Paragraph([Run(each, colour=RULE)], 20, 6) for each in lines])

    def slide(self, title: str, note: str) -> "Slide":
        """`title` states the finding, and `note` what was counted, with its dates."""
        slide, title = self._file.slides.add_slide(self._layout), line(title, max(_TITLE_SIZES))
        self.titles.append(title)
        size = next(size for fitting, size in _TITLE_SIZES.items() if cell_len(title) <= fitting)
        _write(slide.shapes.title.text_frame, [Paragraph([Run(title, True)], size)], MSO_ANCHOR.BOTTOM)
        drawn = Slide(slide.shapes)
        drawn.text(Box(_MARGIN, 1.12, BODY.width, 0.35), [Paragraph([Run(line(note, 155), colour=GREY)], 13)])
        number = [Paragraph([Run(str(len(self._file.slides)), colour=GREY)], 10)]
        drawn.text(Box(_WIDTH - _MARGIN, 7.05, 0.4, 0.25), number)
        return drawn

    def saved(self) -> bytes:
        file = io.BytesIO()
        self._file.save(file)
        return file.getvalue()


class Slide:
    def __init__(self, shapes: Any) -> None:
        self._shapes = shapes

    def text(self, box: Box, paragraphs: Sequence[Paragraph]) -> None:
        _write(self._shapes.add_textbox(*box.lengths).text_frame, paragraphs)

    def table(self, box: Box, widths: Mapping[str, float], rows: Sequence[Row], size: int = 14) -> None:
        """`widths` has each heading's share of the width. The first column is bold."""
        height = min(size / 14, (box.height - 0.4) / len(rows))
        shape = self._shapes.add_table(
            len(rows) + 1, len(widths), *box._replace(height=0.4 + height * len(rows)).lengths
        )
        table = shape.table
        table._tbl.tblPr[0].text = _NO_TABLE_STYLE
        for column, share in zip(table.columns, widths.values(), strict=True):
            column.width = Inches(box.width * share / sum(widths.values()))
        for number, (row, values) in enumerate(
            zip(table.rows, [[[Run(name, True, GREY)] for name in widths], *rows], strict=True)
        ):
            row.height = Inches(height if number else 0.4)
            for place, (cell, value) in enumerate(zip(row.cells, values, strict=True)):
                runs = [Run(value, bold=not place)] if isinstance(value, str) else value
                _write(cell.text_frame, [Paragraph(runs, size if number else 12)])
                cell.vertical_anchor = MSO_ANCHOR.MIDDLE
                if number % 2:
                    cell.fill.solid()
                    cell.fill.fore_color.rgb = _rgb(PAPER)

    def bars(
        self, box: Box, table: pd.DataFrame, colours: Sequence[str], *, number: str, most: float | None = None
    ) -> None:
        """A group of bars for each row, from the top, and a colour for each column. With one column, for each row."""
        box = box._replace(height=min(box.height, 0.8 + len(table) * (0.7 + 0.4 * len(table.columns))))
        chart = self._chart(XL_CHART_TYPE.BAR_CLUSTERED, box, table)
        chart.category_axis.reverse_order = True
        chart.value_axis.visible = chart.value_axis.has_major_gridlines = False
        chart.value_axis.minimum_scale, chart.value_axis.maximum_scale = 0, most
        plot = chart.plots[0]
        plot.gap_width, plot.overlap, plot.vary_by_categories = 60, -5, False
        for series, colour in zip(plot.series, colours, strict=False):
            labels = series.data_labels
            labels.show_value, labels.position = True, XL_LABEL_POSITION.OUTSIDE_END
            labels.number_format, labels.number_format_is_linked, labels.font.size = number, False, Pt(12)
            _fill(series, colour)
        if len(table.columns) == 1:
            chart.has_legend = False
            for place, colour in enumerate(colours):
                _fill(plot.series[0].points[place], colour)

    def lines(self, box: Box, table: pd.DataFrame, colours: Sequence[str], *, between: tuple[float, float]) -> None:
        chart = self._chart(XL_CHART_TYPE.LINE_MARKERS, box, table)
        axis = chart.value_axis
        axis.minimum_scale, axis.maximum_scale = between
        axis.major_unit, axis.major_tick_mark = 0.5 if between[1] - between[0] <= 2 else 1, XL_TICK_MARK.NONE
        axis.tick_labels.number_format, axis.tick_labels.number_format_is_linked = "0.0", False
        axis.major_gridlines.format.line.color.rgb = _rgb(RULE)
        axis.format.line.fill.background()
        for series, colour in zip(chart.plots[0].series, colours, strict=False):
            series.smooth, series.marker.style, series.marker.size = False, XL_MARKER_STYLE.CIRCLE, 5
            series.format.line.color.rgb = series.marker.format.line.color.rgb = _rgb(colour)
            series.format.line.width = Pt(2.5 if colour == ACCENT else 1.5)
            _fill(series.marker, colour)

    def _chart(self, kind: XL_CHART_TYPE, box: Box, table: pd.DataFrame) -> Any:
        data: Any = _Data()
        data.categories = [line(name, 34) or "–" for name in table.index]
        for name, values in table.items():
            data.add_series(line(name, 50), [None if pd.isna(value) else _as_written(value) for value in values])
        frame = self._shapes.add_chart(kind, *box.lengths, data)
        frame.name = line(", ".join(map(str, table.columns)), 100)
        chart = frame.chart
        chart.font.size, chart.font.color.rgb, chart.has_title = Pt(13), _rgb(INK), False
        chart.has_legend = True
        chart.legend.position, chart.legend.include_in_layout = XL_LEGEND_POSITION.TOP, False
        chart.legend.font.size = Pt(11)
        chart.category_axis.major_tick_mark = XL_TICK_MARK.NONE
        chart.category_axis.format.line.color.rgb = _rgb(RULE)
        return chart


def _write(frame: Any, paragraphs: Sequence[Paragraph], anchor: MSO_ANCHOR = MSO_ANCHOR.TOP) -> None:
    frame.word_wrap, frame.vertical_anchor = True, anchor
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    for place, (runs, size, space) in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if place else frame.paragraphs[0]
        paragraph.alignment, paragraph.space_before, paragraph.font.size = (
            PP_ALIGN.LEFT,
            Pt(space if place else 0),
            Pt(size),
        )
        for text, bold, colour in runs:
            if text == BREAK.text:
                paragraph._p.add_br().get_or_add_rPr().sz = 100 * size  # or its line is as high as one of 18 points
            elif text:
                run = paragraph.add_run()
                run.text, run.font.bold, run.font.size, run.font.color.rgb = (
                    printable(text),
                    bold,
                    Pt(size),
                    _rgb(colour),
                )


def _as_written(value: float) -> float:
    """PowerPoint rounds a half up and Python to even, so a label could differ from the sentence beside it."""
    return round(float(value), 3 if value < 0.0095 else 2)


def _place(shape: Any, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = box.lengths


def _fill(part: Any, colour: str) -> None:
    part.format.fill.solid()
    part.format.fill.fore_color.rgb = _rgb(colour)


def _rgb(colour: str) -> RGBColor:
    return RGBColor.from_string(colour.removeprefix("#"))
