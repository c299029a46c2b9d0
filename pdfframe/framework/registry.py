"""Finding plugins. A broken one is reported, and the rest keep working."""

import importlib
import os
import pkgutil
import threading
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import pluggy

from . import hookspecs
from .catalog_file import check_addition
from .errors import InputError, PluginWarning, unknown
from .files import expanded
from .hookspecs import HOOKS


class Registry:
    """The plugins and catalogs in use. With `discover`, those of every installed package."""

    def __init__(self, discover: bool = True) -> None:
        #: What went wrong with each plugin or catalog that was left out.
        self.broken: dict[str, str] = {}
        # A manager for each package, so that a failure has a name and spares the rest.
        self._packages: dict[str, pluggy.PluginManager] = {}
        self._claims: dict[tuple[type, ...], pluggy.PluginManager] = {}
        self._found: dict[str, dict[str, Any]] = {}
        self._added: dict[str, dict[str, Any]] = {role: {} for role in HOOKS}
        self._registrations: Counter[str] = Counter()
        self._catalogs: list[Path] = []
        self._lock = threading.RLock()
        points = entry_points(group="pdfframe") if discover else ()
        # Ours come first, so that a stranger's plugin cannot take a built-in's name unnoticed.
        for point in sorted(points, key=lambda p: not (p.dist and p.dist.name == "pdfframe")):
            with self.reporting(point.value):
                self._packages[point.value] = _manager(hookspecs, [point.load()])

    @contextmanager
    def reporting(self, origin: str) -> Iterator[None]:
        """Turn a failure of `origin` into an entry of `broken` and a warning."""
        try:
            yield
        except Exception as error:
            if origin not in self.broken:
                self.broken[origin] = f"{type(error).__name__}: {error}"
                warnings.warn(f"{origin} was left out: {self.broken[origin]}", PluginWarning, 3)

    def register(self, plugin: Any) -> None:
        """Add a plugin class, a catalog's path, or a module with hooks.

        A class replaces any other of its key, so that a notebook cell can run twice.
        """
        if isinstance(plugin, type):
            _check_class(plugin, getattr(plugin, "role", ""))
            added: Any = plugin
            added.check_beside(p for p in self.plugins(added.role).values() if p.key != added.key)
            self._added[added.role][added.key] = added
            self._registrations[added.role] += 1
        elif isinstance(plugin, str | os.PathLike):
            path = expanded(plugin).resolve()
            check_addition(path, [known for known in self.catalog_paths() if known != path])
            self._catalogs = [*(known for known in self._catalogs if known != path), path]
        elif any(name.startswith("pdfframe_") for name in dir(plugin)):
            name = getattr(plugin, "__name__", type(plugin).__qualname__)
            self._packages[name] = _manager(hookspecs, [plugin])
            self._found.clear()
            self._registrations.update(list(HOOKS))
        else:
            raise InputError(
                f"Expected a plugin class, a catalog's path or a module with hooks, not {plugin!r}."
            )

    def revision(self, role: str) -> int:
        """How often a class of this role was registered. Results made before that may be stale."""
        return self._registrations[role]

    def plugins(self, role: str) -> dict[str, Any]:
        """The classes of a role by key, the default first."""
        if role not in HOOKS:
            raise unknown("role", role, HOOKS)
        with self._lock:
            if role not in self._found:
                self._found[role] = self._collect(role)
        classes = {**self._found[role], **self._added[role]}
        return dict(sorted(classes.items(), key=lambda item: not item[1].default))

    def get(self, role: str, key: str | None = None) -> Any:
        """The class with this key, or the role's default."""
        classes = self.plugins(role)
        for known, plugin in classes.items():
            if key is None or known.casefold() == str(key).casefold():
                return plugin
        raise unknown(role, key, classes)

    def claimant(self, role: str, thing: Any) -> Any:
        """The class that claims a file, an object or a kind of point, by falling `priority`."""
        classes = tuple(sorted(self.plugins(role).values(), key=lambda plugin: -plugin.priority))
        if classes not in self._claims:
            # pluggy asks the last one first.
            claims = [_Claim(plugin, self) for plugin in reversed(classes)]
            self._claims[classes] = _manager(hookspecs.Claims, claims)
        return self._claims[classes].hook.pdfframe_claim(thing=thing)

    def ask(self, hook: str, **arguments: Any) -> Any:
        """The first answer to a hook that one plugin package defines for others, or None."""
        for manager in reversed(self._packages.values()):
            if hasattr(manager.hook, hook) and (found := getattr(manager.hook, hook)(**arguments)):
                return found[0]
        return None

    def catalog_paths(self) -> list[Path]:
        """Catalogs from plugins, then from PDFFRAME_CATALOGS, then those registered."""
        listed = os.environ.get("PDFFRAME_CATALOGS", "").split(os.pathsep)
        paths = [Path(path) for _, path in self._results("pdfframe_catalogs")]
        paths += [expanded(path).resolve() for path in listed if path]
        return list(dict.fromkeys(paths + self._catalogs))

    def _results(self, hook: str) -> list[tuple[str, Any]]:
        results: list[tuple[str, Any]] = []
        for origin, manager in list(self._packages.items()):
            with self.reporting(f"{origin}.{hook}"):
                results += [
                    (origin, item) for found in getattr(manager.hook, hook)() for item in found
                ]
        return results

    def _collect(self, role: str) -> dict[str, Any]:
        classes: dict[str, Any] = {}
        for origin, plugin in self._results(HOOKS[role]):
            with self.reporting(f"{origin}.{getattr(plugin, '__name__', plugin)}"):
                _check_class(plugin, role)
                plugin.check_beside(classes.values())
                if classes.setdefault(plugin.key, plugin) is not plugin:
                    raise InputError(f"the {role} {plugin.key!r} exists already")
        return classes


def _manager(specifications: Any, plugins: list[Any]) -> pluggy.PluginManager:
    manager = pluggy.PluginManager("pdfframe")
    manager.add_hookspecs(specifications)
    for plugin in plugins:
        manager.register(plugin)
    return manager


class _Claim:
    """Lets a class answer the hook `pdfframe_claim`."""

    def __init__(self, plugin: Any, owner: Registry) -> None:
        self._plugin, self._owner = plugin, owner

    @hookspecs.hookimpl
    def pdfframe_claim(self, thing: Any) -> Any:
        with self._owner.reporting(f"{self._plugin.role} {self._plugin.key}"):
            if self._plugin.claims(thing):
                return self._plugin
        return None


def _check_class(plugin: Any, role: str) -> None:
    if role not in HOOKS or getattr(plugin, "role", None) != role:
        raise InputError(f"{plugin!r} must subclass the base class of its role, like pf.Reducer.")
    # With an inherited key, a subclass would replace its parent and share its cached tables.
    if not isinstance(vars(plugin).get("key"), str) or plugin.key.lower() in ("", "none"):
        raise InputError(f"{plugin.__name__} needs a `key`: the name that users will type.")


_installed = cache(Registry)
_chosen: ContextVar[Registry | None] = ContextVar("registry", default=None)


def registry() -> Registry:
    """The registry in use: the installed plugins, unless `using_registry` says otherwise."""
    return _chosen.get() or _installed()


@contextmanager
def using_registry(chosen: Registry) -> Iterator[Registry]:
    """Use another registry within a block, in this thread alone."""
    token = _chosen.set(chosen)
    try:
        yield chosen
    finally:
        _chosen.reset(token)


def register(plugin: Any) -> Any:
    """Add a plugin class or a catalog's path to the registry in use. Works as a decorator."""
    registry().register(plugin)
    return plugin


def create(role: str, plugin: Any = None, /, **options: Any) -> Any:
    """An instance from a key, a class, another instance, or None for the role's default."""
    if plugin is None or isinstance(plugin, str):
        chosen = registry().get(role, plugin)
        try:
            return chosen(**options)
        except InputError as error:
            raise InputError(f"{error}{_offered_elsewhere(chosen, options)}") from None
    if getattr(plugin, "role", None) != role:
        raise InputError(f"Expected a {role} or its name, not a {type(plugin).__name__}.")
    if isinstance(plugin, type):
        return plugin(**options)
    current = {name: getattr(plugin, name, p.default) for name, p in plugin.declared().items()}
    return type(plugin)(**{**current, **options}) if options else plugin


def _offered_elsewhere(chosen: Any, options: dict[str, Any]) -> str:
    """A hint, where a choice that one plugin lacks is among those of another."""

    def offers(plugin: Any, name: str) -> bool:
        choices = getattr(plugin.declared().get(name), "objects", ())
        return options[name].lower() in map(str, choices)

    for name in (name for name, value in options.items() if isinstance(value, str)):
        for key, other in registry().plugins(chosen.role).items():
            if offers(other, name) and not offers(chosen, name):
                return f" For {name} {options[name]}, use the {chosen.role} {key}."
    return ""


def plugins_in(package: str, role: str) -> list[type]:
    """For a hook to return: the classes of `role`, with a key, defined in a package's folders."""
    found: list[type] = []
    for info in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
        with registry().reporting(info.name):
            found += plugins_in(info.name, role) if info.ispkg else []
            found += [
                member
                for member in vars(importlib.import_module(info.name)).values()
                if isinstance(member, type)
                and member.__module__ == info.name
                and getattr(member, "role", None) == role
                and "key" in vars(member)
            ]
    return found
