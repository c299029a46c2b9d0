"""Measurements from named columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..questions import ask
from ..sheets.sheet import Sheet
from .assembly import assemble
from .error_columns import ErrorColumn
from .errors import Error, measured, read_errors, refuse_negative, refuse_totals
from .kinematics import kinematics
from .matrices import COVERS, Matrix, covariances, given_matrix
from .plausibility import check_points
from .reactions import choices, reactions, unit_factors
from .roles import Columns, heed_notes, sort_columns
from .spellings import VOCABULARY, meaning, squeeze
from .tabular import ColumnReader, TabularReader

_ERROR_UNITS = {None: None, "absolute": None, "percent": 0.01, "fraction": 1.0}


def _selector(role: str, doc: str) -> param.Selector:
    return param.Selector(default=None, objects=[None, *choices(role)], doc=doc)


class MeasurementBuilder(ColumnReader):
    """Makes measurements of columns. Options supply what is the same in every row."""

    dataset = param.String(None, doc="Name of the set; by default that of the file.")
    experiment = param.String(None, doc="Name of the experiment; by default that of the set.")
    observable = _selector("observable", "What was measured.")
    target = _selector("target", "Values are per nucleon.")
    process = _selector("process", "EM is the photon alone, and the default for F2, FL and ratios.")
    lepton = _selector("lepton", "The beam.")
    sqrt_s = param.Number(
        None, bounds=(1, None), label="√s (GeV)", doc="Centre-of-mass energy in GeV, to give y."
    )
    beam_energy = param.Number(
        None,
        bounds=(0.1, None),
        label="Beam energy (GeV)",
        doc="Energy in GeV of the beam on a target at rest, to give y.",
    )
    normalisation = param.Number(
        None, bounds=(0, 100), label="Normalisation (%)", doc="A normalisation error, in percent."
    )
    systematics = param.Selector(
        default=None,
        objects=[None, "correlated", "uncorrelated"],
        doc="How to treat columns named sys, which do not say.",
    )
    errors_in = param.Selector(
        default=None, objects=list(_ERROR_UNITS), doc="The unit of errors whose names give none."
    )
    covariance = pf.Input(file=True, doc="A covariance matrix: a file, an array or a DataFrame.")
    correlation = pf.Input(file=True, doc="A correlation matrix, for the errors in the table.")
    matrix_covers = param.Selector(
        default=None,
        objects=[None, *COVERS],
        doc="The errors of the table that a matrix stands for, if its diagonal does not show it.",
    )
    shared = param.List(doc="Error columns that are one source with their namesakes in other sets.")
    columns = param.Dict(
        None, doc="New names for columns, such as {'dF2': 'stat', 'calib': 'cor %:calib'}."
    )

    def __init__(self, **options: Any) -> None:
        for role, words in VOCABULARY.items():
            if isinstance(text := options.get(role), str) and text != "N":
                options[role] = words.get(squeeze(text), text) or None
        super().__init__(**options)

    def given_matrices(self, sheet: Sheet) -> list[Matrix]:
        sources = (self.covariance, False), (self.correlation, True)
        return [given_matrix(source, kind, sheet) for source, kind in sources if source is not None]

    def measure(
        self,
        sheet: Sheet,
        known: Mapping[str, ErrorColumn],
        matrices: Sequence[Matrix],
        scope: str = "",
    ) -> xr.Dataset:
        """`known` are the error columns that the format defines; `scope` prefixes its sources."""
        found = self._sort(sheet, known, not (matrices or self.normalisation))
        value = measured(sheet, found.roles["value"])
        metadata = self._metadata(sheet, found)
        factor = self._unit_factor(sheet, found, metadata)
        errors = read_errors(sheet, found.errors, value)
        matrices = [replace(each, covers=self.matrix_covers or each.covers) for each in matrices]
        sums = covariances(sheet, matrices, errors) * np.outer(factor, factor) if matrices else None
        if self.normalisation:
            shifts = value * self.normalisation / 100
            errors.append(Error("norm", ErrorColumn("norm", "norm"), shifts, relative=True))
        self._settle_systematics(sheet, errors)
        refuse_totals(sheet, errors)
        # Equal names of sets give equal point identities, which cannot be combined. Where the
        # table brings its own, only its content can keep its sources apart from a namesake's.
        own = not found.roles.keys().isdisjoint({"point", "row", "dataset"})
        title = f"{sheet.title}#{pf.fingerprint(value)[:6]}" if own else sheet.title
        scope = scope or self.dataset or title
        for error in errors:
            refuse_negative(sheet, error)
            error.shifts = factor * error.shifts
        try:
            data = assemble(sheet, factor * value, errors, sums, scope, metadata)
        except pf.InputError as refusal:
            if sheet.origin in str(refusal):
                raise
            origins = dict.fromkeys([matrix.origin for matrix in matrices] or [sheet.origin])
            raise pf.InputError(f"{', '.join(origins)}: {refusal}") from None
        if "q2" in metadata:
            check_points(sheet, data)
        return data

    def _sort(self, sheet: Sheet, known: Mapping[str, ErrorColumn], needs_error: bool) -> Columns:
        """The part of each column, with the options that speak of columns applied."""
        renamed = dict(
            zip(sheet.find(self.columns or {}), (self.columns or {}).values(), strict=True)
        )
        kept, shared = (
            {str(renamed.get(name, name)) for name in sheet.find(names)}
            for names in (self.labels, self.shared)
        )
        sheet.rename(renamed)
        kept |= {"Z", "A"} if self._nuclear(sheet) else set()
        found = sort_columns(sheet, kept, known, needs_error)
        errors = found.errors
        for header in shared:
            if header not in errors or errors[header].kind not in ("sys", "correlated", "norm"):
                raise pf.InputError(f"{sheet.origin}: {header!r} is no source that can be shared.")
            errors[header] = replace(errors[header], shared=True)
        unmarked = [
            header
            for header, error in errors.items()
            if not (error.to_fraction or "abs" in error.modifiers or sheet.in_percent(header).any())
        ]
        if not self.errors_in:
            heed_notes(sheet, errors, unmarked)
        for header in unmarked if self.errors_in else ():
            marks = errors[header].modifiers | {"abs"}
            errors[header] = replace(
                errors[header], to_fraction=_ERROR_UNITS[self.errors_in], modifiers=marks
            )
        return found

    def _nuclear(self, sheet: Sheet) -> bool:
        targets = (sheet.distinct(h)[1] for h in sheet.columns if meaning(h).role == "target")
        return "nucleus" in {self.target, *(cell.lower() for cells in targets for cell in cells)}

    def _settle_systematics(self, sheet: Sheet, errors: list[Error]) -> None:
        unsettled = [error for error in errors if error.column.kind == "sys"]
        for error in unsettled:
            column = error.column
            # On its own, a name such as sys_exp may be that of the whole systematic error.
            source = column.specific and (len(unsettled) > 1 or column.name[-1].isdigit())
            if not (self.systematics or source or column.shared):
                raise ask(
                    f"{sheet.origin}: is the error {error.header!r} correlated between points? Set "
                    'systematics="correlated" or "uncorrelated", or rename it cor or uncor.',
                    f"Is the systematic error {error.header!r} correlated between points?",
                    "systematics",
                )
            kind = "correlated" if column.shared else self.systematics or "correlated"
            error.column = replace(column, kind=kind)

    def _metadata(self, sheet: Sheet, found: Columns) -> dict[str, Any]:
        roles, size = found.roles, len(sheet)
        energies = {name: getattr(self, name) for name in ("sqrt_s", "beam_energy")}
        metadata: dict[str, Any] = kinematics(
            sheet, roles, {k: v for k, v in energies.items() if v}
        )
        constants = [(role, getattr(self, role)) for role in VOCABULARY]
        constants.append(("observable", meaning(roles["value"]).observable))
        constants = [(role, word) for role, word in constants if word]
        if constants or roles.keys() & VOCABULARY.keys() or "q2" in metadata:
            if missing := [name for name in ("x", "q2") if name not in metadata]:
                raise pf.InputError(f"{sheet.origin}, header: no column holds {missing[0]}.")
            metadata |= reactions(sheet, roles, constants, metadata.get("y"))
        for role in "dataset", "experiment":
            if getattr(self, role):
                metadata[role] = getattr(self, role)
            elif role in roles:
                metadata[role] = names = sheet.texts(roles[role])
                sheet.require(names != "", lambda _, role=role: f"the {role} is empty.")  # type: ignore[misc]
        metadata.setdefault("dataset", sheet.title)
        if "point" in roles:
            metadata["point"] = sheet.identities(roles["point"])
        if "row" in roles:
            metadata["row"] = sheet.label(roles["row"])
        if "index" in roles and (sheet.columns[""] != np.arange(size)).any():
            metadata["index"] = sheet.label("")
        for name, header in found.labels.items():
            metadata[f"{name}_label" if name in metadata else name] = sheet.label(header)
        return metadata

    def _unit_factor(self, sheet: Sheet, found: Columns, metadata: dict[str, Any]) -> pf.Array:
        unit = meaning(found.roles["value"]).unit
        for header, error in found.errors.items():
            if error.unit not in ("", unit):
                raise pf.InputError(f"{sheet.origin}: {header!r} is not in the value's unit.")
        if "observable" not in metadata or "observable" in found.labels:
            return np.ones(len(sheet))
        return unit_factors(sheet, unit, found.roles.get("units"), metadata)


class MeasurementTable(MeasurementBuilder, TabularReader):
    """Measurements from CSV, TSV, plain columns, a spreadsheet, a DataFrame or an xarray object."""

    key = "measurements"

    def build(self, sheet: Sheet) -> xr.Dataset:
        return self.measure(sheet, {}, self.given_matrices(sheet))
