"""Writes the pages of this folder from the Params and docstrings. Run it after changing either."""

import inspect
import re
from collections import Counter
from functools import cached_property
from pathlib import Path

import pdfframe as pf
from pdfframe import testing, toolkit
from pdfframe.framework.hookspecs import HOOKS
from pdfframe.framework.option_text import as_text, explanation, settable

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by generate.py. Edit the source, and run that again. -->"
PLURALS = {role: hook.removeprefix("pdfframe_") for role, hook in HOOKS.items()}
SETTINGS = {"`pf.cut`": pf.Cuts, "`pf.compare`": pf.DataSettings, "`pf.fit`": pf.FitSettings}


def prose(text):
    """A docstring as Markdown, in which only backquotes are markup."""
    parts = re.split(r"(`[^`]*`)", inspect.cleandoc(text or ""))
    return "".join(p if p.startswith("`") else re.sub(r"([*<\\\[])", r"\\\1", p) for p in parts)


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def options(declared):
    typed, rows = settable(declared), []
    for name, option in declared.items():
        words = prose(explanation(option))
        if isinstance(option, pf.Free) and option.width:
            words += f" Prior: {option.centre:g} ± {option.width:g}."
        if name not in typed:
            words += " No widget or flag sets it."
        default = as_text(option.default)
        rows.append([f"`{name}`", default and f"`{default}`", words])
    return table(["Option", "Default", "Meaning"], rows) if rows else "It has no options."


def shared_options(plugins):
    """Options that four or more of the plugins declare alike, to be listed once."""
    uses = Counter(
        (n, p.doc, repr(p.default)) for plugin in plugins for n, p in plugin.declared().items()
    )
    often = {name: doc for (name, doc, _), count in uses.most_common()[::-1] if count >= 4}
    return {
        n: p
        for plugin in plugins
        for n, p in plugin.declared().items()
        if often.get(n, "") == p.doc
    }


def plugin_section(plugin, shared):
    facts = ["The default."] if plugin.default else []
    if kinds := getattr(plugin, "kinds", ()):
        facts.append(f"Takes: {', '.join(kinds)}.")
    if suffixes := getattr(plugin, "suffixes", ()):
        facts.append(f"Suffixes: {', '.join(f'`{suffix}`' for suffix in suffixes)}.")
    if plugin.slow:
        facts.append("The app waits for Run.")
    declared = plugin.declared().items()
    common = [
        n
        for n, p in declared
        if n in shared
        and explanation(p) == explanation(shared[n])
        and p.default == shared[n].default
    ]
    if listed := [f"`{name}`" for name in common if name not in pf.Viewer.declared()]:
        facts.append(f"Shared options: {', '.join(listed)}.")
    own = {name: option for name, option in plugin.declared().items() if name not in common}
    return [
        f"## `{plugin.key}`",
        prose(plugin.__doc__),
        " ".join(facts),
        options(own) if own or not common else "",
    ]


def built_ins(role):
    """Those of this project, whatever else is installed."""
    packages = {path.name for path in (FOLDER.parents[1] / "plugins").iterdir()}
    found = sorted(pf.registry().plugins(role).values(), key=lambda p: (not p.default, p.key))
    return [plugin for plugin in found if plugin.__module__.partition(".")[0] in packages]


def signature(function):
    """Without annotations, whose text differs between versions of Python and the libraries."""
    arguments = inspect.signature(function).parameters.values()
    plain = [a.replace(annotation=a.empty) for a in arguments if a.name not in ("self", "cls")]
    return re.sub(r"<function (\S+) at \w+>", r"\1", str(inspect.Signature(plain)))


def function_section(name, function):
    return [f"## `{name}`", f"`{name}{signature(function)}`", prose(function.__doc__)]


def class_section(name, kind):
    rows = []
    for own, member in vars(kind).items():
        member = getattr(member, "__func__", member)
        if own.startswith("_"):
            continue
        if isinstance(member, property | cached_property):
            rows.append([f"`{own}`", prose(member.__doc__)])
        elif inspect.isfunction(inspect.unwrap(member)):
            rows.append([f"`{own}{signature(member)}`", prose(member.__doc__)])
    made = hasattr(kind, "__dataclass_fields__") or "__init__" in vars(kind)
    call = f"`{name}{signature(kind.__init__)}`" if made else ""
    members = table(["Member", "Meaning"], rows) if rows else ""
    return [f"## `{name}`", call, prose(kind.__doc__), members]


def python_pages():
    public = {f"pf.{name}": getattr(pf, name) for name in sorted(pf.__all__, key=str.casefold)}
    public |= {f"pdfframe.testing.{name}": getattr(testing, name) for name in testing.__all__}
    public |= {f"pdfframe.toolkit.{name}": getattr(toolkit, name) for name in toolkit.__all__}
    titles = ("Framework functions", "Physics functions", "Classes", "Toolkit")
    pages = {title: [] for title in titles}
    for name, thing in public.items():
        if ".toolkit." in name and getattr(thing, "__module__", "").startswith("pdfframe"):
            pages["Toolkit"] += (class_section if inspect.isclass(thing) else function_section)(
                name, thing
            )
        elif inspect.isclass(thing) and thing.__module__.startswith("pdfframe"):
            pages["Classes"] += class_section(name, thing)
        elif inspect.isfunction(inspect.unwrap(thing)):
            pages[titles[thing.__module__.split(".")[1] in ("qcd", "fitting")]] += function_section(
                name, thing
            )
    return pages


def pages():
    """The text of each page, by its file name."""
    parts = {"Settings": []}
    for verb, settings in SETTINGS.items():
        parts["Settings"] += [f"## {verb}", prose(settings.__doc__), options(settings.declared())]
    index = [["[Settings](settings.md)", f"Options of {', '.join(SETTINGS)}"]]
    for role, plural in PLURALS.items():
        plugins = built_ins(role)
        shared = shared_options(plugins)
        sections = ["## Shared options", options(shared)] if shared else []
        parts[plural.capitalize()] = sections + [
            s for p in plugins for s in plugin_section(p, shared)
        ]
        keys = ", ".join(f"`{plugin.key}`" for plugin in plugins)
        index.append([f"[{plural.capitalize()}]({plural}.md)", keys])
    for title, sections in python_pages().items():
        parts[title] = sections
        names = [part.removeprefix("## ") for part in sections if part.startswith("## ")]
        index.append([f"[{title}]({file_name(title)})", ", ".join(names)])
    parts["Reference"] = [
        "`pdfframe plugins NAME` prints the same for any installed plugin.",
        table(["Page", "Holds"], index),
    ]
    return {
        file_name(title): "\n\n".join([NOTICE, f"# {title}", *filter(None, sections)]) + "\n"
        for title, sections in parts.items()
    }


def file_name(title):
    return "README.md" if title == "Reference" else f"{title.lower().replace(' ', '-')}.md"


if __name__ == "__main__":
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
