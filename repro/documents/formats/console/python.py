"""Read what Python prints: the banners of statsmodels and linearmodels, and warnings."""

import re

from repro.documents.formats.console.parts import Banner, Found, Output, Program, one_line

_TITLE = re.compile(r" *\S.* (?:Results|Estimation Summary)| *Results: \w.*|###")
_DEPENDENT = re.compile(r"Dep(?:\.|endent) (?:Variable|var\.): +([^\s,]+)")
_WARNING = re.compile(r"\S.*:\d+: \w*Warning: ")
_TRACEBACK = "Traceback (most recent call last)"
_HEADER_LINES = 6


def banner(output: Output, at: int) -> Banner | None:
    """Recognise the title of a fit's summary, and add the dependent variable to it."""
    line = output.lines[at]
    if line == "###" and output.line(at + 2).startswith("Estimation:"):  # pyfixest
        return Banner(one_line(" ".join(output.lines[at + 2 : at + 4])), min(at + 4, len(output.lines)))
    if not output.line(at + 1).startswith("=====") or not _TITLE.fullmatch(line):
        return None
    dependent = _DEPENDENT.search("\n".join(output.lines[at : at + _HEADER_LINES]))
    if dependent is None and not output.line(at + 2).startswith("Model:"):
        return None
    return Banner(one_line(line) + (f", {dependent[1]}" if dependent else ""), at + 2)


def skip_warning(output: Output, at: int) -> Found | None:
    """Pass over a warning or a traceback, with the lines of code that it quotes."""
    line = output.lines[at]
    if line.startswith(_TRACEBACK):
        end = output.run_end(at + 1, lambda text: text.startswith(" "))
        return Found(min(end + 1, len(output.lines)))
    if "Warning: " not in line or not _WARNING.match(line):
        return None
    quoted = (n for n in range(at + 1, at + 4) if re.match(r"  \S+(?: \S+)*$", output.line(n)))
    code = next(quoted, at)
    is_message = all(text and "  " not in text for text in output.lines[at + 1 : code])
    return Found(code + 1 if is_message else at + 1)


PROGRAM = Program(
    sign=re.compile(
        rf"Dep\. Variable: |Model: .* Dependent Variable:|Estimation:  |{_WARNING.pattern}"
        r"|Traceback \(|(?:Name: .*)?dtype: \w+$|\[\d+ rows x \d+ columns\]| .*  \\$"
    ),
    banner=banner,
    readers=(skip_warning,),
)
