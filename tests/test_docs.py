"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re
import runpy
import shlex
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
from click.testing import CliRunner

from outside_names import outside_names, words_in
from pdfframe.cli import main
from pdfframe.framework import hookspecs

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\$ )?(?:python -m )?pdfframe (.+)$", re.MULTILINE)
#: What an example says when it needs a library that not every machine has.
LIBRARIES = {"hoppet": r"\bhoppet\b", "openTSNE": r"\btsne\b", "distributed": r"\bdistributed\b"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    """(language, line number, text) of each block that is run."""
    text = page.read_text(encoding="utf-8")
    found = [(b[1], text.count("\n", 0, b.start(2)), b[2]) for b in BLOCK.finditer(text)]
    return [block for block in found if block[0] in ("python", "console", "bash", "sh")]


def run_command(line):
    """Run what follows `pdfframe`, or only parse it if it serves or needs the reader's own file."""
    arguments = shlex.split(line, comments=True)
    written = [file for flag, file in pairwise(arguments) if flag in ("-o", "--output")]
    files = [a for a in arguments if re.search(r"\.[a-z]+$|/$", a) and a not in written]
    if "serve" in arguments or not all(Path(file).exists() for file in files):
        start = next(number for number, word in enumerate(arguments) if word in main.commands)
        command = main.commands[arguments[start]]
        command.make_context(command.name, arguments[start + 1 :], click.Context(main)).close()
    else:
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, f"pdfframe {line}\n{result.output}"


@pytest.mark.parametrize("page", [page for page in MANUAL if examples(page)], ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch, own_registry, request):
    blocks = examples(page)
    code = "\n".join(text for _, _, text in blocks)
    if words_in(code) & {"PDFFRAME_DATA", *outside_names()}:
        monkeypatch.setenv("PDFFRAME_DATA", str(request.getfixturevalue("outside_data")))
    for library, sign in LIBRARIES.items():
        if re.search(sign, code) and not find_spec(library):
            pytest.skip(f"needs {library}")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, line, text in blocks:
        if language == "python":
            # The blank lines make a traceback point into the page.
            exec(compile("\n" * line + text, page, "exec"), namespace)  # noqa: S102
        else:
            for command in COMMAND.findall(text.replace("\\\n", " ")):
                run_command(command)


def anchors(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.+)$", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md"))], ids=name_of
)
def test_relative_links_lead_somewhere(page):
    text = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    dead = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", text):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append(link)
    assert dead == []


def test_the_reference_is_current():
    folder = ROOT / "docs" / "reference"
    wanted = runpy.run_path(str(folder / "generate.py"))["pages"]()
    found = {page.name: page.read_text(encoding="utf-8") for page in folder.glob("*.md")}
    assert found == wanted, "run python docs/reference/generate.py"
    assert max(text.count("\n") for text in wanted.values()) < 400


@pytest.mark.parametrize("hook", [name for name in vars(hookspecs) if name.startswith("pdfframe_")])
def test_each_hook_is_documented(hook):
    assert f"`{hook}`" in (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
