"""The text of an `lhagrid1` member: a header, then one block of numbers for each subgrid in Q."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

import pdfframe as pf

from .header import Header, number, parse_header


@dataclass(frozen=True)
class Member:
    """One member. A Q knot that two subgrids share is there twice."""

    header: Header
    flavours: pf.Array
    x: pf.Array
    q: pf.Array
    #: (flavour, x, q)
    xf: pf.Array


def parse_member(content: bytes, file: str, info: Header) -> Member:
    """The member in a file's content."""
    if b"#" in content:
        content = re.sub(rb"(?m)^[ \t]*#.*", b"", content)
    text = np.frombuffer(content, np.uint8)
    blank = np.r_[True, text <= ord(" "), True]
    # Each word starts at an even entry of `edges`, and ends at the next.
    edges = np.flatnonzero(blank[1:] != blank[:-1])
    line_ends = np.r_[np.flatnonzero(text == ord("\n")), len(text)]
    words_before = np.r_[0, np.searchsorted(edges, line_ends, "right") // 2]
    widths = np.diff(words_before)
    rules = [
        line
        for line in np.flatnonzero(widths == 1).tolist()
        if content[edges[2 * words_before[line]] : line_ends[line]].rstrip() == b"---"
    ]
    if len(rules) < 2 or widths[rules[-1] + 1 :].any():
        raise pf.InputError(f"{file} is cut off: it does not end with a grid and the line '---'.")
    header = parse_header(content[: edges[2 * words_before[rules[0]]]], file, info)
    if (form := header.get("Format", str)) != "lhagrid1":
        raise pf.InputError(f"{file} has the format {form}; only lhagrid1 can be read.")
    blocks = []
    for above, below in pairwise(rules):
        words = edges[2 * words_before[above + 1] : 2 * words_before[below]]
        blocks.append(_block(_numbers(content, words, file), widths[:below], above + 1, header))
    return _joined(blocks, file)


def _numbers(content: bytes, edges: pf.Array, file: str) -> pf.Array:
    """The words between pairs of edges. Arrow reads them in place, as other threads run."""
    import pyarrow as pa

    if not len(edges):
        return np.empty(0)
    # The gaps between words are entries too, which the mask 01010101 marks as null.
    mask = pa.py_buffer(b"\x55" * (len(edges) // 8 + 1))
    offsets = pa.py_buffer(edges.astype(np.int64, copy=False))
    words = pa.LargeStringArray.from_buffers(len(edges) - 1, offsets, pa.py_buffer(content), mask)
    try:
        numbers = np.frombuffer(words.cast("float64").buffers()[1], count=len(words))[::2]
        if np.isfinite(numbers).all():
            return numbers
    except (pa.ArrowInvalid, UnicodeError):
        pass
    for start, end in edges.reshape(-1, 2).tolist():
        if b"_" in (word := content[start:end]) or not np.isfinite(number(word)):
            break
    line, shown = content.count(b"\n", 0, start) + 1, word[:40].decode(errors="replace")
    raise pf.InputError(f"{file}, line {line}: {shown!r} is not a number.")


def _block(numbers: pf.Array, widths: pf.Array, first: int, header: Header) -> Member:
    """The subgrid that fills the lines from `first` on, whose words `widths` counts."""
    where = f"{header.file}, the subgrid after line {first}"
    lines = first + np.flatnonzero(widths[first:])
    if len(lines) < 4:
        raise pf.InputError(f"{where}: it needs x knots, Q knots, flavours and values.")
    x, q, flavours, values = np.split(numbers, np.cumsum(widths[lines[:3]]))
    check_knots(x, q, where)
    flavours = np.where(flavours == 0, 21, flavours)
    if (flavours % 1).any() or abs(flavours).max() > 1e9 or len(set(flavours)) < len(flavours):
        raise pf.InputError(f"{where}: the flavours must be distinct PDG numbers.")
    if len(rows := lines[3:]) != len(x) * len(q):
        raise pf.InputError(
            f"{where}: {len(x)} x knots and {len(q)} Q knots need {len(x) * len(q)} rows, but "
            f"there are {len(rows)}."
        )
    if len(odd := rows[widths[rows] != len(flavours)]):
        raise pf.InputError(
            f"{header.file}, line {odd[0] + 1}: {widths[odd[0]]} values, {len(flavours)} flavours."
        )
    order = np.argsort(flavours)
    xf = values.reshape(len(x), len(q), -1).transpose(2, 0, 1)[order]
    return Member(header, flavours[order].astype(int), x.copy(), q, xf)


def _joined(blocks: list[Member], file: str) -> Member:
    for count, (below, above) in enumerate(pairwise(blocks), 2):
        if not (
            np.array_equal(below.x, above.x) and np.array_equal(below.flavours, above.flavours)
        ):
            raise pf.InputError(f"{file}: subgrid {count} has other x knots or flavours.")
        if not np.isclose(below.q[-1], above.q[0], rtol=1e-7, atol=0):
            raise pf.InputError(
                f"{file}: subgrid {count} starts at Q = {above.q[0]}, but the one before it "
                f"ends at {below.q[-1]}."
            )
    q = np.concatenate([block.q for block in blocks])
    starts = np.cumsum([len(block.q) for block in blocks])[:-1]
    q[starts - 1] = q[starts]
    xf = np.concatenate([block.xf for block in blocks], axis=2)
    return Member(blocks[0].header, blocks[0].flavours, blocks[0].x, q, xf)


def check_knots(x: pf.Array, q: pf.Array, where: str) -> None:
    """Refuse the knots of a subgrid that cannot be interpolated on."""
    for name, knots, least in ("x", x, 4), ("Q", q, 2):
        if (
            len(knots) < least
            or knots[0] <= 0
            or not (np.diff(np.log(knots.clip(1e-300))) > 0).all()
        ):
            raise pf.InputError(f"{where}: it needs {least} or more positive, rising {name} knots.")


def subgrids(q: pf.Array) -> list[pf.Array]:
    """The indices of each run of knots between repeated ones."""
    return np.split(np.arange(len(q)), np.flatnonzero(np.diff(q) == 0) + 1)


def format_grid(flavours: pf.Array, x: pf.Array, q: pf.Array, xf: pf.Array) -> bytes:
    """The blocks of a member, with every digit, so that small differences of members survive."""
    # C++ streams refuse subnormal numbers.
    xf = np.where(abs(xf) < 1e-300, 0.0, xf).transpose(1, 2, 0)
    parts = [b"---\n"]
    for block in subgrids(q):
        parts += [*map(_rows, (x, q[block], flavours, xf[:, block])), b"---\n"]
    return b"".join(parts)


def _rows(table: pf.Array) -> bytes:
    """A line for each run of the last axis. JSON's list of numbers is made far sooner than repr."""
    import orjson

    listed = orjson.dumps(table.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)
    text = np.frombuffer(listed, np.uint8)[1:].copy()
    ends, width = np.r_[np.flatnonzero(text == ord(",")), len(text) - 1], table.shape[-1]
    text[ends] = ord(" ")
    text[ends[width - 1 :: width]] = ord("\n")
    return text.tobytes()
