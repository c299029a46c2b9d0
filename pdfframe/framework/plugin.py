"""What every plugin shares: options declared once as Params."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from typing import Any, ClassVar

import numpy as np
import param

from .errors import InputError, unknown


class Input(param.Parameter):
    """An option that no web page may set: a dataset, function, path, address or executor.

    With `recorded=False` it cannot change the result, and stays out of the provenance.
    With `file=True` it is a path, which a study file or catalog gives relative to itself.
    """

    __slots__ = ("file", "recorded")

    def __init__(
        self, default: Any = None, *, recorded: bool = True, file: bool = False, **settings: Any
    ) -> None:
        super().__init__(default=default, **settings)
        self.recorded, self.file = recorded, file


class Options(param.Parameterized):
    """A set of Params that refuses unknown names and bad values with a plain message."""

    key: ClassVar[str]

    def __init__(self, **options: Any) -> None:
        declared = self.declared()
        for name, value in options.items():
            if name not in declared:
                raise unknown(f"option of {self.key}", name, declared)
            options[name] = _as_declared(name, declared[name], value)
        with _plain_errors(self):
            super().__init__(**options)

    @classmethod
    def file_options(cls) -> list[str]:
        """The names of the options that are paths."""
        return [name for name, p in cls.declared().items() if getattr(p, "file", False)]

    @classmethod
    def input_files(cls) -> list[str]:
        """The names of the options that are files whose content bears on the result."""
        return [
            name
            for name, p in cls.declared().items()
            if isinstance(p, param.Path) or (isinstance(p, Input) and p.file and p.recorded)
        ]

    @classmethod
    def declared(cls) -> dict[str, Any]:
        """The Param behind each option."""
        return {name: p for name, p in cls.param.objects(False).items() if name != "name"}

    def options(self) -> dict[str, Any]:
        """The current value of each option that can change the result."""
        declared = self.declared().items()
        return {
            name: getattr(self, name, p.default)
            for name, p in declared
            if getattr(p, "recorded", True)
        }

    def set(self, name: str, value: Any) -> None:
        """Change one option, with the leniency and the plain errors of the constructor."""
        if name not in self.declared():
            raise unknown(f"option of {self.key}", name, self.declared())
        option = self.param[name] if name in self.param else self.declared()[name]
        value = _as_declared(name, option, value)
        # A trial on a stand-in keeps the errors of watchers apart from those of the value.
        trial = param.parameterized_class("Trial", {name: copy(option)})()
        with _plain_errors(self):
            setattr(trial, name, value)
        setattr(self, name, value)

    def __repr__(self) -> str:
        shown = {k: v for k, v in self.options().items() if isinstance(v, str | int | float)}
        return f"<{self.key}: {', '.join(f'{k}={v!r}' for k, v in shown.items())}>"

    def __str__(self) -> str:
        return repr(self)


@contextmanager
def _plain_errors(owner: Options) -> Iterator[None]:
    """Param's complaints, without the names of classes."""
    try:
        yield
    except (ValueError, TypeError) as error:
        words = re.sub(r"\w+ parameter '(?:\w+\.)?(\w+)'", r"\1", str(error))
        words = re.sub(r"<class '([\w.]+)'>", r"\1", words)
        raise InputError(f"Bad option for {owner.key}: {words}") from None


def _as_declared(name: str, declared: Any, value: Any) -> Any:
    """Accept what YAML, NumPy and people write for the value that the Param wants."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(declared, param.Number) and value is not None:
        with suppress(ValueError):
            value = float(value) if isinstance(value, str) else value
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"Option {name} must be a number, not {value!r}.")
        if not abs(value) <= sys.float_info.max:
            raise InputError(f"Option {name} must be a finite number, not {value}.")
        # People write 1e4 for ten thousand.
        return int(value) if isinstance(declared, param.Integer) and value % 1 == 0 else value
    if isinstance(declared, param.String) and type(value) is int:
        return str(value)
    if isinstance(declared, param.Tuple) and isinstance(value, list | tuple):
        if len(value) != declared.length:
            raise InputError(f"Option {name} takes {declared.length} values, not {len(value)}.")
        return tuple(value)
    if isinstance(declared, param.List | param.ListSelector):
        if isinstance(value, tuple | range | np.ndarray):
            return value.tolist() if isinstance(value, np.ndarray) else list(value)
        if value is None and not declared.allow_None:
            return []
        return [value] if isinstance(value, str | int | float) else value
    if isinstance(declared, param.Selector) and declared.check_on_set and isinstance(value, str):
        choices = {str(choice).casefold(): choice for choice in declared.objects}
        if value.casefold() not in choices:
            raise unknown(name, value, declared.objects)
        return choices[value.casefold()]
    return value


class Plugin(Options):
    """Base of all roles. `key` is the name that users type."""

    role: ClassVar[str]
    #: Used when the user names no plugin of this role.
    default: ClassVar[bool] = False
    #: Takes more than about a second, so the app waits for "Run".
    slow: ClassVar[bool] = False
    #: Installed distributions whose versions bear on the numbers.
    libraries: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def check_beside(cls, others: Iterable[Any]) -> None:
        """Raise `pf.InputError` if this class cannot be used with the others of its role."""

    @classmethod
    def description(cls) -> str:
        """The first line of the docstring."""
        return (cls.__doc__ or "").strip().partition("\n")[0]
