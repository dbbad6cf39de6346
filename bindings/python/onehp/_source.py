"""What a scenario was read from. It is kept, so that a pickle needs no file and its errors still name their lines."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from onehp import _native
from onehp._errors import InvalidError
from onehp._frames import Frame, as_cell, pickled
from onehp._options import as_chance
from onehp._output import StrPath
from onehp._values import as_json, as_text

# What errors call a scenario that came from no file.
NO_FILE = "<scenario>"
# The same for a frame of steps.
_STEPS_FRAME = "<steps>"

# The path of a scenario file, its keys, or just those of its hero.
Hero = StrPath | Mapping[str, Any]


@dataclass(frozen=True)
class TableOptions:
    heroes: tuple[str, ...] = ()
    by: str | None = None
    # The name of each hero that is a dict, by its path.
    labels: tuple[tuple[str, str], ...] = ()
    columns: tuple[tuple[str, str], ...] = ()
    filters: tuple[tuple[str, str], ...] = ()
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    hidden_rows: str | None = None


@dataclass(frozen=True)
class Purpose:
    """What a question is going to read, which decides what in a table counts as used."""

    varied_key: str | None = None
    chance: str | None = None
    # In place of `[expect]`.
    expected_survival: str | None = None

    @classmethod
    def expecting(cls, chance: float | str | None) -> "Purpose":
        return cls(expected_survival=None if chance is None else as_chance(chance))


def pairs_of_columns(columns: Mapping[str, str | None] | None) -> tuple[tuple[str, str], ...]:
    """None, like an empty header, says that no column holds the key."""
    return tuple((key, "" if header is None else str(header)) for key, header in (columns or {}).items())


def pairs_of_filters(where: Mapping[str, object] | None) -> tuple[tuple[str, str], ...]:
    return tuple((header, as_text(value, f"where.{header}")) for header, value in (where or {}).items())


@dataclass
class Source:
    path: str
    options: TableOptions = TableOptions()
    # The content of each file, by the path under which the engine asks for it.
    files: dict[str, bytes] = field(default_factory=dict)
    # The absolute paths of those that were read from disk.
    inputs: list[str] = field(default_factory=list)
    # Where a text or a dict may have its tables. They may come from a stranger, so without it they have none.
    folder: StrPath | None = None
    # The pickle of the frame of steps, for `tune` to give it back.
    frame: bytes | None = None

    @classmethod
    def of_text(cls, text: str | bytes, folder: StrPath | None = None) -> "Source":
        return cls(NO_FILE, files={NO_FILE: text.encode() if isinstance(text, str) else text}, folder=folder)

    @classmethod
    def of_file_or_frame(cls, steps: Any, options: TableOptions, where: Mapping[str, object] | None) -> "Source":
        frame = Frame.of(steps)
        if frame is None:
            if not isinstance(steps, str | os.PathLike):
                raise TypeError(f"expected a path, or a DataFrame of pandas or polars, not {type(steps).__name__}")
            source = cls(os.fspath(steps), replace(options, filters=pairs_of_filters(where)))
            source.read(source.path)
            return source
        filters = tuple((header, as_cell(value)) for header, value in (where or {}).items())
        files = {_STEPS_FRAME: frame.to_csv()}
        return cls(_STEPS_FRAME, replace(options, filters=filters), files, frame=pickled(steps))

    @classmethod
    def of_keys(cls, keys: Mapping[str, Any], folder: StrPath | None, is_a_hero: bool = False) -> "Source":
        """The frames among the keys of a scenario become its tables. A hero's `columns` are for another's table."""
        keys = dict(keys)
        steps = keys.get("step")
        files = {}
        columns = dict(pairs_of_columns(keys.get("columns")))
        filters = dict(pairs_of_filters(keys.get("where")))
        for key, role in [("step", "steps"), ("monsters", "monsters")]:
            frame = Frame.of(keys.get(key))
            if frame is None:
                continue
            del keys[key]
            if frame.is_empty():
                continue
            if keys.get(f"{role}_file"):
                raise TypeError(f"the {role} come from a frame or from `{role}_file`, not from both")
            keys[f"{role}_file"] = f"<{role}>"
            files[f"<{role}>"] = frame.to_csv()
        if _STEPS_FRAME in files:
            filters = {header: as_cell(keys["where"][header]) for header in filters}
        if columns and not (is_a_hero or keys.get("steps_file") or keys.get("monsters_file")):
            raise InvalidError("`columns` is for a frame or a table, and there is none")
        keys |= {"columns": columns or None, "where": filters or None}
        # With a key on each line, an error shows just the one that it is about.
        files[NO_FILE] = json.dumps(as_json(keys), indent=1, ensure_ascii=False).encode()
        return cls(NO_FILE, files=files, folder=folder, frame=pickled(steps) if _STEPS_FRAME in files else None)

    def add_heroes(self, heroes: Sequence[Hero]) -> None:
        paths = []
        labels: dict[str, str] = {}
        for hero in heroes:
            if not isinstance(hero, str | os.PathLike | Mapping):
                hint = 'a party is {"hero": [...]}, and a scenario has to_dict()'
                raise TypeError(f"a hero is a path or a dict, not a {type(hero).__name__}; {hint}")
        names = [Path(hero).stem for hero in heroes if not isinstance(hero, Mapping)]
        for number, hero in enumerate(heroes, 1):
            if not isinstance(hero, Mapping):
                paths.append(os.fspath(hero))
                continue
            keys = hero if "hero" in hero else {"hero": hero}
            name = _name_of_hero(keys) or f"hero {number}"
            if name in names:
                raise InvalidError(f"two heroes are called {name!r}; give each a `name` of its own")
            names.append(name)
            stem = f"<hero {number}>"
            paths.append(self._add_hero(keys, stem))
            # Messages name a hero by its path, and answers by the stem of that.
            labels |= {paths[-1]: name, stem: name}
        self.options = replace(self.options, heroes=tuple(paths), labels=tuple(labels.items()))

    def _add_hero(self, keys: Mapping[str, Any], stem: str) -> str:
        """Gives its path, which is in a folder of its own for the sake of its frames."""
        if keys.get("monsters_file"):
            raise InvalidError("a dict reads no file; give `monsters` as a frame, or the hero as a file")
        for name, content in Source.of_keys(keys, None, is_a_hero=True).files.items():
            self.files[os.path.join(stem, stem if name == NO_FILE else name)] = content
        return os.path.join(stem, stem)

    def draft(self, settings: Mapping[str, str] | None = None) -> _native.Draft:
        """`settings` are about to be made, so a table may read their keys as vars, and they may read its columns."""
        return _native.Draft(self.path, self.read, self.options, list((settings or {}).items()))

    def has_a_frame(self) -> bool:
        return _STEPS_FRAME in self.files

    def campaign(self, settings: Mapping[str, str], purpose: Purpose) -> _native.Campaign:
        return _native.Campaign(self.path, self.read, self.options, list(settings.items()), purpose)

    def read(self, path: str) -> bytes:
        if path not in self.files:
            on_disk = self._in_folder(path) if self.path == NO_FILE else path
            with open(on_disk, "rb") as file:
                # The engine refuses a file that has one byte more than its limit.
                self.files[path] = file.read(_native.Draft.MAX_FILE_BYTES + 1)
            self.inputs.append(os.path.abspath(on_disk))
        return self.files[path]

    def _in_folder(self, path: str) -> str:
        """The refusals are the same whether or not there is such a file, so they give nothing away."""
        if self.folder is None:
            raise PermissionError("a text or a dict reads no file, unless `folder` says where its tables are")
        folder = os.path.realpath(self.folder)
        found = os.path.realpath(os.path.join(folder, path))
        if not Path(found).is_relative_to(folder):
            raise PermissionError("it is outside `folder`")
        return found

    def names(self) -> list[str]:
        """Those of its files. A report is passed around, so it does not give away their folders."""
        names = [os.path.basename(path) for path in self.inputs]
        return ["Python", *names] if self.path == _STEPS_FRAME or not names else names


def _name_of_hero(keys: Mapping[str, Any]) -> str | None:
    """That of its scenario, or else of a lone hero."""
    hero = keys["hero"]
    name = keys.get("name") or (hero.get("name") if isinstance(hero, Mapping) else None)
    return None if name is None else str(name)
