"""Notice an output that is only a copy of a file that the run read."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from repro.harness.digests import Digests
from repro.harness.errors import short_path
from repro.harness.execute.jobs import Job


def copied_outputs(
    job: Job,
    written: Mapping[str, tuple[int, str]],
    read: Iterable[str],
    digests: Digests,
    *,
    is_observed: bool,
) -> dict[str, str]:
    """Return, by its key, why each output that equals one of the files in `read` does not count.

    `written` has the size and the SHA-256 of each output.
    """
    sizes = {size for size, _ in written.values()}
    originals = {}
    for path in read if written else ():
        with suppress(OSError):
            if os.path.getsize(path) in sizes:
                originals[digests.of(path).sha256] = short_path(Path(path))
    how = "read"
    if not is_observed:
        how = "may have read. Reads cannot be observed here, so name its files under `code`"
    return {
        output.key: f"the output {output.name}, {output.file}: nothing shows that it was computed, "
        f"as it is a copy of {originals[digest]}, which the run {how}"
        for output in job.outputs
        if (digest := written.get(output.key, (0, ""))[1]) in originals
    }
