"""The envelope of SOMPDF (arXiv:1309.7085, eq. 11): a weighted sum of three forms."""

import numpy as np
import param

import pdfframe as pf
from pdfframe import Array

from .abkm_like import AbkmLike
from .gjr_like import GjrLike
from .mstw_like import MstwLike

_FORMS = {"gjr": GjrLike(), "mstw": MstwLike(), "abkm": AbkmLike()}
_ENDS = np.cumsum([len(form.free()) for form in _FORMS.values()])
_WEIGHTS = len(_FORMS) - 1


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

    def xf(self, parameters: Array, x: Array) -> Array:
        if not self.forms:
            raise pf.InputError(f"The envelope needs at least one of: {', '.join(_FORMS)}.")
        own = np.split(parameters[:, _WEIGHTS:], _ENDS[:-1], axis=1)
        with np.errstate(all="ignore"):
            weights = np.exp(np.pad(parameters[:, :_WEIGHTS], ((0, 0), (1, 0))))
            weights *= [name in self.forms for name in _FORMS]
            weights /= weights.sum(axis=1, keepdims=True)
            mixed = np.zeros((len(parameters), len(pf.COMPONENTS), len(x)))
            for (name, form), values, weight in zip(_FORMS.items(), own, weights.T, strict=True):
                if name in self.forms:
                    mixed += weight[:, None, None] * form.xf(values, x)
        return mixed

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
