"""The record of batches, by input file: from before one is created until its replies are stored."""

from pathlib import Path

from mtrank.files.cache import Store, digest
from mtrank.llm.endpoint import Endpoint
from mtrank.llm.replies import model_folder
from mtrank.problems import MtrankError, Problem


class Journal:
    def __init__(self, folder: Path) -> None:
        self.folder, self.store = folder, Store(folder)

    @classmethod
    def of(cls, cache: Path, endpoint: Endpoint) -> "Journal":
        return cls(model_folder(cache, endpoint) / f"batches-{digest(endpoint.address)[:8]}")

    def write(self, file_id: str, event: str, value: object = True) -> None:
        self.store.put(f"{file_id} {event}", value)
        self.store.sync()

    def batch_id(self, file_id: str) -> str | None:
        created: str | None = self.store.get(f"{file_id} created")
        return created

    def pending(self) -> dict[str, tuple[int, float]]:
        """Map each file whose replies are still to come to its requests, and when it was sent."""
        files = dict.fromkeys(key.rpartition(" ")[0] for key in self.store)
        return {
            # Either of its lines is enough, should the other be damaged.
            file_id: self.store.get(f"{file_id} uploaded", (1, 0.0))
            for file_id in files
            if f"{file_id} collected" not in self.store
        }

    def refuse_open_batches_elsewhere(self) -> None:
        for folder in sorted(self.folder.parent.glob("batches-*")):
            if folder != self.folder and Journal(folder).pending():
                cause = "An earlier run left a batch for this model open, at another 'base_url'."
                cure = "Run with that one to collect it or, to buy it again, delete this folder."
                raise MtrankError(Problem("lost-batch", cause, cure, folder))
