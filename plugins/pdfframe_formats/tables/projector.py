"""The Embedding Projector's pair of TSV files: vectors with no header, and their metadata."""

import re
from pathlib import Path

import numpy as np
import xarray as xr

import pdfframe as pf

from ..sheets.cells import escape, is_number, unescape
from ..sheets.rows import as_lines, parse_rows
from ..sheets.sheet import Sheet, check_size
from ..text import first_lines, read_text

_VECTORS = re.compile(r"vectors?|vecs|tensors?|embeddings?", re.IGNORECASE)


class ProjectorReader(pf.Reader):
    """An Embedding Projector pair (the vectors' .tsv, or the folder of both), as a table."""

    key = "projector"
    metadata = pf.Input(
        file=True, doc="The metadata file, if its name does not follow from the vectors'."
    )

    @classmethod
    def recognises(cls, path: Path) -> bool:
        vectors = _vectors_in(path) if path.is_dir() else path
        if vectors is None or vectors.suffix.lower() != ".tsv" or not _companion(vectors):
            return False
        # Under other names, a table with a header may have a file of notes beside it.
        cells = _cells(next(filter(str.strip, first_lines(vectors)), ""))
        numbers = sum(is_number(cell) or bool(re.match("#[A-Z]", cell)) for cell in cells)
        return bool(_VECTORS.search(vectors.stem)) or 2 * numbers >= len(cells)

    def read(self, path: Path) -> xr.Dataset:
        vectors = _vectors_in(path) if path.is_dir() else path
        if vectors is None:
            raise pf.InputError(f"{path} must hold one pair, like vectors.tsv and metadata.tsv.")
        features = _read_vectors(vectors)
        metadata = Path(self.metadata).expanduser() if self.metadata else _companion(vectors)
        labels = _read_metadata(metadata, len(features), vectors) if metadata else {}
        labels.setdefault("point", np.arange(len(features)))
        return pf.make(
            "table",
            {"features": (("point", "feature"), features)},
            {name: ("point", values) for name, values in labels.items()}
            | {"feature": np.arange(1, features.shape[1] + 1)},
        )


class ProjectorWriter(pf.Writer):
    """For the Embedding Projector: NAME.tsv and NAME_metadata.tsv, or a folder with a pair."""

    key = "projector"
    kinds = pf.MATRIX_KINDS

    def write(self, thing: xr.Dataset, path: Path) -> None:
        metadata = path.with_name(f"{path.stem}_metadata.tsv")
        if path.suffix.lower() != ".tsv":
            path.mkdir()
            path, metadata = path / "vectors.tsv", path / "metadata.tsv"
        _write(path, pf.matrix(thing).values.tolist())
        names = ["point", *pf.labels(thing)]
        columns = [[name, *thing[name].values.tolist()] for name in names]
        safe = ([_safe(cell) for cell in cells] for cells in columns)
        _write(metadata, list(zip(*safe, strict=True))[len(names) == 1 :])


def _safe(cell: object) -> object:
    # The format has no quoting, so a tab or a line break within a label becomes a space.
    return escape(re.sub(r"[\t\r\n]", " ", cell).strip()) if isinstance(cell, str) else cell


def _write(path: Path, rows: list) -> None:
    lines = ("\t".join(map(str, row)) for row in rows)
    path.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


def _companion(vectors: Path) -> Path | None:
    stems = [f"{vectors.stem}{joint}metadata" for joint in "_.-"]
    stems += [_VECTORS.sub(word, vectors.stem) for word in ("metadata", "meta")]
    files = (vectors.with_stem(stem) for stem in stems if stem != vectors.stem)
    return next((file for file in files if file.is_file()), None)


def _vectors_in(folder: Path) -> Path | None:
    found = [file for file in folder.glob("*.tsv") if _companion(file)]
    return found[0] if len(found) == 1 else None


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """Line numbers and cells. As in the Projector, empty lines do not count."""
    lines = enumerate(read_text(path).split("\n"), 1)
    return [(number, _cells(line)) for number, line in lines if line.strip(" ")]


def _cells(line: str) -> list[str]:
    """The format has no quoting, but R and spreadsheets put quotes around text anyway."""
    cells = (cell.strip() for cell in line.split("\t"))
    return [c[1:-1].replace('""', '"') if len(c) > 1 and c[0] == c[-1] == '"' else c for c in cells]


def _read_vectors(path: Path) -> pf.Array:
    lines = [line.rstrip() for line in read_text(path).split("\n")]
    numbers = [number for number, line in enumerate(lines) if line]
    if not numbers:
        raise pf.InputError(f"{path} is empty.")
    width = lines[numbers[0]].count("\t") + 1
    check_size(path, len(numbers), width)

    def where(row: int) -> str:
        return f"{path}, line {numbers[row] + 1}"

    arrays, decimal = parse_rows(as_lines("\n".join(filter(None, lines))), "\t", width, where)
    sheet = Sheet(str(path), "", {str(n): a for n, a in enumerate(arrays, 1)}, where, decimal)
    return sheet.matrix(list(sheet.columns))


def _read_metadata(path: Path, count: int, vectors: Path) -> dict[str, pf.Array]:
    rows = _rows(path)
    if len(rows) > count + 1:  # A spreadsheet saves an empty row as tabs.
        rows = [row for row in rows if any(row[1])]
    headed = bool(rows) and len(rows[0][1]) > 1
    names = list(map(unescape, rows.pop(0)[1])) if headed else ["label"]
    if len(rows) != count:
        rule = "Several columns need a header" if headed else "A single column takes no header"
        raise pf.InputError(
            f"{vectors} has {count} vectors, but {path.name} has {len(rows)} labels. {rule}."
        )
    for number, cells in rows:
        if len(cells) != len(names):
            raise pf.InputError(f"{path}, line {number}: {len(cells)} columns, not {len(names)}.")
    if len(set(names)) < len(names):
        raise pf.InputError(f"{path}: two columns have the same name.")
    columns = dict(zip(names, np.array([cells for _, cells in rows], object).T, strict=True))
    sheet = Sheet(str(path), "", columns, lambda row: f"{path}, line {rows[row][0]}")
    identity = "point" if headed else "label"
    labels = {}
    if len(set(columns.get(identity, []))) == count:
        counted = all(re.fullmatch(r"0|[1-9][0-9]{0,17}", cell) for cell in columns[identity])
        labels["point"] = columns[identity].astype(int) if counted else sheet.texts(identity)
        columns.pop("point", None)
    for name, column in columns.items():
        taken = name in ("", "point", "feature", "features")
        # Whole numbers stay text, since they are mostly categories, such as experiment IDs.
        whole = all(re.fullmatch(r"-?\d*", cell) for cell in column)
        if name or any(column):
            labels[f"{name}_label" if taken else name] = (sheet.texts if whole else sheet.label)(
                name
            )
    return labels
