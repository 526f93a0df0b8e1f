"""What the readers share: their error, and turning bytes into text."""

from os import PathLike


class ReadError(ValueError):
    """A file cannot be read. `line` counts from 1, and is 0 where no one line is at fault."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line

    def located(self, path: str | PathLike[str]) -> str:
        """Return the message with its place before it: `table.csv:3: ...`."""
        return f"{path}:{self.line}: {self}" if self.line else f"{path}: {self}"


def decode(content: bytes) -> str:
    """Decode UTF-8, with or without a byte-order mark, or raise `ReadError`."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ReadError("this is not UTF-8 text; save the file as UTF-8", line) from None


def with_unix_newlines(text: str) -> str:
    """Turn the line ends of Windows and of old Macs into plain newlines."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
