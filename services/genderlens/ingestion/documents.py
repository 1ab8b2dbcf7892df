"""From rows to documents about subjects."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from genderlens.errors import InputError
from genderlens.files import tables, text
from genderlens.files.header import FAULT, ITEMS, OWN, find_column, key
from genderlens.ingestion import cleaning, columns, tally
from genderlens.ingestion.language import LanguageCheck
from genderlens.ingestion.sources import FILE, Files, Sources
from genderlens.ingestion.vocabulary import MISSING
from genderlens.spec import limits
from genderlens.spec.reading import NONE, Corpus, Layout
from genderlens.tables.corpus import DOCUMENTS, METADATA

_TEXT, _WHO = f"{OWN}text", f"{OWN}who"
_SAMPLE = 2_000  # rows by which columns are chosen
_BROKEN_SHARE, _BROKEN_ROWS = 0.1, 5  # past both, it is the file that is broken


def read_documents(
    files: Files, layout: Layout, language: str = Corpus.language
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """Named, seekable files as one DOCUMENTS table with a `text` column, and what was read."""
    reader = DocumentReader(files, layout, language)
    texts = list(reader.texts())
    documents, info = reader.finish()
    return documents.with_columns(text=pl.concat(texts)), info


class DocumentReader:
    """Streams the texts, and keeps only what is known about them. Call `texts`, then `finish`."""

    def __init__(self, files: Files, layout: Layout, language: str) -> None:
        self._sources = Sources(files)
        self._layout, self._language = layout, language
        self._check = LanguageCheck(language)
        self._tally = tally.Tally()
        self._notes: list[str] = []
        self._faults: list[str] = []
        self._short: list[str] = []
        self._seen: set[int] = set()
        self._used: list[pl.DataFrame] = []
        self._recorded: list[pl.DataFrame] = []  # each subject's genders, in skipped rows too
        self._text = ""
        self._subject: str | None = None
        self._gender: str | None = None
        self._tags: str | None = None

    def texts(self) -> Iterator[pl.Series]:
        known = columns.expected_names(self._layout)
        rows = self._sources.rows(known, split=self._layout.split is not None)
        for batch in tables.batches(rows, "The input"):
            batch = self._whole_rows(batch)
            if len(batch):
                used = self._documents(batch)
                self._used.append(used.drop(_TEXT, FAULT))
                yield used[_TEXT]

    def finish(self) -> tuple[pl.DataFrame, dict[str, Any]]:
        """The DOCUMENTS table with its metadata, and the account of the reading."""
        self._account()
        rows = pl.concat(self._used, how="diagonal")
        if "file" not in rows.columns and rows[FILE].n_unique() > 1:
            rows = rows.with_columns(file=pl.col(FILE))
        metadata = rows.select(name for name in _names(rows) if rows[name].count())
        subject, gender, tags = pl.lit(None), pl.lit(None), pl.lit(None)
        if self._subject:
            subject = pl.lit(_usual_spellings(rows[self._subject], rows[_WHO]))
        elif not self._layout.subject and not self._tags:
            columns.refuse_unnamed_subjects(metadata.drop(self._gender or [], strict=False))
        if self._gender:
            gender = pl.lit(self._genders(rows))
        if self._tags:
            tags = pl.lit(cleaning.tag_lists(rows[f"{OWN}tags"]))
        documents = rows.with_row_index(OWN).select(
            document=OWN, subject=subject, gender=gender, tags=tags
        )
        chosen = (self._text, self._subject, self._gender, self._tags)
        info = {
            "documents": self._tally.info(),
            "columns": dict(zip(("text", "subject", "gender", "tags"), chosen, strict=True)),
            "notes": self._sources.notes() + self._notes,
        }
        named = [column.alias(METADATA + column.name) for column in metadata]
        return documents.cast(DOCUMENTS).with_columns(named), info

    def _whole_rows(self, batch: pl.DataFrame) -> pl.DataFrame:
        """The rows that hold something. The first of them settle the columns."""
        batch = _with(batch, FAULT)
        self._tally.read += len(batch)
        cells = [pl.col(name) for name in _names(batch)] or [pl.lit("")]
        long = batch.filter(
            pl.any_horizontal(c.str.len_bytes() > limits.DOCUMENT_CHARACTERS for c in cells)
        )
        if any(len(cell or "") > limits.DOCUMENT_CHARACTERS for row in long.rows() for cell in row):
            raise text.too_long(long[FILE][0])
        blank = pl.all_horizontal(~cell.str.contains(r"\S").fill_null(False) for cell in cells)
        batch = self._skip_broken(batch, blank)
        batch = self._tally.skip(batch, tally.EMPTY_ROW, blank)
        if len(batch) and not self._text:
            self._choose(batch.gather_every(len(batch) // _SAMPLE + 1))
        return batch

    def _choose(self, sample: pl.DataFrame) -> None:
        layout, names = self._layout, _names(sample)
        if names[0] == "1" and all(map(str.isdecimal, names)):
            self._notes.append("The table has no header, so its columns go by number.")

        def given(name: str | None, option: str) -> str | None:
            if name is None or (name.lower() == NONE and option != "--text"):
                return None
            if key(name) == "file" and "file" not in map(key, names):
                return FILE
            return find_column(names, name, option)

        def others(*taken: str | None) -> pl.DataFrame:
            return pl.DataFrame([sample[name] for name in names if name not in taken])

        self._subject = given(layout.subject, "--subject")
        self._gender = given(layout.gender, "--gender")
        self._tags = given(layout.tags, "--tags")
        roles = (self._subject, self._gender, self._tags)
        self._text = given(layout.text, "--text") or columns.choose_text(others(*roles))
        if self._text in roles:
            raise InputError(
                f"The column {self._text!r} cannot hold both the text and something else. "
                "Name another."
            )
        if not layout.subject and not self._tags:
            self._subject = columns.choose_subject(others(self._text, *roles))
        if not layout.gender:
            self._gender = columns.choose_gender(others(self._text, *roles).columns)
        for role, option, column in (
            ("text", layout.text, self._text if len(names) > 2 or "folder" not in names else None),
            ("subject", layout.subject, self._subject),
            ("gender", layout.gender, self._gender),
        ):
            if column and not option:
                self._notes.append(
                    f"The {role} was taken from the column {column!r}; --{role} names another."
                )

    def _documents(self, rows: pl.DataFrame) -> pl.DataFrame:
        skip = self._tally.skip
        rows = _with(rows, self._text, self._subject, self._gender, self._tags)
        echoes = [
            rows[name].str.head(200).str.strip_chars("\ufeff ").str.to_lowercase() == name.lower()
            for name in (self._text, self._subject)
            if name and not name.isdecimal()
        ]
        if echoes:
            rows = skip(rows, tally.HEADER, pl.all_horizontal(echoes))
        if self._tags:
            rows = rows.with_columns(rows[self._tags].alias(f"{OWN}tags"))
        rows = rows.rename({self._text: _TEXT})
        rows = rows.with_columns(cleaning.labels(rows[name]) for name in _names(rows))
        if self._subject:
            rows = rows.with_columns(cleaning.identities(rows[self._subject]).alias(_WHO))
            if self._gender:
                pairs = pl.DataFrame({_WHO: rows[_WHO], "gender": _known(rows[self._gender])})
                self._recorded.append(pairs.drop_nulls().unique())
        needed = (_TEXT, _WHO) if self._subject else (_TEXT,)
        rows = self._skip_broken(rows, pl.any_horizontal(pl.col(*needed).is_null()))
        self._short += rows[FAULT].drop_nulls().to_list()

        rows = self._split(rows)
        rows = skip(rows, tally.NO_TEXT, ~rows[_TEXT].str.contains(r"[\p{L}\p{N}]"))
        rows = skip(rows, tally.PLACEHOLDER, cleaning.is_placeholder(rows[_TEXT]))
        if self._subject:
            rows = skip(rows, tally.NO_SUBJECT, rows[_WHO].is_null())
        rows = skip(rows, tally.DUPLICATE, self._repeats(rows))
        return skip(rows, tally.FOREIGN, self._check.foreign(rows[_TEXT]))

    def _split(self, rows: pl.DataFrame) -> pl.DataFrame:
        """One clean text a row: each item of a list, and each part if the user wants parts."""
        before = len(rows)

        def spread(parts: pl.Series) -> pl.DataFrame:
            return rows.with_columns(parts.alias(_TEXT)).explode(_TEXT, empty_as_null=True)

        if rows[_TEXT].str.contains(ITEMS, literal=True).any():
            rows = spread(rows[_TEXT].str.split(ITEMS))
        texts = cleaning.unmarked(rows[_TEXT].fill_null(""))
        if self._layout.split:
            rows = spread(_paragraphs(texts))
            texts = rows[_TEXT]
        rows = rows.with_columns(cleaning.single_spaced(texts).alias(_TEXT))
        if self._layout.split == "sentence":
            from genderlens.ingestion.annotation import split_sentences

            rows = spread(split_sentences(rows[_TEXT], self._language))
        self._tally.read += len(rows) - before
        return rows.with_columns(rows[_TEXT].fill_null(""))

    def _repeats(self, rows: pl.DataFrame) -> pl.Series:
        """Which texts were seen before about the same subject, as far as that can be told."""
        about = [_WHO] if self._subject else filter(None, (self._gender, self._tags))
        hashes = rows.select(*dict.fromkeys([_TEXT, *about])).hash_rows()
        numbers = hashes.to_list()
        earlier = pl.Series([number in self._seen for number in numbers], dtype=pl.Boolean)
        self._seen.update(numbers)
        return earlier | ~hashes.is_first_distinct()

    def _skip_broken(self, rows: pl.DataFrame, useless: pl.Expr) -> pl.DataFrame:
        broken = pl.col(FAULT).is_not_null() & useless
        self._faults += rows.filter(broken)[FAULT].to_list()
        return self._tally.skip(rows, tally.BROKEN, broken)

    def _genders(self, rows: pl.DataFrame) -> pl.Series:
        """A gender that was recorded only in a skipped row still belongs to the subject."""
        genders = _known(rows[self._gender or ""])
        if not self._subject:
            return genders
        sole = pl.concat(self._recorded).unique().unique(_WHO, keep="none")
        return genders.fill_null(
            rows[_WHO].replace_strict(sole[_WHO], sole["gender"], default=None)
        )

    def _account(self) -> None:
        """Refuse a reading that went mostly wrong, and tell of the rest."""
        faults, counts = self._faults, self._tally
        if faults and (
            len(faults) > max(_BROKEN_ROWS, _BROKEN_SHARE * counts.read) or not counts.used
        ):
            raise InputError(
                f"{faults[0]}, and {len(faults):,} of {counts.read:,} rows are broken in all. "
                "Export the file again; a cell with a delimiter or a line break must be quoted."
            )
        for column in (self._text, self._subject):
            if column and column != FILE:
                self._sources.require(column)
        self._check.conclude()
        counts.require_some(self._sources.names)
        self._notes += tally.fault_notes("Broken rows were skipped", faults)
        self._notes += tally.fault_notes("Short rows were filled up with empty cells", self._short)


def _paragraphs(texts: pl.Series) -> pl.Series:
    """Paragraphs lie between blank lines. In a text without any, each line is one."""
    marked = texts.str.strip_chars().str.replace_all(r"\n\s*\n", ITEMS)
    spaced = marked.str.contains(ITEMS, literal=True)
    return marked.zip_with(spaced, marked.str.replace_all("\n", ITEMS)).str.split(ITEMS)


def _usual_spellings(labels: pl.Series, identities: pl.Series) -> pl.Series:
    """Each subject under its commonest spelling, which does not depend on the order of rows."""
    label = pl.col("label")
    usual = (
        pl.DataFrame({"label": labels, "who": identities})
        .group_by("who", "label")
        .len()
        .sort(
            "len",
            label != label.str.to_uppercase(),
            label.str.contains(" ") & (label != pl.col("who")),
            label,
            descending=True,
        )
        .unique("who", keep="first")
    )
    if len(rounded := usual.filter(label.str.contains(r"^\d[.,]\d{1,5}E\+\d\d$"))):
        raise InputError(
            f"A spreadsheet has rounded subject ids to the like of {rounded['label'][0]}, which "
            "merges people. Export the column as text."
        )
    return identities.replace_strict(usual["who"], usual["label"])


def _known(genders: pl.Series) -> pl.Series:
    return genders.replace(dict.fromkeys(MISSING))


def _names(rows: pl.DataFrame) -> list[str]:
    """The user's columns."""
    return [name for name in rows.columns if not name.startswith(OWN)]


def _with(rows: pl.DataFrame, *names: str | None) -> pl.DataFrame:
    lacking = {name for name in names if name and name not in rows.columns}
    return rows.with_columns(pl.lit(None, pl.String).alias(name) for name in lacking)
