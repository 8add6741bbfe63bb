"""Runs a user's module, and the user's own files that it imports, from their text as it is now.

Python would reuse a module that is in memory, or its bytecode if the file has kept its size and its second.
"""

import importlib
import linecache
import sys
import traceback
import types
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path

from simlab.engine.rules import Place, RuleError
from simlab.errors import InputError, Problem

_NO_SUCH_MODULE = Problem("there is no such module", "give the path of a .py file, or an installed name")
_UPGRADE = "if its rules use masks, as in 0.1.0, rewrite them in plain Python: see Upgrading in docs/adding-a-game.md"


class _FromText(SourceFileLoader):
    def get_code(self, fullname: str) -> types.CodeType:
        linecache.cache.pop(self.path, None)  # where rules read their text
        return compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)


class _OwnFiles:
    """Finds the user's modules: all but Python's, simlab's and those that lie among installed libraries."""

    def __init__(self, package: str, folder: Path | None) -> None:
        self.package, self.run = package, dict[str, str]()
        self._is_own_folder = {folder: True}

    def holds(self, name: str, spec: ModuleSpec | None) -> bool:
        package = name.partition(".")[0]
        if package in ("simlab", "__main__") or package in sys.stdlib_module_names:
            return False
        if spec is None or not (spec.origin or "").endswith(".py"):
            return False
        depth = name.count(".") + (spec.submodule_search_locations is not None)
        folder = Path(str(spec.origin), *[".."] * (depth + 1)).resolve()
        if folder not in self._is_own_folder:
            self._is_own_folder[folder] = not any(folder.glob("*.*-info"))
        return package == self.package or self._is_own_folder[folder]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec and self.holds(name, spec):
            self.run[name] = str(spec.origin)
            spec.loader = _FromText(name, self.run[name])
        return spec


def _explained(error: Exception, files: Sequence[str]) -> InputError:
    """At the last line that ran in one of those files."""
    if isinstance(error, SyntaxError) and error.filename in files:
        return RuleError(Problem(error.msg, "", (Place(str(error.filename), error.lineno or 1, error.text or ""),)))
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    place = [Place(frame.filename, frame.lineno or 1, frame.line or "") for frame in frames[-1:]]
    if isinstance(error, InputError):
        return RuleError(*(problem if problem.place else problem.at(*place) for problem in error.problems))
    if isinstance(error, ImportError) and str(error.name).startswith("simlab.engine"):
        return RuleError(Problem(f"simlab has no {error.name_from or error.name} here", _UPGRADE, tuple(place)))
    cause = "".join(traceback.TracebackException.from_exception(error).format_exception_only()).strip()
    return RuleError(Problem(" ".join(cause.split()), "", tuple(place)))


def _put_back(modules: dict[str, types.ModuleType]) -> None:
    """Except any whose package was run again."""
    for name in sorted(modules):
        parent = name.rpartition(".")[0]
        if parent not in modules or sys.modules.get(parent) is modules[parent]:
            sys.modules.setdefault(name, modules[name])


def _folder_of(file: Path) -> Path:
    if not file.is_file():
        raise InputError(_NO_SUCH_MODULE.at(file))
    folder, loaded = file.resolve().parent, sys.modules.get(file.stem)
    other = getattr(loaded, "__spec__", None) or PathFinder.find_spec(file.stem)
    if "." in file.stem:
        raise InputError("Python can't import a file with a dot in its name", fix="rename the file", place=file)
    if file.stem in sys.stdlib_module_names or (other and not _OwnFiles("", folder).holds(file.stem, other)):
        raise InputError(f"another Python module is called {file.stem} already", fix="rename the file", place=file)
    return folder


def run_afresh(source: str) -> types.ModuleType:
    """`source` is a .py file's path, or a module's name. A mistake in it is raised with its file and line."""
    folder = _folder_of(Path(source)) if source.endswith(".py") else None
    name = Path(source).stem if folder else source
    own, first = _OwnFiles(name.partition(".")[0], folder), [str(folder)] if folder else []
    specs = {key: vars(m).get("__spec__") for key, m in sys.modules.copy().items() if type(m) is types.ModuleType}
    set_aside = {key: sys.modules.pop(key) for key, spec in specs.items() if own.holds(key, spec)}
    sys.meta_path.insert(0, own)
    sys.path[:0] = first  # ahead of another game's helpers of the same names
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(name)
        while lazy := [(m, key) for m in own.run for key in _lazy_names(m)]:
            for holder, key in lazy:
                vars(sys.modules[holder])[key] = vars(sys.modules[holder])[key].resolve()
        return module
    except Exception as error:
        if not own.run:
            raise InputError(_NO_SUCH_MODULE.at(source)) from error
        for key in own.run:
            sys.modules.pop(key, None)
        raise _explained(error, list(own.run.values())) from None
    finally:
        sys.meta_path.remove(own)
        for entry in first:
            sys.path.remove(entry)
            sys.path += [entry] if entry not in sys.path else []
        _put_back(set_aside)


def _lazy_names(module: str) -> list[str]:
    """What it has yet to import, and would later find stale."""
    names = vars(sys.modules[module]) if module in sys.modules else {}
    return [name for name, value in names.items() if isinstance(value, types.LazyImportType)]
