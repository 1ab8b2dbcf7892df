"""The content-addressed store: immutable artifacts, and the manifests of finished tasks."""

import hashlib
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Protocol

from genderlens.errors import CorruptArtifactError, GenderlensError, InputError
from genderlens.runtime.tasks import FORMAT, Result


class Backend(Protocol):
    """Bytes under keys. A write is whole or absent; an outage raises, and is never "missing"."""

    def write(self, key: str, content: BinaryIO, size: int) -> None: ...

    def open(self, key: str) -> BinaryIO | None:
        """A seekable file, or None if there is no such key."""

    def exists(self, key: str) -> bool: ...

    def keys(self, prefix: str) -> Iterator[str]:
        """The keys below `prefix`, which ends in a slash."""

    def delete(self, key: str) -> None: ...


class Directory:
    """A backend in a local folder that only its owner can read."""

    def __init__(self, root: Path) -> None:
        self.root = root
        root.mkdir(mode=0o700, parents=True, exist_ok=True)

    def write(self, key: str, content: BinaryIO, size: int) -> None:
        path = self.root / key
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(dir=self.root, suffix=".partial")
        try:
            with os.fdopen(handle, "wb") as file:
                shutil.copyfileobj(content, file, 1 << 20)
            Path(partial).replace(path)
        finally:
            Path(partial).unlink(missing_ok=True)

    def open(self, key: str) -> BinaryIO | None:
        try:
            return (self.root / key).open("rb")
        except FileNotFoundError:
            return None

    def exists(self, key: str) -> bool:
        return (self.root / key).is_file()

    def keys(self, prefix: str) -> Iterator[str]:
        for path in sorted((self.root / prefix).rglob("*")):
            if path.is_file():
                yield path.relative_to(self.root).as_posix()

    def delete(self, key: str) -> None:
        (self.root / key).unlink(missing_ok=True)


class Store:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    def put(self, content: bytes | BinaryIO) -> str:
        """Store bytes or a seekable file, and return the digest that names them."""
        file = io.BytesIO(content) if isinstance(content, bytes) else content
        digest = _digest(file)
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        self.backend.write(blob_key(digest), file, size)
        return digest

    def open(self, digest: str) -> BinaryIO:
        """The artifact as a seekable file, checked against its digest."""
        file = self.backend.open(blob_key(digest))
        if file is not None and _digest(file) == digest:
            return file
        if file is not None:
            file.close()
            self.backend.delete(blob_key(digest))
        raise CorruptArtifactError(
            f"The stored artifact {digest[:12]} is damaged or missing. "
            "Run the study again to rebuild it."
        )

    def get(self, digest: str) -> bytes:
        with self.open(digest) as file:
            return file.read()

    def has(self, digest: str) -> bool:
        return self.backend.exists(blob_key(digest))

    def result(self, key: str) -> Result | None:
        """The task's result, or None if it has not finished or an artifact of it is gone."""
        file = self.backend.open(result_key(key))
        if file is None:
            return None
        with file:
            try:
                result = Result.model_validate_json(file.read())
            except ValueError:
                return None
        if result.format > FORMAT:
            raise GenderlensError("This store was written by a newer genderlens. Upgrade.")
        return result if all(map(self.has, result.outputs.values())) else None

    def record(self, key: str, result: Result) -> None:
        content = result.model_dump_json().encode()
        self.backend.write(result_key(key), io.BytesIO(content), len(content))


def blob_key(digest: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{64}", digest):
        raise InputError(f"{digest!r:.80} is not an artifact's digest (64 hexadecimal digits).")
    return f"blobs/{digest}"


def result_key(key: str) -> str:
    return f"results/{key}.json"


def _digest(file: BinaryIO) -> str:
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
    file.seek(0)
    return digest
