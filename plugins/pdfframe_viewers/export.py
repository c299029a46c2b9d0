"""Writers of views: one HTML file that needs no network, and figures that need no browser."""

import io
import re
import threading
from pathlib import Path
from typing import Any, ClassVar

import param

import pdfframe as pf

from .charts import paper

# Panel and matplotlib both keep the settings for a save in global state.
_saving = threading.Lock()


class HtmlWriter(pf.Writer):
    """A view as one web page that works with no server or network."""

    key = "html"
    suffixes = (".html", ".htm")
    kinds = ("view",)

    def write(self, thing: Any, path: Path) -> None:
        import panel as pn
        from bokeh.document import Document
        from bokeh.models import UIElement
        from panel.io.notebook import patch_inline_stylesheets
        from panel.io.save import save
        from panel.io.state import set_curdoc

        # A document of its own, or within a server it would borrow the session's style sheets.
        document = Document()
        with _saving, set_curdoc(document), thing.snapshot() as shown:
            styles = {"background": "#121212"} if thing.link.dark else {}
            page = pn.Column(shown, sizing_mode="stretch_width", styles=styles)
            root = page.get_root(document)
            try:
                # Even with inline resources, Panel would fetch its style sheets from the web.
                for model in list(root.select({"type": UIElement})):
                    patch_inline_stylesheets(model)
                # Last, as each change within a document walks all its models.
                document.add_root(root)
                save(
                    document,
                    text := io.StringIO(),
                    title=thing.plot_title or thing.title or thing.key,
                    resources="inline",
                )
            finally:
                # Panel remembers every page that it has rendered, so leave it an empty one.
                page.clear()
                document.clear()
        # The links ask for icons, and for the styles of every extension that was ever imported.
        path.write_text(re.sub(r"(?m)^(\s*<link [^>]*>)+", "", text.getvalue()), "utf-8")


class FigureWriter(pf.Writer):
    """Saves `view.figure()`, or else `view.plot()` drawn by matplotlib."""

    kinds = ("view",)
    #: No date, so that the same view gives the same file.
    metadata: ClassVar[dict[str, Any]] = {}

    dpi = param.Integer(300, bounds=(30, 1200), label="Dots per inch", doc="Resolution of images.")

    def write(self, thing: Any, path: Path) -> None:
        import matplotlib as mpl

        # Journals refuse the Type 3 fonts that matplotlib embeds by default.
        with _saving, mpl.rc_context({"pdf.fonttype": 42, "svg.hashsalt": "pdfframe"}):
            if hasattr(thing, "figure"):
                made = paper.as_plain_text(thing.figure())
            else:
                made = paper.finish(paper.figure_from(thing.styled_plot()), thing, titled=True)
            box = None if thing.figure_size else "tight"
            made.savefig(
                path, format=self.key, dpi=self.dpi, metadata=self.metadata, bbox_inches=box
            )


class SvgWriter(FigureWriter):
    """A view as an SVG figure."""

    key = "svg"
    suffixes = (".svg",)
    metadata: ClassVar[dict[str, Any]] = {"Date": None}


class PdfWriter(FigureWriter):
    """A view as a PDF figure."""

    key = "pdf"
    suffixes = (".pdf",)
    metadata: ClassVar[dict[str, Any]] = {"CreationDate": None}


class PngWriter(FigureWriter):
    """A view as a PNG image."""

    key = "png"
    suffixes = (".png",)
