"""What tasks share. A task's fields are the JSON that the page sends."""

from abc import abstractmethod
from typing import Any

from pydantic import BaseModel, ConfigDict

from qspec.backends.devices.snapshots import fake_names
from qspec.diagnostics import SpecError
from qspec.loading import load_sound
from qspec.options import RunOptions
from qspec.progress import Progress
from qspec.spec.model import Spec
from qspec.web.served_specs import ServedSpecs

SIMULATORS = ("auto", "stim", "aer", "exact")


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @abstractmethod
    def perform(self, served: ServedSpecs, progress: Progress) -> object:
        """The result, as JSON's types."""


class SpecTask(Task):
    name: str
    text: str | None = None  # the editor's, in place of the file's

    def load(self, served: ServedSpecs) -> Spec:
        return load_sound(served.load(self.name, self.text))


def local_options(backend: str, **options: Any) -> RunOptions:
    """Only listed backends are allowed, so a new hardware backend is refused by default."""
    if backend not in SIMULATORS and backend not in fake_names():
        raise SpecError(
            f"the studio runs only on simulators and fake devices, not on `{backend}`",
            help="for hardware, use `qspec run` in a terminal",
        )
    return RunOptions(backend=backend, **options)
