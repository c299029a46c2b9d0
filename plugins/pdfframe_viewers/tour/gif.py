"""A tour as an animated GIF."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import param

import pdfframe as pf

from .figure import TourFigure
from .scene import FRAME_RATE
from .viewer import TourViewer

_PICTURES_A_SECOND = 20


class GifWriter(pf.Writer):
    """A tour as an animated GIF, from its paused frame on and at its speed."""

    key = "gif"
    suffixes = (".gif",)
    kinds = ("view",)
    slow = True

    seconds = param.Number(
        6.0, bounds=(0.1, 60), doc="How long it plays, unless the path is shorter."
    )
    width = param.Integer(700, bounds=(200, 1600), doc="Its width in pixels.")

    @classmethod
    def accepts(cls, thing: Any) -> bool:
        return isinstance(thing, TourViewer)

    def write(self, thing: TourViewer, path: Path) -> None:
        first, *others = self._pictures(thing)
        first.save(
            path,
            "GIF",
            save_all=True,
            append_images=others,
            duration=1000 / _PICTURES_A_SECOND,
            loop=0,
        )

    def _frames(self, viewer: TourViewer) -> pf.Array:
        count, step = len(viewer.scene.bases), viewer.speed * FRAME_RATE / _PICTURES_A_SECOND
        offsets = np.arange(0, count, step)[: round(self.seconds * _PICTURES_A_SECOND)]
        if viewer.scene.closed:
            return (viewer.frame + offsets).astype(int) % count
        # Near the end of an open path, start early enough to have something to show.
        return (min(viewer.frame, count - 1 - int(offsets[-1])) + offsets).astype(int)

    def _pictures(self, viewer: TourViewer) -> Iterator[Any]:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from PIL import Image

        drawing, frames = TourFigure(viewer), self._frames(viewer)
        figure = drawing.show(drawing.scene.bases[frames[0]])
        canvas = FigureCanvasAgg(figure)
        # A legend may be wider than the figure.
        figure.set_figwidth(
            max(
                [
                    figure.get_figwidth(),
                    *(
                        legend.get_window_extent().width / figure.dpi + 0.4
                        for legend in figure.legends
                    ),
                ]
            )
        )
        figure.set_dpi(self.width / figure.get_figwidth())
        canvas.draw()
        # From here on the layout stays put, and the legend and titles are not drawn again.
        drawing.clear()
        figure.set_layout_engine("none")
        canvas.draw()
        background = canvas.copy_from_bbox(figure.bbox)
        with pf.progress("Drawing the GIF", len(frames)) as report:
            for done, frame in enumerate(frames, 1):
                drawing.show(drawing.scene.bases[frame])
                canvas.restore_region(background)
                for artist in drawing.moving():
                    figure.draw_artist(artist)
                picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
                yield picture.quantize(method=Image.Quantize.FASTOCTREE)
                report(done)
