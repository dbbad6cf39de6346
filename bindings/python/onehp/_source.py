"""What a scenario was read from. It is kept, so that a pickle needs no file and its errors still name their lines."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from onehp import _native
from onehp._errors import InvalidError
from onehp._frames import Frame, as_cell
from onehp._output import StrPath
from onehp._values import as_json, as_text

# What errors call a scenario that came from no file.
NO_FILE = "<scenario>"


@dataclass(frozen=True)
class TableOptions:
    hero: str | None = None
    columns: tuple[tuple[str, str], ...] = ()
    filters: tuple[tuple[str, str], ...] = ()
    sheets: tuple[str, ...] = ()
    encoding: str | None = None
    hidden_rows: str | None = None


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

    @classmethod
    def of_text(cls, text: str | bytes, folder: StrPath | None = None) -> "Source":
        return cls(NO_FILE, files={NO_FILE: text.encode() if isinstance(text, str) else text}, folder=folder)

    @classmethod
    def of_keys(cls, keys: Mapping[str, Any], folder: StrPath | None) -> "Source":
        """The frames among the keys of a scenario become its tables."""
        keys = dict(keys)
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
        if "<steps>" in files:
            filters = {header: as_cell(keys["where"][header]) for header in filters}
        if columns and not keys.get("steps_file") and not keys.get("monsters_file"):
            raise InvalidError("`columns` is for a frame or a table, and there is none")
        keys |= {"columns": columns or None, "where": filters or None}
        # With a key on each line, an error shows just the one that it is about.
        files[NO_FILE] = json.dumps(as_json(keys), indent=1, ensure_ascii=False).encode()
        return cls(NO_FILE, files=files, folder=folder)

    def draft(self, settings: Mapping[str, str] | None = None) -> _native.Draft:
        """`settings` are about to be made, so a table may read their keys as vars, and they may read its columns."""
        return _native.Draft(self.path, self.read, self.options, list((settings or {}).items()))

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
        return [os.path.basename(path) for path in self.inputs] or ["Python"]
