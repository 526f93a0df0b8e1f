"""Tables set out with spaces: aligned text, a console's output, or text copied from a PDF."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from repro.documents import notes, printed
from repro.documents.delimited import RULE, Lines
from repro.documents.grid import CAPTION, GridRow, Line, Word, plain_row
from repro.documents.layout import grid_rows, tokens
from repro.documents.names import NUMBERING

_ODD_SPACE = re.compile(r"(?<!\d)[^\S ]|[^\S ](?!\d{3}(?!\d))")
_PROMPT = re.compile(r"(\.|>|>>>|In \[\d+\]:) +[A-Za-z*/]")
_R_STATISTIC = re.compile(
    r"([A-Za-z][-A-Za-z ]*): +((?:< ?)?-?[\d.]+(?:e[-+]\d+)?)"
    r"(?: +on +(\d+(?: and \d+)?) +(?:degrees of freedom|DF))?,?"
)
_TYPES = re.compile(r"(\s*<[a-z]{3,5}>)+\s*")
_STATISTIC = re.compile(
    r"(?:^|(?<=  ))([A-Za-z](?:[^\s=]| (?! ))*?) *= +(-?[\d.,]+(?:e[-+]\d+)?) *$"
)


def spaced_tables(lines: Lines) -> Iterator[list[GridRow]]:
    """The rows of each table in the text."""
    for block in _blocks([(n, _ODD_SPACE.sub(" ", text.expandtabs())) for n, text in lines]):
        pairs: list[GridRow] = []
        if any("-+-" in text for _, text in block):
            block, pairs = _without_stata_statistics(block)
            block = [(n, re.sub(r"(?<![^\s])\|(?!\S)|\|(?= *$)", " ", text)) for n, text in block]
        elif any("Pr(>" in text for _, text in block):
            block, pairs = _without_r_statistics(block)
        if any(text.strip() for _, text in block):
            yield spaced_rows(block)
        if pairs:
            yield pairs


def _without_stata_statistics(block: Lines) -> tuple[list[tuple[int, str]], list[GridRow]]:
    """Stata prints `Number of obs = 74` and the like beside or above a table. They are another."""
    kept, pairs = [], []
    for number, text in block:
        if found := _STATISTIC.search(text[-200:]):
            pairs.append(plain_row([f"{found[1]} =", found[2]], number))
            text = text[: len(text) - len(found[0])]
        kept.append((number, text))
    return (kept, pairs) if len(pairs) > 1 else (list(block), [])


def _without_r_statistics(block: Lines) -> tuple[list[tuple[int, str]], list[GridRow]]:
    """R prints `Multiple R-squared: 0.83` and the like under a fit's coefficients."""
    kept, pairs = [], []
    for number, text in block:
        if len(text) > 200 or _R_STATISTIC.sub("", text).strip() or not text.strip():
            kept.append((number, text))
            continue
        for name, value, degrees in _R_STATISTIC.findall(text):
            remark = f" (df = {degrees.replace(' and', ';')})" if degrees else ""
            pairs.append(plain_row([f"{name}:", value + remark], number))
    return (kept, pairs) if len(pairs) > 1 else (list(block), [])


def _has_results(text: str) -> bool:
    """Whether a line ends in values, of which one is a number."""
    words = text.split()
    if CAPTION.match(text.strip()) or (notes.is_prose(text) and "." not in words[-1][:-1]):
        return False
    last = [word for word in words[1:] or words if not printed.is_blank(word)][-2:]
    return any(printed.is_number(word) and (len(words) > 1 or "." in word) for word in last)


def _blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """A table ends at the next caption or command, or where another header follows a break."""
    block: list[tuple[int, str]] = []
    has_results = after_break = False
    for index, (number, text) in enumerate(lines):
        command = _PROMPT.match(text)
        if has_results and (
            command
            or (CAPTION.match(text.strip()) and "continued" not in text.lower())
            or (after_break and _opens_table(lines[index : index + 8], block))
        ):
            yield block
            block, has_results = [], False
        if not command:
            block.append((number, text))
            has_results = has_results or _has_results(text)
        after_break = not text.strip() or text.lstrip().startswith("====")
    yield block


def _opens_table(lines: Lines, block: Lines) -> bool:
    """Whether a header that the table so far does not have comes before the next numbers."""
    texts = [text for _, text in lines if not RULE.fullmatch(text)]
    if not texts or not texts[0].strip() or notes.PANEL.match(texts[0].strip()):
        return False
    if re.match(r"\S[^:]*: +\S.*  \S[^:]*: +\S", texts[0]):
        return True
    for text in texts[:4]:
        words = text.split()
        is_header = (
            len(re.findall(r"\S  +\S|^ {4}|\|", text)) + (len(words) > 3 and text[0] == " ") > 1
        )
        names = [word for word in words[1:] if not printed.is_value(word)]
        if (
            is_header
            and 2 * len(names) >= len(words) - 1
            and names
            and not notes.is_note(text.strip())
        ):
            if re.search(r"  \W?\d*\.\d+\W*(  |$)", text.replace("[0.", "").replace("5]", "x")):
                return False
            return all(words != other.split() for _, other in block[:12]) and any(
                _has_results(below) for below in texts[1:]
            )
        if _has_results(text) or not words:
            return False
    return False


def spaced_rows(lines: Lines) -> list[GridRow]:
    placed, ruled = [], False
    for number, text in lines:
        if RULE.fullmatch(text) or _TYPES.fullmatch(text):
            ruled = True
        elif text.strip():
            text = re.sub(r"-{4,}|_{4,}", lambda rule: " " * len(rule[0]), text)
            words = (Word(w[0], w.start(), w.end()) for w in re.finditer("[^ ]+", text))
            placed.append(Line(tuple(words), number, ruled))
            ruled = False
    results = [text.strip() for _, text in lines if _has_results(text)]
    if 2 * sum("  " in text for text in results) >= len(results) or _is_flush(placed):
        return list(grid_rows(placed, 1))
    return _counted_rows(placed)


def _is_flush(lines: Sequence[Line]) -> bool:
    """Whether an indented header ends where the rows do, as in R's output with one-space gaps."""
    ends = Counter(line.words[-1].right for line in lines if line.words)
    indented = any(line.words and line.words[0].left > 1 for line in lines[:2])
    return indented and len(lines) > 1 and max(ends.values()) == len(lines)


def _counted_rows(lines: Sequence[Line]) -> list[GridRow]:
    """One space stands between words and between columns alike, so only counting can place them."""
    split = [[word.text for word in tokens(line.words, 1)] for line in lines]
    top, names = _best_header(split)
    rows = []
    for index, (line, words) in enumerate(zip(lines, split, strict=True)):
        texts = _by_count(words, len(names)) if index > top and names else None
        if top >= 0 and words == split[top]:
            texts = ["", *names]
        elif top >= 0 and abs(index - top) == 1 and not texts and NUMBERING.fullmatch(names[0]):
            texts = next((["", *h] for h in _headers(words) if len(h) == len(names) > 2), None)
        rows.append(plain_row(texts or [" ".join(words)], line.line, line.ruled))
    return rows


def _best_header(split: list[list[str]]) -> tuple[int, list[str]]:
    """The line, and the way of splitting it, that fits the most labels. -1 if there is none."""
    runs = Counter(_run(words) for words in split if _has_results(" ".join(words)))
    usual = max(runs, key=lambda count: (runs[count], count), default=0)
    best, top, names = (0, False, 0), -1, [""] * usual
    for index, words in enumerate(split[:10]):
        for header in _headers(words):
            rows = (_by_count(below, len(header)) for below in split[index + 1 : index + 30])
            labels = {row[0] for row in rows if row and any(map(printed.is_number, row[1:]))}
            score = (len(labels - {""}), all(map(NUMBERING.fullmatch, header)), index)
            if score[0] and score > best:
                best, top, names = score, index, header
        if top >= 0 and notes.ends_in_results(" ".join(words)):
            break
    return top, names


def _run(words: list[str]) -> int:
    """How many values end a line that starts with a label."""
    count = next((n for n, w in enumerate(reversed(words)) if not printed.is_value(w)), len(words))
    return count if words[0][0] in "([" and count == len(words) else min(count, len(words) - 1)


def _headers(words: list[str]) -> Iterator[list[str]]:
    """The names that a line may give the columns, likeliest first: one may head the labels."""
    line = " ".join(words)
    starred = any(
        printed.is_number(w) and re.search(r"[*∗]|\.\d", w) and not printed.is_setting(w)
        for w in words[1:]
    )
    if CAPTION.match(line) or notes.PANEL.match(line) or starred or "-" in words:
        return
    glued = re.findall(r"(?:(?:Std|St|Adj|No)\. )?\S+(?: (?:\d\d?|\(\D+\))(?!\S))?", line)
    for names in (words, glued):
        yield from filter(None, (names, names[1:]))


def _by_count(words: list[str], count: int) -> list[str] | None:
    """The label and the values that end the line. A label may end in a whole number: `ME 1`."""
    label, values = words[:-count], words[-count:]
    if len(values) < count or not all(map(printed.is_value, values)):
        return None
    if not label:
        return ["", *values] if all(value[0] in "([" for value in values) else None
    if len(label) > 1 and printed.is_value(label[-1]) and not label[-1].isalnum():
        return None
    if notes.is_note(" ".join(words)) or (
        printed.is_number(label[-1])
        and label[-1][0] in "(["
        and all(value[0] in "([" for value in values)
    ):
        return None
    return [" ".join(label), *values]
