"""Puts a finished study's files into the output folder."""

import tempfile
from pathlib import Path

from genderlens.errors import GenderlensError, InputError

LEDGER = ".published"  # the files that the last study wrote, and the next one may replace


def publish(contents: dict[str, bytes], out: Path) -> None:
    """Replace the last study's files. Nothing changes until all the new ones are on disk."""
    out.mkdir(parents=True, exist_ok=True)
    ledger = out / LEDGER
    earlier = set(ledger.read_text().splitlines()) if ledger.exists() else set()
    for name in contents.keys() | earlier:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise GenderlensError(f"Refusing to touch {name!r}, which is outside {out}.")
        if name not in earlier and (out / name).exists():
            raise InputError(
                f"{out / name} was not written by genderlens and would be overwritten. "
                "Move it, or choose another output folder."
            )
    with tempfile.TemporaryDirectory(dir=out, prefix=".staging") as staging:
        staged = {name: Path(staging, str(i)) for i, name in enumerate(contents)}
        for name, path in staged.items():
            path.write_bytes(contents[name])
            (out / name).parent.mkdir(parents=True, exist_ok=True)
        # Both sets are ours until the swap is over, in case it is cut short.
        ledger.write_text("\n".join(sorted(earlier | contents.keys())))
        for name, path in staged.items():
            path.replace(out / name)
    for name in earlier - contents.keys():
        (out / name).unlink(missing_ok=True)
    ledger.write_text("\n".join(sorted(contents)))
