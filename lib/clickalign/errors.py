"""The one error that users see without a traceback."""

import os


class UserError(Exception):
    """A fault in the input, the settings or the machine. The message names the cause and the mend."""


def cause_of(error: OSError) -> str:
    """The system's own words, such as "No space left on device", where a library has wrapped them."""
    return os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
