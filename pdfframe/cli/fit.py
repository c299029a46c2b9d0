"""`pdfframe fit`, whose flags are the options of the chosen theory and fitter."""

import warnings
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

import pdfframe as pf

from .shared import NOT_A_GOOD_FIT, catalog_option


def _chosen(arguments: list[str], role: str) -> Any:
    words = [part for argument in arguments for part in argument.split("=", 1)]
    named = [value for flag, value in pairwise(words) if flag == f"--{role}"]
    return pf.registry().get(role, named[-1] if named else None)


def _typed(plugin: Any) -> dict[str, Any]:
    """The options that get a flag. Unlike a web page, the command line may name files."""
    from ..framework.option_text import settable

    declared = plugin.declared()
    return settable(declared) | {name: declared[name] for name in plugin.file_options()}


class _WithPluginFlags(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        theory, fitter = (_typed(_chosen(args, role)) for role in ("theory", "fitter"))
        options = {**theory, **pf.FitSettings.declared(), **fitter}
        own = {option.name for option in self.params} | {"help"}
        ctx.meta["theory"] = theory
        ctx.meta["options"] = {name: option for name, option in options.items() if name not in own}
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            name = error.option_name.lstrip("-").replace("-", "_")
            for role in ("theory", "fitter") if name not in options else ():
                for key, plugin in pf.registry().plugins(role).items():
                    if name in _typed(plugin):
                        ctx.fail(f"{error.option_name} needs --{role} {key}.")
            raise

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if "flags" not in ctx.meta and "options" in ctx.meta:
            ctx.meta["flags"] = [_flag(*option) for option in ctx.meta["options"].items()]
        return [*super().get_params(ctx), *ctx.meta.get("flags", ())]


def _flag(name: str, declared: Any) -> click.Option:
    from ..framework.option_text import as_text, explanation

    flag, default = name.replace("_", "-"), as_text(declared.default)
    words = explanation(declared) + (f"  [default: {default}]" if default else "")
    if isinstance(declared.default, bool):
        return click.Option([f"--{flag}/--no-{flag}", name], default=None, help=words)
    return click.Option([f"--{flag}", name], multiple=True, metavar="VALUE", help=words)


@click.command(cls=_WithPluginFlags)
@click.argument("data", nargs=-1, required=True)
@click.option("--theory", metavar="NAME", help="Its options become flags.")
@click.option("--shape", metavar="NAME", help="The input parametrisation.")
@click.option("--fitter", metavar="NAME", help="Its options become flags.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Save the fit here.")
@click.option("--format", metavar="NAME", help="The writer, such as lhapdf; else by the suffix.")
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
@catalog_option
@click.pass_context
def fit(
    ctx: click.Context,
    data: tuple[str, ...],
    theory: str | None,
    shape: str | None,
    fitter: str | None,
    output: Path | None,
    format: str | None,
    overwrite: bool,
    **flags: Any,
) -> None:
    """Fit PDFs to catalog entries or files, and print a summary."""
    from ..datasets.io import writer_for
    from ..framework.files import check_writable
    from ..framework.option_text import from_text

    if output:
        check_writable(output, overwrite)
    if format and not output:
        raise click.UsageError("--format needs --output.")
    if output and "fit" not in (writer := writer_for(output, format)).kinds:
        raise click.ClickException(f"A fit cannot be saved as {writer.key}.")
    declared = ctx.meta["options"]
    options: dict[str, Any] = {
        name: given if isinstance(given, bool) else from_text(name, declared[name], ",".join(given))
        for name, given in flags.items()
        if given not in (None, ())
    }
    chosen = pf.theory(theory, **{n: options.pop(n) for n in ctx.meta["theory"] if n in options})
    measurements = pf.load(data[0] if len(data) == 1 else list(data))
    with warnings.catch_warnings(action="ignore", category=pf.FitWarning):
        result = pf.fit(measurements, fitter, theory=chosen, shape=shape, **options)
    click.echo(pf.summary(result))
    if output:
        click.echo(f"Saved {pf.save(result, output, format, overwrite)}")
    if result.attrs["status"] != pf.CONVERGED:
        ctx.exit(NOT_A_GOOD_FIT)
