"""Find the errors in a step's logs, and say what is likely to have caused them."""

import json
import re
from collections.abc import Iterable, Iterator

LOG_SUFFIXES = (".log", ".rout", ".smcl", ".ipynb", ".md")
"""The written files in which a program may record an error and still exit with 0."""

_COLOUR = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(\x07|\x1b\\))?")
_TRACEBACK = re.compile(r"(^|  )Traceback \(most recent call last\):?$|^SyntaxError: ")
_R_ERROR = re.compile(r"^(## )?Error in (.+ :( |$)|`.+`:$)|^Execution halted$")
_R_BARE_ERROR = re.compile(r"^(## )?Error( in .+)? ?:(?!\s*[-+.\d])")
_STATA_ERROR = re.compile(r"^r\(\d+\);$|\{search r\(\d+\)")
_MOST_ERRORS = 3
_MOST_LIBRARIES = 20
_MOST_LINES = 8
_LINE_LENGTH = 300

_OUTDATED = (
    r"has no attribute|unexpected keyword|cannot import name|(was|been) removed|is defunct"
    r"|unused argument|not an exported object|Invalid (frequency|value .* for dtype)"
)
_TRY_OLDER = "set `as_of` under `software` to the package's date, and use --install."
_NO_MODULE = (
    r"No module named '?([A-Za-z]\w*)(?![\w.])"
    r"|Missing optional dependency '([\w-]+)'|`?Import ([\w-]+)`? failed"
)
_R_NAMES = r"((?:[`'\"‘“][A-Za-z][\w.]*[`'\"’”](?:,? (?:and )?)?)+)"
_IS_NEEDED = r"(?:is |are )?(?:required|needed|must be|not installed)"
_NO_PACKAGE = (
    rf"there is no package called {_R_NAMES}|dependenc\w+ {_R_NAMES}(?:is|are) not available"
    rf"|(?:[Pp]ackages?|[Ll]ibrary) {_R_NAMES}{_IS_NEEDED}|{_R_NAMES}packages? {_IS_NEEDED}"
    rf"|(?:[Ii]nstall|requires?|needs?) (?:the )?(?:packages? {_R_NAMES}|{_R_NAMES}package)"
    rf"|install\.packages\((?:c\()?{_R_NAMES}"
)
"""The ways in which R and its packages ask for another package."""
_ADVICE = {
    r"asked for typed input|EOF when reading a line|StdinNotImplementedError": (
        "The code waits for someone to type an answer. Give it in `steps`, with a line for the "
        "shell such as `echo ANSWER | Rscript FILE` or `echo ANSWER | python FILE`."
    ),
    rf"{_NO_MODULE}|No module named '?([\w.]+)": (
        "The Python library {0} is missing. Add it to `pip` under `software`, and use --install."
    ),
    _NO_PACKAGE: (
        "The R package {0} is missing. List it in `conda` under `software`, name a repository in "
        "`cran` if conda-forge lacks it, and use --install."
    ),
    r"command (\w+) is unrecognized": "Stata lacks the command {0}. Try `ssc install {0}`.",
    r"Missing parentheses in call to": (
        "The code is Python 2. Set `python: '2.7'` under `software`, and use --install."
    ),
    r"(?i)resolve host|name resolution|network is unreachable|cannot open URL|urlopen error": (
        "The step needs the network. Remove `offline` from the case if you trust the code."
    ),
    r"(?:command '(\S+)' failed: No such|(\S+): (?:command )?not found)": (
        "The program {0} is missing. Install it, or list it in `conda` under `software`."
    ),
    r"Read-only file system": (
        "The step writes outside the package. Use `paths` to give it a place inside."
    ),
    r"No such file or directory|cannot open (the conn|file)|does not exist|FileNotFound|r\(601\)": (
        "A file is missing. If the package has it under another name, say so in `paths`. "
        "Otherwise an earlier step should have made it, or it was not shipped."
    ),
    _OUTDATED: f"The code seems to be written for older libraries, so {_TRY_OLDER}",
    r"name '.+' is not defined|object '.+' not found|could not find function": (
        f"The code uses a name that nothing defined. Check the order of `steps`, or {_TRY_OLDER}"
    ),
    r"unsupported locale": "The code asks for a locale that this system lacks. Generate it first.",
    r"MemoryError|cannot allocate": "The step ran out of memory. Try a larger machine.",
}


def plain_lines(text: str) -> list[str]:
    """Split a log into lines, without colour codes."""
    return [line.rstrip() for line in _COLOUR.sub("", text).splitlines()]


def last_lines(lines: list[str]) -> str:
    """Return the end of a log, short enough for a report."""
    return "\n".join([line[:_LINE_LENGTH] for line in lines if line][-_MOST_LINES:])


def first_lines(message: str) -> str:
    """Return the start of an error's message, short enough for a report."""
    return last_lines([line for line in plain_lines(message) if line][:_MOST_LINES])


def logged_errors(lines: list[str], *, is_r: bool = False) -> list[str]:
    """Return the tracebacks, R errors and Stata error codes of a log, each by its last lines.

    Args:
        lines: The log, from `plain_lines`.
        is_r: Whether R wrote to it. Only then does a bare `Error:` count.
    """
    errors, index = [], 0
    while index < len(lines):
        line, start, end = lines[index], index, index + 1
        if _TRACEBACK.search(line):
            while end < len(lines) and lines[end][:1] in ("", " ") and "Traceback" in line:
                end += 1
            end += "Traceback" in line
            start = max(start, end - 4)
        elif _STATA_ERROR.search(line):
            start = max(0, start - 2)
        elif _R_ERROR.search(line) or (is_r and _R_BARE_ERROR.search(line)):
            while end < min(len(lines), start + 4) and re.match(r"(## )?(  |[!ℹ✖])", lines[end]):
                end += 1
        else:
            index += 1
            continue
        errors.append(last_lines(lines[start:end]))
        index = end
    return errors


def written_errors(name: str, text: str, *, is_r: bool) -> list[str]:
    """Return the errors that are recorded in a log, notebook or knitted document."""
    if name.lower().endswith(".ipynb"):
        return list(_notebook_errors(text))
    lines = plain_lines(text)
    if name.lower().endswith(".md"):  # Only knitr's output counts there, and not the prose.
        lines = [line for line in lines if is_r and line.startswith("## ")]
    return logged_errors(lines, is_r=is_r or name.lower().endswith(".rout"))


def _notebook_errors(text: str) -> Iterator[str]:
    try:
        outputs = [out for cell in json.loads(text)["cells"] for out in cell.get("outputs", ())]
        for output in outputs:
            if output["output_type"] == "error":
                yield last_lines(plain_lines(f"{output['ename']}: {output['evalue']}"))
            elif output["output_type"] == "stream":  # A cell may run a script of its own.
                yield from logged_errors(plain_lines("".join(output["text"])))
    except (ValueError, LookupError, TypeError, AttributeError):
        yield "the notebook was left incomplete, and cannot be read"


def summary(errors: Iterable[str]) -> str:
    """Join the first few distinct errors, since later ones often follow from them.

    A later one is shown too if it is the first to name a missing library.
    """
    distinct = list(dict.fromkeys(errors))
    shown: list[str] = []
    named: set[str] = set()
    for error in distinct:
        libraries = set().union(*missing_libraries(error))
        if len(shown) < _MOST_ERRORS or (libraries - named and len(named) < _MOST_LIBRARIES):
            shown.append(error)
            named |= libraries
    more = len(distinct) - len(shown)
    return "\n".join(shown + [f"... and {more} more"] * (more > 0))


def advice(error: str) -> str:
    """Name the likely cause of an error, and the next thing to try."""
    for pattern, words in _ADVICE.items():
        if match := re.search(pattern, error):
            names = (re.sub("[`'\"‘’“”]", "", name) for name in match.groups() if name)
            return words.format(*map(str.strip, names))
    return f"No common cause fits. Send the error to the authors, or {_TRY_OLDER}"


def missing_libraries(errors: str) -> tuple[set[str], set[str]]:
    """Return the Python modules and the R packages that some errors say are not installed."""
    errors = " ".join(errors.split())  # Messages are wrapped.
    modules = {"".join(groups) for groups in re.findall(_NO_MODULE, errors)}
    quoted = " ".join(name for groups in re.findall(_NO_PACKAGE, errors) for name in groups)
    return modules, set(re.findall(r"([A-Za-z][A-Za-z0-9.]*)[`'\"’”]", quoted))


def may_be_outdated(error: str, advice: str) -> bool:
    """Say whether a step that failed with this error and advice might run on older libraries."""
    return advice.endswith(_TRY_OLDER) or bool(re.search(_OUTDATED, error))
