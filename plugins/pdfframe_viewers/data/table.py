"""The points as a table. Python sorts, pages and selects, so the browser gets one page only."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..charts.labels import axis_label, shortened, warnings_for
from ..charts.linking import selected_rows
from ..charts.paper import finish

PAGE_ROWS, SAVED_ROWS, FIGURE_ROWS = 50, 10_000, 40
FIGURE_COLUMNS = MAX_COMPONENTS = 10
_FIRST = (
    "point",
    "title",
    "experiment",
    "x",
    "q2",
    "mu",
    "value",
    "uncorrelated",
    "prediction",
    "residual",
)


def columns_of(data: xr.Dataset) -> dict[str, pf.Array]:
    """Everything along `point` by name, the most telling first, with the first components."""
    along = {
        str(k): found.values for k, found in data.variables.items() if found.dims == ("point",)
    }
    columns = {name: along[name] for name in _FIRST if name in along}
    for name in {"score", "features"} & data.variables.keys():
        first = data[name][:, :MAX_COMPONENTS]
        columns |= zip(map(str, first[first.dims[1]].values), first.values.T, strict=True)
    return columns | along


def _texts(values: pf.Array) -> list[str]:
    if values.dtype.kind == "f":
        return ["" if np.isnan(value) else f"{value:.5g}" for value in values.tolist()]
    return [shortened(str(value), 80) for value in values.tolist()]


@cache
def _component() -> type:
    # Bokeh's own table fails within a Material page, and Tabulator must be asked for in advance.
    from panel.custom import JSComponent

    class PointsTable(JSComponent):
        markup = param.String()
        _esm = Path(__file__).with_suffix(".js").read_text("utf-8")

    return PointsTable


class Points(pf.Viewer):
    """A sortable table of the points. Click rows to select them, with Shift or Ctrl for more."""

    key = "points"
    kinds = ("measurements", "fit", "responses", "table", "projection")
    section, title, order, wide = "Data", "Points", 45, True
    follows = ("dark", "selection")
    lacks = ("x_label", "y_label", "x_range", "y_range", "legend_names")

    sort_by = param.Selector(doc="The column that orders the rows; or click its heading.")
    descending = param.Boolean(False, doc="Put the largest first.")
    only_selected = param.Boolean(False, doc="List the selected points alone, if there are any.")

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._start, self._anchor = 0, ""
        self._sorted: tuple[Any, Any, pf.Array] = (None, None, np.zeros(0, int))
        #: The selection that this table made last, and the points that it lists first.
        self._own: Any = None
        self._first: Any = []

    @classmethod
    def choices(cls, data: xr.Dataset) -> dict[str, list[Any]]:
        return {"sort_by": ["nothing", *columns_of(data)]}

    def _listing(self) -> tuple[pf.Array, pf.Array]:
        """The rows in their order, and whether each row of the dataset is selected."""
        data, how, rows = self._sorted
        if data is not self.data or how != (self.sort_by, self.descending):
            column = columns_of(self.data).get(self.sort_by, np.arange(self.data.sizes["point"]))
            rows = np.argsort(column, kind="stable")
            if self.descending:  # missing numbers stay last
                known = np.count_nonzero(column == column)
                rows = np.r_[rows[:known][::-1], rows[known:]]
            self._sorted, self._start = (self.data, (self.sort_by, self.descending), rows), 0
        chosen = np.zeros(len(rows), bool)
        chosen[selected_rows(self.data.indexes["point"], self.link)] = True
        if self.link.selection is not self._own:
            # Points chosen elsewhere come to the top. Rows stay put under the table's own clicks.
            self._own = self._first = self.link.selection
            self._start = 0
        if self._first:
            first = self.data.indexes["point"].isin(self._first)[rows]
            rows = np.r_[rows[first], rows[~first]]
        rows = rows[chosen[rows]] if self.only_selected and chosen.any() else rows
        self._start = min(self._start, (len(rows) - 1) // PAGE_ROWS * PAGE_ROWS)
        return rows, chosen

    def _caption(self, start: int, length: int, rows: pf.Array, chosen: pf.Array) -> str:
        words = f"Rows {start + 1:,}–{min(start + length, len(rows)):,} of {len(rows):,}"
        selected = [f"{chosen.sum():,} selected"] if chosen.any() else []
        titles = [self.plot_title] if self.plot_title else []
        return " · ".join([*titles, *warnings_for(self.data), words, *selected])

    def _markup(self, live: bool) -> str:
        rows, chosen = self._listing()
        start, length = (self._start, PAGE_ROWS) if live else (0, SAVED_ROWS)
        shown, columns = rows[start : start + length], columns_of(self.data)

        def action(name: str, value: object) -> str:
            return f' data-action="{name}" data-value="{escape(str(value))}"' if live else ""

        headings, cells = [], []
        for name, values in columns.items():
            align = "" if values.dtype.kind in "fiu" else ' class="text"'
            arrow = (" ▼" if self.descending else " ▲") if name == self.sort_by else ""
            headings.append(f"<th{align}{action('sort', name)}>{escape(axis_label(name))}{arrow}")
            cells.append([f"<td{align}>{escape(text)}" for text in _texts(values[shown])])
        body = [
            f'<tr class="{"selected" * int(chosen[row])}"{action("select", point)}>{"".join(own)}'
            for row, point, *own in zip(shown, columns["point"][shown], *cells, strict=True)
        ]
        buttons = [
            f"<button{action('turn', step)}{'' if able else ' disabled'}>{name}</button>"
            for name, step, able in (
                ("Previous", -1, start),
                ("Next", 1, start + length < len(rows)),
            )
        ]
        listing = escape(f"{start} {self.sort_by} {self.descending}")
        return (
            f'<div class="points{" dark" * self.link.dark}"><div class="caption"><span>'
            f"{escape(self._caption(start, length, rows, chosen))}</span>{''.join(buttons) * live}"
            f'</div><div class="rows" data-listing="{listing}"><table><thead><tr>'
            f"{''.join(headings)}<tbody>{''.join(body)}</table></div></div>"
        )

    def _clicked(self, event: Any) -> None:
        action, value = event.data["action"], event.data["value"]
        if action == "sort":
            self._first = []
            self.param.update(
                sort_by=value, descending=value == self.sort_by and not self.descending
            )
        elif action == "turn":
            self._start = max(self._start + int(value) * PAGE_ROWS, 0)
            self.param.trigger("sort_by")
        else:
            self._select(value, event.data["toggle"], event.data["extend"])

    def _select(self, clicked: str, toggle: bool, extend: bool) -> None:
        shown = self._listing()[0][self._start : self._start + PAGE_ROWS]
        points = self.data.indexes["point"][shown].tolist()
        places = {str(point): place for place, point in enumerate(points)}
        if clicked not in places:  # the table changed while the click was on its way
            return
        point, before = points[places[clicked]], self.link.selection
        if extend and self._anchor in places:
            first, last = sorted((places[self._anchor], places[clicked]))
            self._own = list(dict.fromkeys([*before, *points[first : last + 1]]))
        elif point in before and (toggle or len(before) == 1):
            self._own = [other for other in before if other != point]
        else:
            self._own = [*before, point] if toggle else [point]
        self._anchor, self.link.selection = clicked, self._own

    def plot(self) -> Any:
        """Up to 10,000 rows as a table that follows no change."""
        import panel as pn

        return pn.pane.HTML(self._markup(live=False), disable_math=True, **_look())

    @contextmanager
    def snapshot(self) -> Iterator[Any]:
        yield self.plot()

    def __panel__(self) -> Any:
        table = _component()(**_look())
        table.on_msg(self._clicked)
        self.on_change(lambda: table.param.update(markup=self._markup(live=True)))
        return table

    def figure(self) -> Any:
        """The first rows and columns of the table, as a matplotlib figure."""
        from matplotlib.figure import Figure

        rows, chosen = self._listing()
        columns = dict(list(columns_of(self.data).items())[:FIGURE_COLUMNS])
        cells = np.transpose([_texts(values[rows[:FIGURE_ROWS]]) for values in columns.values()])
        made = Figure((8, 0.19 * (len(cells) + 2)))
        axes = made.add_axes((0, 0, 1, 1 - 1.2 / (len(cells) + 2)))
        axes.set_axis_off()
        axes.set_title(self._caption(0, FIGURE_ROWS, rows, chosen), fontsize=8)
        headings = [axis_label(name) for name in columns]
        table = axes.table(cells.tolist(), colLabels=headings, colLoc="right", loc="center")
        table.auto_set_font_size(False)
        table.auto_set_column_width(range(len(columns)))
        for (row, _), cell in table.get_celld().items():
            cell.set(height=1 / (len(cells) + 1), fontsize=7, linewidth=0.5)
            cell.get_text().set_parse_math(False)
            cell.visible_edges = "horizontal" if row == 0 else ""
        return finish(made, self, titled=True)


def _look() -> dict[str, Any]:
    style = Path(__file__).with_suffix(".css").read_text("utf-8")
    return {"stylesheets": [style], "sizing_mode": "stretch_width"}
