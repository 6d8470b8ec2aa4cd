"""The tools that have drop-ins, and how a module of either answers under the other's name."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# For each package, the distribution and the version that its drop-in reproduces
RELEASES = {
    "propy": ("propy3", "2.0.1"),
    "protlearn": ("protlearn", "0.0.3"),
    "protpy": ("protpy", "1.5.0"),
    "pssmpro": ("pssmpro", "0.0.2"),
    "iFeatureOmegaCLI": ("iFeatureOmegaCLI", "1.0.2"),
}
PREFIX = f"{__package__}."


def package_of(name: str) -> str:
    return name.partition(".")[0]


def drop_in_name(module: str) -> str:
    return PREFIX + module.replace("iFeatureOmegaCLI", "ifeatureomega")


def tool_name(drop_in: str) -> str:
    return drop_in.removeprefix(PREFIX).replace("ifeatureomega", "iFeatureOmegaCLI")


def has_drop_in(module: str) -> bool:
    path = os.path.join(os.path.dirname(__file__), *drop_in_name(module).split(".")[2:])
    return os.path.isdir(path) or os.path.isfile(f"{path}.py")


def find_installed(name: str, path: Sequence[str] | None = None) -> ModuleSpec | None:
    """What an import would find without protlag. A bare folder of a tool's name is not the tool."""
    others = (f for f in sys.meta_path if not type(f).__module__.startswith(PREFIX))
    spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
    return spec if spec and (spec.loader or path) else None


def is_installed(package: str) -> bool:
    if module := sys.modules.get(package):
        return not module.__name__.startswith(PREFIX)
    return find_installed(package) is not None


def how_to_install(name: str) -> str:
    distribution, version = RELEASES[package_of(name)]
    return f"install {distribution}=={version}, which then answers in protlag's place"


@cache
def other_release(package: str, file: str) -> str:
    """Why the package in this file is not the one that the drop-in reproduces, if it is not."""
    from importlib.metadata import distributions  # slow to import

    name, version = RELEASES[package]
    beside = distributions(name=name, path=[os.path.dirname(os.path.dirname(file))])
    found = next((distribution.version for distribution in beside), "a copy of unknown version")
    return "" if found == version else f"{name} is {found}, not {version}"


class Alias:
    """A loader that gives a module a second name."""

    def __init__(self, target: str) -> None:
        self.target = target

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self.target)


def alias(name: str, target: str) -> ModuleSpec:
    return ModuleSpec(name, Alias(target))  # type: ignore[arg-type]


def missing_module(module: str, name: str) -> ModuleNotFoundError:
    message = f"protlag has no drop-in for {module}: {how_to_install(module)}"
    return ModuleNotFoundError(message, name=name)
