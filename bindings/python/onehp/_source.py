"""What a scenario was read from. It is kept, so that a pickle needs no file and its errors still name their lines."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from onehp import _native
from onehp._frames import Frame
from onehp._values import as_json

# What errors call a scenario that came from no file. Its tables are then sought in the current folder.
NO_FILE = "<scenario>"


@dataclass(frozen=True)
class TableOptions:
    hero: str | None = None
    columns: tuple[tuple[str, str], ...] = ()
    filters: tuple[tuple[str, str], ...] = ()
    sheets: tuple[str, ...] = ()
    encoding: str | None = None


@dataclass
class Source:
    path: str
    options: TableOptions = TableOptions()
    # The content of each file, by the path under which the engine asks for it.
    files: dict[str, bytes] = field(default_factory=dict)
    # The absolute paths of those that were read from disk.
    inputs: list[str] = field(default_factory=list)

    @classmethod
    def of_text(cls, text: str | bytes) -> "Source":
        return cls(NO_FILE, files={NO_FILE: text.encode() if isinstance(text, str) else text})

    @classmethod
    def of_keys(cls, keys: Mapping[str, Any]) -> "Source":
        """The frames among the keys of a scenario become its tables."""
        keys = dict(keys)
        files = {}
        for key, role in [("step", "steps"), ("monsters", "monsters")]:
            frame = Frame.of(keys.get(key))
            if frame and frame.fits_a_sheet():
                if keys.get(f"{role}_file"):
                    raise TypeError(f"the {role} come from a frame or from `{role}_file`, not from both")
                del keys[key]
                keys[f"{role}_file"] = f"<{role}>"
                keys["columns"] = {**frame.chosen_columns(), **(keys.get("columns") or {})}
                files[f"<{role}>"] = frame.to_csv()
            elif frame:
                keys[key] = frame.to_dicts() if key == "step" else {row.get("name"): row for row in frame.to_dicts()}
        # With a key on each line, an error shows just the one that it is about.
        files[NO_FILE] = json.dumps(as_json(keys), indent=1, ensure_ascii=False).encode()
        return cls(NO_FILE, files=files)

    def draft(self) -> _native.Draft:
        return _native.Draft(self.path, self.read, self.options)

    def read(self, path: str) -> bytes:
        if path not in self.files:
            with open(path, "rb") as file:
                # The engine refuses a file that has one byte more than its limit.
                self.files[path] = file.read(_native.Draft.MAX_FILE_BYTES + 1)
            self.inputs.append(os.path.abspath(path))
        return self.files[path]

    def names(self) -> list[str]:
        """Those of its files. A report is passed around, so it does not give away their folders."""
        return [os.path.basename(path) for path in self.inputs] or ["Python"]
