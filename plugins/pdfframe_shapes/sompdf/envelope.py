"""The envelope of SOMPDF (arXiv:1309.7085, eq. 11): a weighted sum of three forms."""

import numpy as np
import param

import pdfframe as pf
from pdfframe import Array

from .abkm_like import AbkmLike
from .gjr_like import GjrLike
from .mstw_like import MstwLike

_FORMS = {"gjr": GjrLike(), "mstw": MstwLike(), "abkm": AbkmLike()}
_WEIGHTS = len(_FORMS) - 1
_EDGES = np.cumsum([_WEIGHTS, *(len(form.free()) for form in _FORMS.values())]).tolist()


class Envelope(pf.Shape):
    """A mixture of the GJR-, MSTW- and ABKM-like forms, each with parameters of its own.

    Each form is scaled to the sum rules and the weights add up to 1, so the mixture obeys them too.
    """

    key = "envelope"

    forms = param.ListSelector(
        list(_FORMS), objects=list(_FORMS), doc="The forms that are mixed (the paper's n_PDF)."
    )
    weight_mstw = pf.Free(0.0, width=0.6, doc="ln of the MSTW-like form's weight over GJR's.")
    weight_abkm = pf.Free(0.0, width=0.6, doc="ln of the ABKM-like form's weight over GJR's.")

    def _shares(self, parameters: Array) -> Array:
        """The weight (candidate, form) of each form."""
        if not self.forms:
            raise pf.InputError(f"The envelope needs at least one of: {', '.join(_FORMS)}.")
        weights = np.ones((len(parameters), len(_FORMS)))
        weights[:, 1:] = np.exp(parameters[:, :_WEIGHTS])
        weights *= [name in self.forms for name in _FORMS]
        return weights / weights.sum(axis=1, keepdims=True)

    def _mixed(self) -> list[tuple[int, pf.Shape, slice]]:
        """The number, the form and the parameters of each that is in use."""
        return [
            (number, form, slice(_EDGES[number], _EDGES[number + 1]))
            for number, (name, form) in enumerate(_FORMS.items())
            if name in self.forms
        ]

    def xf(self, parameters: Array, x: Array) -> Array:
        mixed = np.zeros((len(parameters), len(pf.COMPONENTS), len(x)))
        with np.errstate(all="ignore"):
            shares = self._shares(parameters)
            for number, form, own in self._mixed():
                mixed += shares[:, number, None, None] * form.xf(parameters[:, own], x)
        return mixed

    def jacobian(self, parameters: Array, x: Array, onto: Array | None = None) -> Array:
        """A parameter moves one form only, so the other two need not be worked out again."""
        slopes = np.zeros((*parameters.shape, len(pf.COMPONENTS), len(x)))
        mixed, shares = np.zeros(slopes[:, 0].shape), self._shares(parameters)[..., None, None]
        for number, form, own in self._mixed():
            part = shares[:, number] * form.xf(parameters[:, own], x)
            mixed += part
            slopes[:, own] = shares[:, number, None] * form.jacobian(parameters[:, own], x)
            if number:
                slopes[:, number - 1] = part
        slopes[:, :_WEIGHTS] -= shares[:, 1:] * mixed[:, None]
        return slopes if onto is None else np.tensordot(slopes, onto, 2)

    def defaults_at(self, theory: pf.Theory) -> Array:
        return np.r_[np.zeros(_WEIGHTS), *(form.defaults_at(theory) for form in _FORMS.values())]

    def draw(self, count: int, rng: np.random.Generator) -> dict[str, Array]:
        """The parameters that a first population takes at random: weights uniform in (0, 1]."""
        gjr, mstw, abkm = np.log1p(-rng.random((len(_FORMS), count)))
        return {"weight_mstw": mstw - gjr, "weight_abkm": abkm - gjr}


for _prefix, _form in _FORMS.items():
    for _name, _p in _form.free().items():
        Envelope.param.add_parameter(
            f"{_prefix}_{_name}",
            pf.Free(_p.default, centre=_p.centre, width=_p.width, doc=f"{_form.key}: {_p.doc}"),
        )
