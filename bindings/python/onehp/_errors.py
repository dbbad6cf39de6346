"""Errors as exceptions and notices as warnings, each with its place."""

import json
import os
import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any

_PACKAGE_FOLDER = os.path.dirname(__file__) + os.sep


class _Diagnostic(Exception):
    message: str
    help: str | None
    step: int | None
    key: str | None
    file: str | None
    sheet: str | None
    line: int | None
    column: int | None

    def __init__(self, text: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(text)
        details = details or {}
        location = details.get("location") or {}
        self.message = details.get("message", text)
        self.help = details.get("help")
        self.step = details.get("step")
        self.key = details.get("key")
        self.file = location.get("file")
        self.sheet = location.get("sheet")
        self.line = location.get("line")
        self.column = location.get("column")


class Error(_Diagnostic):
    """Why there is no answer. Its text is what the command prints.

    Attributes:
        message: What is wrong.
        help: What to do about it.
        step: The number of the step, from 1.
        key: The key, such as `damage` for a step's, or `hero.max_hp`.
        file: The name of the file.
        sheet: That of the sheet, in a workbook.
        line: The line of a text or the row of a table, from 1.
        column: The character in that line or the column of that table, from 1.

    Each but `message` is None where it does not apply.
    """


class InvalidError(Error, ValueError):
    """The input is malformed, or breaks a rule of the scenario format."""


class UnsupportedError(Error):
    """The scenario is valid, but this question cannot be asked of it."""


class LimitError(Error):
    """A number, the input or the calculation is past one of the limits."""


class StoppedError(Error):
    """The time limit passed before there was any answer."""


class Notice(_Diagnostic, UserWarning):
    """Something that was accepted but may be a slip. It has the attributes of an `Error`."""


_ERRORS_BY_KIND: dict[str, type[Error]] = {
    "invalid": InvalidError,
    "unsupported": UnsupportedError,
    "limit": LimitError,
    "stopped": StoppedError,
}


def error_of(text: str, details_json: str) -> Error:
    """The engine calls this for the exception that it raises."""
    details = json.loads(details_json)
    return _ERRORS_BY_KIND.get(details["kind"], Error)(text, details)


def warn(notices: Iterable[tuple[str, str]]) -> None:
    """Gives each as a warning about the caller's own line."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        level += 1
        frame = frame.f_back
    for text, details_json in notices:
        warnings.warn(Notice(text, json.loads(details_json)), stacklevel=level)
