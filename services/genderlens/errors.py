"""The errors that users see. Each message names the cause and the way out."""


class GenderlensError(Exception):
    """A failure that is explained by its message alone."""


class InputError(GenderlensError, ValueError):
    """The input or a parameter is wrong, so trying again cannot help."""


class UnavailableError(GenderlensError):
    """Something we depend on did not answer. Trying again may help."""


class CorruptArtifactError(GenderlensError):
    """A stored artifact is gone, or no longer has the digest it is named by."""
