"""The command line. Each command imports what it needs, so that `--help` is quick."""

import gc
import io
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import click

import pdfframe as pf

from .fit import fit
from .listing import catalog, plugins
from .shared import NOT_A_GOOD_FIT, catalog_option


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (BrokenPipeError, click.exceptions.Exit, click.ClickException, click.Abort):
            raise
        except Exception as error:
            if os.environ.get("PDFFRAME_TRACEBACK"):
                raise
            raise click.ClickException(_message(error)) from None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands and not args[0].startswith("-"):
            ctx.fail(str(pf.unknown("command", args[0], self.commands)))
        return super().resolve_command(ctx, args)


def _message(error: Exception) -> str:
    if isinstance(error, pf.PdfframeError | OSError):
        return str(error).replace("ask to overwrite it", "add --overwrite")
    words = ": ".join([*getattr(error, "__notes__", ()), type(error).__name__, str(error)])
    return f"{words}\nCheck the options. To see where this arose, set PDFFRAME_TRACEBACK=1."


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pdfframe")
@catalog_option
@click.pass_context
def main(ctx: click.Context) -> None:
    """Fit parton distributions, and explore how each data point bears on them."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    if ctx.invoked_subcommand == "fit" and not {"xarray", "dask"} & sys.modules.keys():
        _import_xarray_quickly()


def _import_xarray_quickly() -> None:
    """Where Dask is installed, xarray imports it for its first array. That outlasts a fit."""
    gc.disable()
    sys.modules["dask"] = None  # type: ignore[assignment]
    try:
        import xarray

        xarray.Variable("probe", [0])
    finally:
        del sys.modules["dask"]
        gc.freeze()
        gc.enable()


@main.command()
@click.argument("study", default="workbench")
@click.option("--port", default=5006, type=click.IntRange(0, 65535), show_default=True)
@click.option("--show/--no-show", default=True, help="Open the page in a browser.")
@catalog_option
def serve(study: str, port: int, show: bool) -> None:
    """Start the app on this machine, on a study or a catalog's dataset if one is given."""
    from ..app import serve

    serve(study, port, show)


@main.command()
@click.argument("study")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the results. By default STUDY-results.",
)
@click.option("--overwrite", is_flag=True, help="Replace files that exist.")
@catalog_option
@click.pass_context
def run(ctx: click.Context, study: str, output: Path | None, overwrite: bool) -> None:
    """Run a study: write its outputs, and a report as one HTML file."""
    opened = pf.Study.open(study)
    from ..app.report import run_and_report

    folder = output or Path(f"{Path(study).stem}-results")
    for path in run_and_report(opened, folder, overwrite):
        click.echo(path)
    fits = [
        opened[name] for name in opened if opened.ready(name) and pf.kind_of(opened[name]) == "fit"
    ]
    if any(found.attrs.get("status", pf.CONVERGED) != pf.CONVERGED for found in fits):
        ctx.exit(NOT_A_GOOD_FIT)


for command in fit, catalog, plugins:
    main.add_command(command)
