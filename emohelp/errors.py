"""The errors that are the user's to mend. The command line prints them without a traceback."""


class InputError(ValueError):
    """A file, table or parameter cannot be used. The message names it, the cause and the cure."""


class UnavailableError(InputError):
    """A corpus or an optional extra cannot be had on this machine."""
