"""Runs a study, here or on a server, and publishes its files."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import polars as pl

from genderlens import app, files
from genderlens.api.publishing import publish
from genderlens.coordinator.plans import plan
from genderlens.errors import InputError
from genderlens.runtime import embedded
from genderlens.runtime.embedded import Watcher
from genderlens.runtime.store import Directory, Store
from genderlens.spec.base import Params, Source

PathArg = str | PathLike[str]


class DataFrame(Protocol):
    """A polars or pandas data frame."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, column: Any, /) -> Any: ...


Input = PathArg | DataFrame
Selection = tuple[Path, Sequence[Path]]  # a folder, and which of its files to take
Upload = Callable[[Input | Selection], Source]


class Runner(Protocol):
    def upload(self, file: BinaryIO) -> str: ...

    def run(self, spec: Any, watch: Watcher | None) -> dict[str, str]: ...

    def download(self, digest: str) -> bytes: ...


class Embedded:
    """The runner that needs no servers. Its store is a folder inside the output folder."""

    def __init__(self, out: Path, workers: int | None) -> None:
        self._store = Store(Directory(out / ".store"))
        self._workers = workers

    def upload(self, file: BinaryIO) -> str:
        return self._store.put(file)

    def run(self, spec: Params, watch: Watcher | None) -> dict[str, str]:
        return embedded.run(
            partial(plan, spec), app.stage_function, self._store, workers=self._workers, watch=watch
        )

    def download(self, digest: str) -> bytes:
        return self._store.get(digest)


def run_study(
    build_spec: Callable[[Upload], Params],
    out: PathArg,
    *,
    server: str | None = None,
    watch: Watcher | None = None,
    workers: int | None = None,
) -> Path:
    """Run the study that `build_spec` describes, given a function that stores one input."""
    folder = Path(out)
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the output.")
    if workers is not None and workers < 1:
        raise InputError(f"Bad value for workers: it must be at least 1 (got {workers}).")
    with _runner(folder, server, workers) as runner:
        spec = build_spec(partial(_upload, runner, folder))
        outputs = runner.run(spec, watch)
        publish({name: runner.download(digest) for name, digest in outputs.items()}, folder)
    return folder


@contextmanager
def _runner(out: Path, server: str | None, workers: int | None) -> Iterator[Runner]:
    if server is None:
        yield Embedded(out, workers)
    else:
        from genderlens.client import Client

        with Client(server) as client:
            yield client


def _upload(runner: Runner, out: Path, item: Input | Selection) -> Source:
    name, file = _open(item, out)
    with file:
        return Source(name=name, digest=runner.upload(file))


def _open(item: Input | Selection, out: Path) -> tuple[str, BinaryIO]:
    if isinstance(item, str | PathLike):
        path = Path(item).expanduser()
        if not path.exists():
            raise InputError(f"There is no file or folder {str(path)!r:.200}. Check the path.")
        if not path.is_dir():
            return path.name, path.open("rb") if path.is_file() else io.BytesIO(path.read_bytes())
        if out.resolve().is_relative_to(path.resolve()):
            raise InputError(
                f"The output folder {out} is inside the input folder {path}, "
                "so it would be read as input. Choose one outside it."
            )
        return f"{path.resolve().name}.tar", files.pack(path)
    if isinstance(item, tuple):
        return f"{item[0].resolve().name}.tar", files.pack(*item)
    buffer = io.BytesIO()
    _to_polars(item).write_parquet(buffer, compression="lz4")
    buffer.seek(0)
    return "data.parquet", buffer


def _to_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame):
        return frame
    # Column by column, since polars' own conversion from pandas needs pyarrow.
    cells = frame.astype(object).where(frame.notna(), None)
    return pl.DataFrame({str(name): cells[name].tolist() for name in cells}, strict=False)
