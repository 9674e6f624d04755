"""A student's verdicts, kept in a file beside the notebooks so that they outlive the kernel.

The file has one line of JSON for each change of a verdict. It is only ever added to, so two
kernels can share it, and a line that is damaged costs only itself.
"""

import contextlib
import json
from pathlib import Path

from .feedback import MARKS, Status

FILE = "nnlib-progress.jsonl"
_VERSION = 1


class Progress:
    """Without a path, verdicts last as long as this object. `trouble` says why saving failed."""

    def __init__(self, path: Path | None) -> None:
        self.path, self.trouble = path, ""
        self._unsaved: dict[str, Status] = {}

    def verdicts(self) -> dict[str, Status]:
        """The latest for each exercise that was attempted, in the order in which they came."""
        found: dict[str, Status] = {}
        for line in self._lines():
            with contextlib.suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                if entry["version"] == _VERSION and entry["status"] in MARKS:
                    found.pop(entry["exercise"], None)
                    found[entry["exercise"]] = entry["status"]
        return found | self._unsaved

    def record(self, exercise: str, status: Status) -> None:
        if self.verdicts().get(exercise, "not attempted") == status:
            return
        self._unsaved[exercise] = status
        if self.path is None:
            return
        entry = json.dumps({"version": _VERSION, "exercise": exercise, "status": status})
        try:
            with self.path.open("a", encoding="utf-8") as file:
                file.write(f"\n{entry}")  # the break first, in case the last line was cut short
        except OSError as error:
            self.trouble = f"Your progress could not be saved in {self.path}: {error.strerror}."
        else:
            del self._unsaved[exercise]

    def _lines(self) -> list[bytes]:
        try:
            return self.path.read_bytes().splitlines() if self.path else []
        except FileNotFoundError:
            return []
        except OSError as error:
            self.trouble = f"Your progress could not be read from {self.path}: {error.strerror}."
            return []
