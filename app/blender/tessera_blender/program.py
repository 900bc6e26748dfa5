"""Runs the tessera program while Blender goes on drawing."""

import json
import re
import subprocess
import threading
from pathlib import Path
from typing import Any


class Failure(Exception):
    """Its text is for the user."""


class Run:
    """One command. It works in `folder`, where its files are."""

    def __init__(self, program: str, words: list[str], folder: Path) -> None:
        self.phase = "Reading"
        self.percent = 0
        self._last_line = ""
        self._report = folder / "report.json"
        try:
            with self._report.open("wb") as report:
                self._process = subprocess.Popen(
                    [program, *words, "--json", "--progress"],
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    stdout=report,
                    stderr=subprocess.PIPE,
                    encoding="utf-8",
                    errors="replace",
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except OSError as error:
            raise Failure(f"{program} cannot be started: {error.strerror}.") from error
        self._reader = threading.Thread(target=self._read_progress, daemon=True)
        self._reader.start()

    def _read_progress(self) -> None:
        assert self._process.stderr
        with self._process.stderr as lines:
            for line in lines:
                if found := re.fullmatch(r"([A-Z][a-z ]*) (\d+)%\n", line):
                    self.phase, self.percent = found[1], int(found[2])
                else:
                    self._last_line = line.strip()

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def cancel(self) -> None:
        self._process.kill()
        self._process.wait()

    def report(self) -> dict[str, Any]:
        """Waits for the end, and returns what --json has printed."""
        status = self._process.wait()
        self._reader.join()
        try:
            report: dict[str, Any] = json.loads(self._report.read_bytes())
        except ValueError:
            raise Failure(f"Tessera ended with status {status}, and gave no result. {self._last_line}") from None
        if "error" in report:
            raise Failure(report["error"])
        return report
