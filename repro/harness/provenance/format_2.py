"""Read the evidence in a lock of format 2, whose runs were not observed.

Its listing has the files that git did not ignore, less those that were unlikely to be inputs.
"""

import os
import re
from typing import TYPE_CHECKING

from repro.harness.provenance import survey
from repro.harness.provenance.dependencies import OBSERVED, Inputs, Listing, Scope, make_listing

if TYPE_CHECKING:
    from repro.harness.provenance.checkout import Checkout

_NOT_LISTED = re.compile(
    r"/(\.(?!\./)|[^/]*\.egg-info/)"
    r"|/((readme|licen[cs]e|copying|changelog|authors|notice)(\.txt)?|repro\.schema\.json)$"
    r"|\.(md|rst|tex|bib|bbl|aux|pdf|docx|log|pyc|rout|smcl|gph|e?ps|[ew]mf)$"
    r"|/(nohup|slurm-[\d_]+)\.out$|_files/.*\.(js|css)$",
    re.IGNORECASE,
)


def listing_now(checkout: "Checkout", inputs: Inputs, scope: Scope) -> Listing:
    """Make the listing that such a lock would have of the project as it is now."""
    assert inputs.others
    files = dict(checkout.listing(scope, OBSERVED).files)
    if scope.code is not None:
        return make_listing({name: digest.lstrip("?") for name, digest in files.items()})
    old, root = inputs.others.files, scope.home.root

    def was_of_this_kind(name: str) -> bool:
        return not _NOT_LISTED.search(name) and (inputs.has_children or not name.endswith(".py"))

    files = {name: digest for name, digest in files.items() if was_of_this_kind(f"/{name}")}
    files |= {name: checkout.content(os.path.join(root, name)) for name in old.keys() - files}
    for folder in (name for name in inputs.if_present if name.endswith("/")):  # It may be absent.
        top = os.path.normpath(os.path.join(root, folder))
        if not os.path.isdir(top):
            files |= {name: digest for name, digest in old.items() if name.startswith(folder)}
        for path in set(survey.files_below(top)) - checkout.excluded:
            if was_of_this_kind(f"/{survey.relative(path, top)}") and not survey.is_ours(path):
                files.setdefault(survey.relative(path, root), checkout.content(path))
    return make_listing({name: digest for name, digest in files.items() if digest})


def was_listed(inputs: Inputs, name: str, digest: str) -> bool:
    """Say whether a file that the run made again is as it was before that run."""
    return not inputs.reads and bool(inputs.others and inputs.others.files.get(name) == digest)
