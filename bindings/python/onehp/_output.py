"""Writes a file whole or not at all, and never over an input."""

import os
import shutil
import tempfile
from pathlib import Path

from onehp._errors import InvalidError

StrPath = str | os.PathLike[str]

# The bits of a mode that let anyone write. A file that is replaced is not opened, so the system would not refuse.
_MAY_WRITE = 0o222


class Destination:
    """It is checked when it is made, so that a long search is not made for nothing."""

    def __init__(self, path: StrPath, inputs: list[str]) -> None:
        self.path = Path(path).resolve()
        if self.path.exists() and any(os.path.exists(read) and self.path.samefile(read) for read in inputs):
            raise InvalidError(f"{path} is an input of this scenario, and is not written over")
        if self.path.is_dir():
            raise IsADirectoryError(f"{path} is a folder")
        if self.path.exists() and not self.path.stat().st_mode & _MAY_WRITE:
            raise PermissionError(f"{path} is read-only")
        if not self.path.parent.is_dir():
            raise FileNotFoundError(f"there is no folder {self.path.parent}")

    def write(self, content: bytes) -> None:
        with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:
            whole = Path(folder, self.path.name)
            whole.write_bytes(content)
            if self.path.exists():
                shutil.copymode(self.path, whole)
            whole.replace(self.path)
