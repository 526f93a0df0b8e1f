"""Turn a piece of LaTeX into the plain text that it prints."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from repro.documents import numbers
from repro.documents.formats.latex.source import shapes_by_command
from repro.readers.text import ReadError

_SILENT = {
    "": "centering raggedright raggedleft arraybackslash hfill hfil noindent strut relax protect "
    "bf it em rm sf tt sc sl bfseries itshape mdseries upshape scshape slshape rmfamily sffamily "
    "ttfamily normalfont boldmath unboldmath tiny scriptsize footnotesize small normalsize large "
    "Large LARGE huge Huge displaystyle textstyle scriptstyle scriptscriptstyle left right big Big "
    "xspace smallskip medskip bigskip selectfont unskip ignorespaces hline cal limits nobreak "
    "begingroup endgroup bgroup egroup arraystretch leavevmode ifmmode fi mathstrut allowbreak "
    "newpage clearpage pagebreak nopagebreak indent tabularnewline hdashline vline maketitle today "
    "! / - @",
    "[": "footnotemark bigstrut toprule midrule bottomrule addlinespace",
    "*{": "hspace vspace",
    "{": "phantom hphantom vphantom label noalign index rowfont rowstyle sisetup tnotex SetRow",
    "[{": "color cellcolor footnote tnote tablefootnote captionsetup SetCell tablenotemark",
    "[{[[": "rowcolor",
    "*[[{": "cite citep citet citealp citealt citeyear citeyearpar parencite textcite "
    "includegraphics shortcite newcite autocite",
    "*{ ": "ref eqref autoref cref Cref pageref",
    "{{": "setlength addtolength fontsize setcounter addtocounter renewcommand",
    "[{{": "rule",
}
"""Commands that print nothing, by the arguments that they take."""
_WRAPPERS = {
    "{": "textbf textit textrm textsf texttt textsc textsl textup textmd textnormal text emph mbox "
    "hbox fbox underline uline ul hl mathbf mathit mathrm mathsf mathtt mathcal mathbb "
    "boldsymbol bm pmb ensuremath operatorname hat widehat bar overline tilde widetilde vec llap "
    "rlap clap smash mathclap url colhead centerline numprint input include",
    "[{": "num tablenum makecell thead shortstack Centerstack specialcell hyperref si unit",
    "[[{": "makebox framebox",
    "{{": "href texorpdfstring adjustbox",
    "[{{": "textcolor colorbox rotatebox",
    "{[{": "scalebox",
    "{[[{": "raisebox",
    "*{{{": "resizebox",
    "[[[{{": "parbox",
    "{{{": "multicolumn",
    "[{[{[{": "multirow",
}
"""Commands that print their last argument."""
_FORMS = {
    "sym": ("{", "^{{{0}}}"),
    "textsuperscript": ("{", "^{{{0}}}"),
    "textsubscript": ("{", "_{0}"),
    "frac": ("{{", "{0}/{1}"),
    "nicefrac": ("{{", "{0}/{1}"),
    "sqrt": ("[{", "√{1}"),
    "SI": ("[{{", "{1} {2}"),
    "qty": ("[{{", "{1} {2}"),
    "numrange": ("[{{", "{1} to {2}"),
    "diagbox": ("[{{", "{1} {2}"),
    "backslashbox": ("[{{", "{1} {2}"),
    "stackunder": ("[{{", "{1}\n{2}"),
    "underset": ("{{", "{1}\n{0}"),
    "\\": ("*[", "\n"),
    "item": ("[", "\n{0} "),
    "ding": ("{", ""),
}
"""Commands that print their arguments in a form of their own: their shape, and that form."""
_SIGNS = {
    **dict.fromkeys(["ast", "star", "textasteriskcentered"], "*"),
    **dict.fromkeys(["textminus", "textendash", "textemdash", "minus", "nodata"], "-"),
    **dict.fromkeys([",", ";", ":", " ", "\n", "quad", "qquad", "enspace", "thinspace"], " "),
    **dict.fromkeys(["newline", "linebreak", "par"], "\n"),
    **dict.fromkeys(["checkmark", "cmark", "Checkmark", "CheckmarkBold"], "✓"),
    **dict.fromkeys(["xmark", "XSolidBrush"], "✗"),
    "percent": "%",
    "textless": "<",
    "textgreater": ">",
    "textpm": "±",
    "textbar": "|",
    "dag": "†",
    "ddag": "‡",
    "dagger": "†",
    "ddagger": "‡",
    "times": "×",
    "cdot": "·",
    **{sign: sign for sign in "%&_#${}"},
}
_PLAIN = re.compile(r"[^\\{}^~]*")
_MATH = re.compile(r"(\\[A-Za-z]+)(?:\$|\\[()])|(\\[^()\[\]])|\$|\\[()\[\]]")
r"""A `$`, `\(` or the like, with the command before it (group 1), or an escape (group 2)."""
_SETTING = re.compile(r"\[\w?\]|[-\d.]+(pt|cm|mm|in|e[mx])")
"""An argument that is a position or a length, and prints nothing."""
_KERN = re.compile(
    r"\\(?:kern|[hv]skip|vrule(?: *(?:width|height|depth)[ \d.-]+\w\w)*)(?:[ \d.-]+\w\w)?"
)
"""A space or a rule whose size follows it without braces."""
_UNKNOWN = "\0"
"""Stands on both sides of the name of a command that is not known."""


@lru_cache(maxsize=1 << 14)
def plain(source: str) -> str:
    r"""Return the text that `source` prints.

    A Greek letter reads as its name, and `\\` as a newline.

    A superscript is `^{2}`. One that is typed with a caret, as in `$R^2$`, stays `R^2`, except
    beside the `\(...\)` that programs write.
    """
    typed = r"\(" not in source
    source = _MATH.sub(_without_shift, source.replace("\n", " "))
    if not _PLAIN.fullmatch(source):
        from pylatexenc.latexwalker import LatexWalker

        source = re.sub(r"\\else\b.*?\\fi\b", "", _KERN.sub("", source))
        try:
            nodes = LatexWalker(source, _context(), tolerant_parsing=True).get_latex_nodes()[0]
            source = _without_unknown(_text(nodes, typed))
        except RecursionError:
            raise ReadError("its LaTeX groups are nested too deeply") from None
    lines = (" ".join(line.split()) for line in source.splitlines())
    return re.sub(r"^--(?=\.?\d)", "-", "\n".join(filter(None, lines)))


def _without_shift(found: re.Match[str]) -> str:
    """Drop a sign that starts or ends mathematics, and keep the command before it whole."""
    return f"{found[1]}{{}}" if found[1] else found[2] or ""


def _without_unknown(text: str) -> str:
    """Read each unknown command as its name, or drop it if it only formats a number."""
    bare = re.sub(f"{_UNKNOWN}[^{_UNKNOWN}]*{_UNKNOWN}", " ", text).strip()
    dressed = "." in bare and numbers.is_number(bare)
    return bare if dressed else text.replace(_UNKNOWN, "")


_SILENT_SHAPES, _WRAPPER_SHAPES = shapes_by_command(_SILENT), shapes_by_command(_WRAPPERS)


@cache
def _context() -> Any:
    """Tell pylatexenc which arguments each command and environment takes."""
    from pylatexenc.macrospec import EnvironmentSpec, LatexContextDb, MacroSpec

    shapes = _SILENT_SHAPES | _WRAPPER_SHAPES | {name: form[0] for name, form in _FORMS.items()}
    shapes |= dict.fromkeys("'\"`^~=.cvuH", "{")
    environments = {"tabular": "[{", "array": "[{", "minipage": "[{", "tablenotes": "["}
    context = LatexContextDb()
    context.add_context_category(
        "tables",
        macros=[MacroSpec(name, shape) for name, shape in shapes.items()],
        environments=[EnvironmentSpec(name, shape) for name, shape in environments.items()],
    )
    context.set_unknown_macro_spec(MacroSpec(""))
    context.set_unknown_environment_spec(EnvironmentSpec(""))
    return context


def _text(nodes: Iterable[Any], typed: bool) -> str:
    """Return what pylatexenc's nodes print. `typed` keeps a superscript such as `R^2` bare."""
    pieces: list[str] = []
    for node in nodes:
        before = pieces[-1] if pieces else ""
        if hasattr(node, "chars"):
            if before.endswith(_UNKNOWN) and _SETTING.fullmatch(node.chars):
                continue
            text = _characters(node.chars, typed)
        elif hasattr(node, "macroname"):
            text = _command(node, typed)
            text += node.macro_post_space if text and not _arguments(node) else ""
        else:
            text = _group(node, pieces, typed)
        if before.endswith("^") and not hasattr(node, "chars"):
            bare = typed and re.fullmatch(r"-?\w+|[*†‡]*", text)
            pieces[-1], text = before[:-1], _raised(text.replace(_UNKNOWN, ""), bool(bare))
        pieces.append(text)
    return re.sub(r"\^(?=\*)", "", "".join(pieces))


def _characters(source: str, typed: bool) -> str:
    text = source.replace("~", " ").replace("&", " ")
    return text if typed else re.sub(r"\^([^\s{])", r"^{\1}", text)


def _group(node: Any, pieces: list[str], typed: bool) -> str:
    """Return what a group prints after `pieces`, so that it never joins a number before it.

    If it is the argument of an unknown command, that command's name in `pieces` becomes a space.
    """
    text = _text(getattr(node, "nodelist", ()), typed)
    before = pieces[-1] if pieces else ""
    if before.endswith(_UNKNOWN) and text and not hasattr(node, "environmentname"):
        pieces[-1] = " ±" if re.search("pm|std|err", before) and "±" not in text else " "
        return "" if _SETTING.fullmatch(text) else text
    return f" {text}" if _follows_digits(pieces, text) else text


def _follows_digits(pieces: list[str], text: str) -> bool:
    r"""Say whether a group of digits follows digits, as in `0.5{\tiny 12}`, and must stay apart."""
    return text[:1].isdecimal() and "".join(pieces[-3:])[-1:].isdecimal()


def _raised(text: str, bare: bool) -> str:
    """Write text as a superscript. Stars and daggers need no caret."""
    if not text or not text.strip("*†‡"):
        return text
    return f"^{text}" if bare else f"^{{{text}}}"


def _arguments(node: Any) -> list[Any]:
    return list(node.nodeargd.argnlist) if node.nodeargd else []


def _command(node: Any, typed: bool) -> str:
    name = node.macroname
    given = _arguments(node)
    if name in _SILENT_SHAPES:
        return ""
    if name in _SIGNS:
        return _SIGNS[name]
    values = [_text([argument], typed) if argument else "" for argument in given]
    if name == "ding":
        return "✓" if values in (["51"], ["52"]) else "✗"
    if name in _WRAPPER_SHAPES:
        return "".join(values[:1] if name == "texorpdfstring" else values[-1:])
    if name in _FORMS:
        shape, form = _FORMS[name]
        if name in ("sym", "textsuperscript"):
            return _raised("".join(values), bare=False)
        return form.format(*values, *[""] * len(shape))
    return _symbol(name, node.latex_verbatim() if given else f"\\{name}")


@lru_cache(maxsize=1024)
def _symbol(name: str, source: str) -> str:
    """Return what a symbol or an accent prints, or else its name marked as unknown."""
    from pylatexenc.latex2text import LatexNodes2Text

    letter = name.upper().removeprefix("VAR").replace("LAMBDA", "LAMDA")
    try:
        unicodedata.lookup(f"GREEK SMALL LETTER {letter}")
    except KeyError:
        try:
            text: str = LatexNodes2Text().latex_to_text(source)
        except (AttributeError, IndexError, TypeError, ValueError):  # It wanted arguments.
            text = ""
        return text if text.strip() and "%" not in text else f"{_UNKNOWN}{name}{_UNKNOWN}"
    return name
