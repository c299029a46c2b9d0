"""What a test may load only where PDFFRAME_DATA holds its files."""

import re

import pdfframe as pf
from pdfframe_formats.nnpdf import hadronic


def outside_names():
    """The entries, installed sets and studies that rest on a file which would be downloaded."""
    known, names = pf.catalog(), set(hadronic.names())
    names |= {name for name, own in known.entries.items() if own.url or own.installed in names}
    for _ in known.entries:
        names |= {name for name, entry in known.entries.items() if names & {*entry.combine}}
    texts = {name: path.read_text(encoding="utf-8") for name, path in known.studies.items()}
    return names | {name for name, text in texts.items() if names & words_in(text)}


def words_in(text):
    return set(re.findall(r"[\w-]+", text))
