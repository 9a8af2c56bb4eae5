"""The batch map on a Dask cluster. Its machines need Aftertaste installed, but no disk in common with this one."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Self

from engine.analysis.batches import Filler, Job
from engine.analysis.storage import appearing
from engine.errors import UserError

_JOBS_PER_THREAD = 2  # sent ahead; more would only hold batches in memory


@dataclass(frozen=True)
class _Parcel:
    """A folder's files, on their way to or from a worker."""

    name: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, folder: Path) -> Self:
        paths = (path for path in folder.rglob("*") if path.is_file())
        return cls(folder.name, {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})

    def unpack(self, folder: Path) -> Path:
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder


@contextmanager
def cluster_filler(address: str) -> Iterator[Filler]:
    try:
        from distributed import Client
    except ImportError:
        raise UserError("Running on a cluster needs the extra “cluster”: pip install '.[cluster]'") from None
    try:
        client = Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}.") from error
    with client:
        yield partial(_fill, client)


def _fill(client: Any, jobs: list[Job]) -> Iterator[None]:
    """Dask runs a job again elsewhere if its worker dies."""
    from distributed import as_completed

    waiting, folders, running = iter(jobs), {}, as_completed(loop=client.loop)

    def send(count: int) -> None:
        for job in islice(waiting, count):
            future = client.submit(partial(_work, job.fill, _swapped(job.arguments, Path, _Parcel.of)), pure=False)
            folders[future.key] = job.folder
            running.add(future)

    if not (threads := sum(client.nthreads().values())):
        raise UserError("The Dask cluster has no workers.")
    send(_JOBS_PER_THREAD * threads)
    for future in running:
        with appearing(folders[future.key]) as draft:
            future.result().unpack(draft)
        send(1)
        yield None


def _work(fill: Callable[..., None], arguments: tuple[Any, ...]) -> _Parcel:
    with tempfile.TemporaryDirectory() as scratch:
        unpacked = _swapped(arguments, _Parcel, lambda parcel: parcel.unpack(Path(scratch, parcel.name)))
        Job(fill, Path(scratch, "result"), unpacked).run()
        return _Parcel.of(Path(scratch, "result"))


def _swapped(value: Any, kind: type, swap: Callable[[Any], object]) -> Any:
    """`value` with `swap` applied to each `kind` in it, through nested tuples."""
    if type(value) is tuple:
        return tuple(_swapped(item, kind, swap) for item in value)
    return swap(value) if isinstance(value, kind) else value
