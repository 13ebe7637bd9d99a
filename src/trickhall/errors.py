"""The base of every error that is meant to be read by a person."""


class TrickhallError(Exception):
    """Its message names the cause, so commands print it without a traceback."""
