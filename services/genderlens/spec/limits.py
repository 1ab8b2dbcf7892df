"""Limits on the files that users give us. docs/inputs.md lists them."""

UNPACKED_FREELY = 32 << 20  # bytes that a compressed file may grow to, whatever its size
UNPACKED_RATIO = 100  # beyond that, bytes unpacked per byte read; real text has 3 to 20
DOCUMENT_CHARACTERS = 16 << 20  # of one cell, line or document
WHOLE_FILE_BYTES = 256 << 20  # of a file that has to be read in one piece
COLUMNS = 2_000
SHEET_CELLS = 10_000_000  # of the rectangle that a worksheet's cells span
JSON_DEPTH = 32
