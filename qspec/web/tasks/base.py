"""What tasks share. A task's fields are the JSON that the page sends."""

from abc import abstractmethod

from pydantic import BaseModel, ConfigDict

from qspec import api
from qspec.backends.base import Progress
from qspec.diagnostics import SpecError
from qspec.spec.model import Spec
from qspec.web.shelf import Shelf

SIMULATORS = ("auto", "stim", "aer", "exact")


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @abstractmethod
    def perform(self, shelf: Shelf, progress: Progress) -> object:
        """The result, as JSON's types."""


class SpecTask(Task):
    name: str
    text: str | None = None  # the editor's, in place of the file's

    def load(self, shelf: Shelf) -> Spec:
        spec = shelf.load(self.name, self.text)
        if spec.problems:
            raise SpecError.of(api.check(spec))
        return spec


def on_this_machine(backend: str) -> str:
    """Names are let in, not kept out, so that no later kind of hardware gets through."""
    if backend not in SIMULATORS and not backend.startswith("fake_"):
        raise SpecError(
            f"the studio runs only on simulators and fake devices, not on `{backend}`",
            help="for hardware, use `qspec run` in a terminal",
        )
    return backend
