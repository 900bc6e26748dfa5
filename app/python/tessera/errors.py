"""Exceptions and warnings, which carry the code of a command's diagnostic."""


class _Diagnostic(Exception):
    def __init__(self, text: str, code: str = "failed", option: str | None = None, path: str | None = None) -> None:
        super().__init__(text)
        self.code = code
        self.option = option
        self.path = path


class Error(_Diagnostic):
    """The base of Tessera's exceptions.

    `code` names the cause, such as "missing_file". `option` is the keyword that the message advises, and `path` is the
    file that it is about. Either may be None.
    """


class OptionError(Error, ValueError):
    """An option is unknown, is out of range or contradicts another, or a mesh is not valid."""

    def __init__(
        self, text: str, code: str = "invalid_option", option: str | None = None, path: str | None = None
    ) -> None:
        super().__init__(text, code, option, path)


class FileError(Error):
    """A file is missing, is malformed, may not be read or cannot be written."""


class LimitError(Error):
    """The work would pass a limit, or there is not enough memory for it."""


class TesseraWarning(_Diagnostic, UserWarning):
    """Something was lost or assumed. It has `code`, `option` and `path`, as an Error does."""


ERRORS_BY_CODE: dict[str, type[Error]] = {
    "invalid_option": OptionError,
    "limit": LimitError,
    "out_of_memory": LimitError,
    **dict.fromkeys(["file", "missing_file", "outside_folder", "unknown_unit", "file_in_the_way"], FileError),
}
