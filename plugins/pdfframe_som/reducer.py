"""The self-organising map as a reducer."""

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from . import kohonen

_MAP = ("map_row", "map_column")


class Som(pf.Reducer):
    """Self-organising map: each point goes to a cell of a grid in which neighbours are alike.

    A wider final radius gives a smoother map, whose codes lie further from the points.
    """

    key = "som"

    size = param.Integer(12, bounds=(1, 64), doc="The number of cells along each side.")
    epochs = param.Integer(20, bounds=(1, 10_000), doc="Passes through the points.")
    learning_rate = param.Number(1.0, bounds=(0, 1), step=0.05, doc="The first learning rate.")
    final_learning_rate = param.Number(0.1, bounds=(0, 1), step=0.05, doc="The last one.")
    learning_rate_decay = param.Selector(
        default="linear", objects=list(kohonen.DECAYS), doc="How the learning rate falls."
    )
    radius = param.Number(
        None, bounds=(0, None), doc="The first radius, in cells. By default, a third of the size."
    )
    final_radius = param.Number(0.3, bounds=(0, None), step=0.1, doc="The last radius.")
    radius_decay = param.Selector(objects=list(kohonen.DECAYS), doc="How the radius falls.")
    kernel = param.Selector(
        objects=list(kohonen.KERNELS), doc="How a point's pull fades with distance on the map."
    )
    metric = param.Selector(
        objects=list(kohonen.METRICS), doc="The distance from point to code: Euclidean or summed."
    )
    initialisation = param.Selector(
        objects=list(kohonen.INITIALISATIONS),
        doc="Start from a sheet across the first two principal components, or from random points.",
    )
    batch = param.Integer(
        None, bounds=(1, None), doc="Points learnt at once. By default 256, or 2% if that is more."
    )
    start = pf.Input(doc="An earlier map of the same variables to go on from. It sets the size.")
    seed = param.Integer(0, bounds=(0, None), doc="Seed of the random choices.")

    def reduce(self, data: xr.Dataset) -> xr.Dataset:
        numbers = pf.matrix(data)
        values, dim = numbers.values, str(numbers.dims[1])
        variables, dim = numbers[dim].values, "input_component" if dim == "component" else dim
        with pf.one_thread(), pf.progress("Training the map", self.epochs) as report:
            codes = kohonen.train(
                values,
                (self.size, self.size),
                epochs=self.epochs,
                learning_rate=(self.learning_rate, self.final_learning_rate),
                radius=(self.radius, self.final_radius),
                learning_rate_decay=self.learning_rate_decay,
                radius_decay=self.radius_decay,
                kernel=self.kernel,
                metric=self.metric,
                start=self.initialisation if self.start is None else self._codes(variables),
                batch=self.batch,
                seed=self.seed,
                report=report,
            )
            cells = kohonen.best_matching_units(values, codes, self.metric)
            errors = {
                "quantisation_error": kohonen.quantisation_error(values, codes, self.metric),
                "topographic_error": kohonen.topographic_error(values, codes, self.metric),
            }
        rows, columns = codes.shape[:2]
        places = np.column_stack([cells % columns, cells // columns]).astype(float)
        found = {
            "score": (("point", "component"), places),
            "component": ("component", ["column", "row"]),
            "code": ((*_MAP, dim), codes),
            "u_matrix": (_MAP, kohonen.u_matrix(codes, self.metric)),
            "hits": (_MAP, np.bincount(cells, minlength=rows * columns).reshape(rows, columns)),
        }
        result = pf.make("projection", found, pf.point_coords(data))
        coords = {"map_row": np.arange(rows), "map_column": np.arange(columns)}
        return result.assign_coords({**coords, dim: variables}).assign_attrs(errors)

    def _codes(self, variables: pf.Array) -> pf.Array:
        codes = pf.check(self.start, "projection").get("code")
        if codes is None or not np.array_equal(codes[codes.dims[-1]], variables):
            raise pf.InputError("The start must be a self-organising map of the same variables.")
        return codes.values
