"""The Embedding Projector's pair of TSV files: vectors with no header, and their metadata."""

import re
from pathlib import Path

import numpy as np
import xarray as xr

import pdfframe as pf

from ..text import MAX_LINE_CHARACTERS, first_lines, read_text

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
        lines = first_lines(vectors, MAX_LINE_CHARACTERS)
        return bool(lines) and _numbers(_cells(lines[0].strip())) is not None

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
        rows = list(zip(*(thing[name].values.astype(str) for name in names), strict=True))
        _write(metadata, [names, *rows] if len(names) > 1 else rows)


def _write(path: Path, rows: list) -> None:
    # The format has no quoting, so a tab or a line break within a label becomes a space.
    lines = ("\t".join(re.sub(r"[\t\r\n]", " ", str(cell)) for cell in row) for row in rows)
    path.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


def _companion(vectors: Path) -> Path | None:
    stems = [f"{vectors.stem}{joint}metadata" for joint in "_.-"]
    stems += [_VECTORS.sub(word, vectors.stem) for word in ("metadata", "meta")]
    files = (vectors.with_stem(stem) for stem in stems if stem != vectors.stem)
    return next((file for file in files if file.is_file()), None)


def _vectors_in(folder: Path) -> Path | None:
    found = [file for file in folder.glob("*.tsv") if _companion(file)]
    return found[0] if len(found) == 1 else None


def _numbers(cells: list[str]) -> pf.Array | None:
    try:
        return np.array(cells, float)
    except ValueError:
        return None


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """Line numbers and cells. As in the Projector, empty lines do not count."""
    lines = enumerate(read_text(path).split("\n"), 1)
    return [(number, _cells(line)) for number, line in lines if line.strip(" ")]


def _cells(line: str) -> list[str]:
    """The format has no quoting, but R and spreadsheets put quotes around text anyway."""
    cells = (cell.strip() for cell in line.split("\t"))
    return [c[1:-1].replace('""', '"') if len(c) > 1 and c[0] == c[-1] == '"' else c for c in cells]


def _read_vectors(path: Path) -> pf.Array:
    vectors: list[pf.Array] = []
    for number, cells in _rows(path):
        while cells and not cells[-1]:
            cells.pop()
        vector = _numbers(cells)
        if vector is None or not np.isfinite(vector).all():
            bad = next(c for c in cells if (n := _numbers([c])) is None or not np.isfinite(n[0]))
            raise pf.InputError(
                f"{path}, line {number}: {bad[:40]!r} is not a finite number. Vectors are "
                "numbers between tabs, with no header."
            )
        if cells and vectors and len(vector) != len(vectors[0]):
            raise pf.InputError(
                f"{path}, line {number}: {len(vector)} numbers, but {len(vectors[0])} before."
            )
        if cells:
            vectors.append(vector)
    if not vectors:
        raise pf.InputError(f"{path} is empty.")
    return np.array(vectors)


def _read_metadata(path: Path, count: int, vectors: Path) -> dict[str, pf.Array]:
    rows = _rows(path)
    if len(rows) > count + 1:  # A spreadsheet saves an empty row as tabs.
        rows = [row for row in rows if any(row[1])]
    headed = bool(rows) and len(rows[0][1]) > 1
    names = rows.pop(0)[1] if headed else ["label"]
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
    columns = {name: [cells[i] for _, cells in rows] for i, name in enumerate(names)}
    identities = columns.get("point" if headed else "label", [])
    labels = {}
    if len(set(identities)) == count:
        columns.pop("point", None)
        counted = all(re.fullmatch(r"0|[1-9][0-9]{0,17}", cell) for cell in identities)
        labels["point"] = np.array(identities, int if counted else str)
    for name, cells in columns.items():
        taken = name in ("", "point", "feature", "features")
        if name or any(cells):
            labels[f"{name}_label" if taken else name] = _column(cells)
    return labels


def _column(cells: list[str]) -> pf.Array:
    """Whole numbers stay text, since they are mostly categories, such as experiment IDs."""
    numbers = _numbers([cell or "nan" for cell in cells])
    whole = all(re.fullmatch(r"-?\d*", cell) for cell in cells)
    return np.array(cells, str) if numbers is None or whole else numbers
