"""Measurements from named columns."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np
import param
import xarray as xr

import pdfframe as pf

from ..questions import ask
from ..sheets.sheet import Sheet, coordinate_name
from .error_columns import ErrorColumn, gather_errors, parse_error
from .kinematics import kinematics
from .reactions import choices, reactions, unit_factors
from .spellings import VOCABULARY, meaning, squeeze
from .tabular import ColumnReader, TabularReader

_SPEAKS_OF_PERCENT = re.compile(r"[^\d\s%][ \t]*(%|per ?cent)", re.IGNORECASE)


@dataclass
class _Columns:
    """The header of each role, the errors by header, and the labels' headers by name."""

    roles: dict[str, str] = field(default_factory=dict)
    errors: dict[str, ErrorColumn] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)


def _selector(role: str, doc: str) -> param.Selector:
    return param.Selector(default=None, objects=[None, *choices(role)], doc=doc)


class MeasurementBuilder(ColumnReader):
    """Makes measurements of columns. Options supply what is the same in every row."""

    #: Whether sys1 or sys_calo is correlated, when the `systematics` option does not say.
    named_systematics_correlate: ClassVar[bool] = True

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
    shared = param.List(doc="Error columns that are one source with their namesakes in other sets.")
    columns = param.Dict(
        None, doc="New names for columns, such as {'dF2': 'stat', 'calib': 'cor %:calib'}."
    )

    def __init__(self, **options: Any) -> None:
        for role, words in VOCABULARY.items():
            if isinstance(text := options.get(role), str) and text != "N":
                options[role] = words.get(squeeze(text), text) or None
        super().__init__(**options)

    def own_name(self, header: str) -> str:
        """Our name for an error column, for a format that has other rules."""
        return header

    def build(self, sheet: Sheet) -> xr.Dataset:
        renamed = dict(
            zip(sheet.find(self.columns or {}), (self.columns or {}).values(), strict=True)
        )
        kept, shared = (
            {str(renamed.get(name, name)) for name in sheet.find(names)}
            for names in (self.labels, self.shared)
        )
        sheet.rename(renamed)
        if self.normalisation:
            sheet.add("norm %", np.full(len(sheet), float(self.normalisation)))
        found = self._sort(sheet, kept)
        self._settle_errors(sheet, found.errors, shared)
        self._heed_notes(sheet, found.errors)
        value = sheet.numbers(found.roles["value"])
        metadata = self._metadata(sheet, found)
        factor = self._unit_factor(sheet, found, metadata.get("observable"))
        # Equal names of sets give equal point identities, which cannot be combined. Where the
        # table brings its own, only its content can keep its sources apart from a namesake's.
        scope = self.dataset or sheet.title
        if not found.roles.keys().isdisjoint({"point", "row", "dataset"}):
            scope += "" if self.dataset else f"#{pf.fingerprint(value)[:6]}"
        errors = gather_errors(sheet, found.errors, value, scope)
        sources = errors.sources
        if (factor != 1).any():
            sources = {name: (scales, factor * size) for name, (scales, size) in sources.items()}
        data = pf.measurements(
            factor * value,
            factor * errors.uncorrelated[False],
            uncorrelated_mult=factor * errors.uncorrelated[True],
            additive={name: size for name, (scales, size) in sources.items() if not scales},
            multiplicative={name: size for name, (scales, size) in sources.items() if scales},
            where=sheet.where,
            **metadata,
        )
        in_order = data["source"].values.tolist() == list(sources)
        return data if in_order else data.sel(source=list(sources))

    def _sort(self, sheet: Sheet, kept: set[str]) -> _Columns:
        """Give each column its part. One with numbers and no part may be an error, so it stops."""
        found = _Columns()
        has_value = any(meaning(name).role == "value" for name in sheet.columns.keys() - kept)
        strangers = []
        for header in sheet.columns:
            role = meaning(header).role if header else "index"
            role = role if role != "sigma" else "" if has_value else "value"
            if header in kept or header.startswith("label:") or role == "label":
                found.labels[coordinate_name(header.removeprefix("label:"))] = header
            elif role:
                if found.roles.setdefault(role, header) != header:
                    raise pf.InputError(
                        f"{sheet.origin}: both {found.roles[role]!r} and {header!r} give the "
                        f"{role}. Leave one out with ignore=."
                    )
            elif error := parse_error(self.own_name(header)):
                found.errors[header] = error
            elif sheet.is_numeric(header) or sheet.holds_errors(header):
                strangers.append(header)
            else:
                found.labels[coordinate_name(header)] = header
        problems = [] if "value" in found.roles else ["no column holds the value"]
        problems += [] if found.errors else ["no column holds an error"]
        if strangers:
            listed = ", ".join(map(repr, strangers[:12])) + (", …" if strangers[12:] else "")
            problems.append(f"these columns are not understood, and may be errors: {listed}")
        if problems:
            raise pf.InputError(
                f"{sheet.origin}, header: {'; '.join(problems)}. Known names include x, q2, y, "
                "value, stat, uncor, cor:NAME and norm, with % for percent. Rename columns with "
                "columns=, keep them with labels= or drop them with ignore=. If these are not "
                'measurements, load them with format="table".'
            )
        return found

    def _settle_errors(
        self, sheet: Sheet, errors: dict[str, ErrorColumn], shared: set[str]
    ) -> None:
        for header in shared:
            if header not in errors or errors[header].kind not in ("sys", "correlated", "norm"):
                raise pf.InputError(f"{sheet.origin}: {header!r} is no source that can be shared.")
        # On its own, a name such as sys_exp may be that of the whole systematic error.
        several = len({error.name for error in errors.values() if error.kind == "sys"}) > 1
        for header, error in errors.items():
            kind = error.kind
            if kind == "sys":
                source = error.specific and (several or error.name[-1].isdigit())
                kind = (
                    "correlated" if header in shared else self._kind_of_sys(sheet, header, source)
                )
            errors[header] = replace(error, kind=kind, shared=error.shared or header in shared)

    def _kind_of_sys(self, sheet: Sheet, header: str, source: bool) -> str:
        if self.systematics or (source and self.named_systematics_correlate):
            return self.systematics or "correlated"
        raise ask(
            f"{sheet.origin}: is the error {header!r} correlated between points? Set "
            'systematics="correlated" or "uncorrelated", or rename it cor or uncor.',
            f"Is the systematic error {header!r} correlated between points?",
            "systematics",
        )

    def _heed_notes(self, sheet: Sheet, errors: dict[str, ErrorColumn]) -> None:
        """Refuse errors that a title or comment puts in percent, while their names do not."""
        notes = [note for note in sheet.notes if _SPEAKS_OF_PERCENT.search(note)]
        if notes and not any(
            error.to_fraction or "abs" in error.modifiers or sheet.in_percent(header).any()
            for header, error in errors.items()
            if not (self.normalisation and header == "norm %")
        ):
            first = next(iter(errors))
            raise pf.InputError(
                f"{sheet.origin}: the line {notes[0].strip()[:80]!r} speaks of percent, but no "
                f"error's name does. Name them like '{first} %' or '{first} abs'."
            )

    def _metadata(self, sheet: Sheet, found: _Columns) -> dict[str, pf.Array]:
        roles, size = found.roles, len(sheet)
        energies = {name: getattr(self, name) for name in ("sqrt_s", "beam_energy")}
        metadata = kinematics(sheet, roles, {k: v for k, v in energies.items() if v})
        statements = [(role, sheet.texts(roles[role])) for role in VOCABULARY if role in roles]
        constants = [(role, getattr(self, role)) for role in VOCABULARY]
        constants.append(("observable", meaning(roles["value"]).observable))
        statements += [(role, np.full(size, word)) for role, word in constants if word]
        if statements or "q2" in metadata:
            if missing := [name for name in ("x", "q2") if name not in metadata]:
                raise pf.InputError(f"{sheet.origin}, header: no column holds {missing[0]}.")
            metadata |= reactions(sheet, statements, metadata.get("y"))
        for role in "dataset", "experiment":
            if getattr(self, role):
                metadata[role] = np.full(size, getattr(self, role))
            elif role in roles:
                metadata[role] = names = sheet.texts(roles[role])
                sheet.require(names != "", lambda _, role=role: f"the {role} is empty.")  # type: ignore[misc]
        metadata.setdefault("dataset", np.full(size, sheet.title))
        if "point" in roles:
            metadata["point"] = sheet.identities(roles["point"])
        if "row" in roles:
            metadata["row"] = sheet.label(roles["row"])
        if "index" in roles and (sheet.columns[""] != np.arange(size)).any():
            metadata["index"] = sheet.label("")
        for name, header in found.labels.items():
            metadata[f"{name}_label" if name in metadata else name] = sheet.label(header)
        return metadata

    def _unit_factor(self, sheet: Sheet, found: _Columns, observable: pf.Array | None) -> pf.Array:
        unit = meaning(found.roles["value"]).unit
        for header, error in found.errors.items():
            if error.unit not in ("", unit):
                raise pf.InputError(f"{sheet.origin}: {header!r} is not in the value's unit.")
        if observable is None or "observable" in found.labels:
            return np.ones(len(sheet))
        column = found.roles.get("units")
        units = sheet.texts(column) if column and not unit else np.full(len(sheet), unit)
        return unit_factors(sheet, units, observable)


class MeasurementTable(MeasurementBuilder, TabularReader):
    """Measurements from CSV, TSV, plain columns, a spreadsheet, a DataFrame or an xarray object."""

    key = "measurements"
