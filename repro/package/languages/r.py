"""R scripts, R Markdown, Sweave, Quarto and R notebooks: how they run, and what they need."""

from pathlib import Path

from repro.package.sources import Source

_KNIT = 'do.call(getOption("repro.helpers")$knit, as.list(commandArgs(TRUE)))'


def arguments(source: Source, search_path: str, scratch: Path) -> list[str]:
    """Return the command that runs a file. A document leaves NAME.knit.md beside it."""
    if not source.is_document:
        return ["Rscript", str(source.path)]
    if source.path.suffix.lower() != ".ipynb":
        return ["Rscript", "-e", _KNIT, str(source.path)]
    document = scratch / f"{source.path.stem}.Rmd"
    chunks = "".join(f"```{{r}}\n{code}\n```\n\n" for code in source.cells)
    document.write_text(chunks, encoding="utf-8")
    return ["Rscript", "-e", _KNIT, str(document), str(source.path.with_suffix(".knit.md"))]
