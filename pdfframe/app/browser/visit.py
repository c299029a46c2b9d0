"""The part of a page that lasts across a reload, and that notices a lost connection."""

from pathlib import Path
from typing import Any

import param
from bokeh.model import DataModel
from panel.custom import JSComponent


class Visit(JSComponent):
    """Its first message holds the token that the tab kept from its last page, if any."""

    token = param.String(doc="Kept by the tab alone, so that a shared address shares no work.")
    ended = param.String(doc="Why this page no longer follows the work.")
    dark = param.Boolean()
    models = param.List(doc="Classes of models that the browser is yet to learn of.")

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._known = DataModel.__subclasses__()

    def introduce_models(self) -> None:
        """Panel sends a component's class that is defined late to its first visitor alone."""
        self.models = [model for model in DataModel.__subclasses__() if model not in self._known]
