"""Run a case's `command`."""

import hashlib
import json
import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

from repro.harness import limits
from repro.harness.errors import ResultError
from repro.harness.execute.task import Task
from repro.harness.results.flatten import flatten
from repro.harness.results.outputs import parse_json
from repro.harness.results.placeholders import fill
from repro.harness.results.values import Results


def command_inputs(task: Task, replicate: int | None, params: Mapping[str, Any]) -> dict[str, Any]:
    """Return what `{name}` may stand for: parameters, data and, with replicates, the seed."""
    inputs = {**params, **task.data}
    if replicate is not None:
        digest = hashlib.sha256(f"{task.seed} {replicate}".encode()).digest()
        inputs["seed"] = int.from_bytes(digest[:4]) >> 1  # R and Stata take 31 bits.
    return inputs


def run_command(task: Task, replicate: int | None, params: Mapping[str, Any]) -> bytes:
    """Run the program, with its inputs in REPRO_INPUT as JSON, and return what it printed."""
    inputs = command_inputs(task, replicate, params)
    arguments = [fill(argument, inputs) for argument in task.command]
    environment = os.environ | {"REPRO_INPUT": json.dumps(inputs), "PWD": task.folder}
    with TemporaryFile() as printed:
        try:
            process = subprocess.Popen(
                arguments, env=environment, stdin=subprocess.DEVNULL, stdout=printed
            )
        except OSError as error:
            raise ResultError(f"cannot start {arguments[0]!r}: {error.strerror}") from None
        _wait(
            process, printed.fileno(), limits.OUTPUT_BYTES if task.outputs else limits.COMMAND_BYTES
        )
        output = _end_of(printed.fileno())
    if process.returncode:
        raise ResultError(f"the command exited with code {process.returncode}{tail(output)}")
    return output


def with_inputs(task: Task, replicate: int | None, params: Mapping[str, Any]) -> Task:
    """Give a package's steps their inputs, as `run_command` gives them to a command."""
    inputs = command_inputs(task, replicate, params)
    os.environ["REPRO_INPUT"] = json.dumps(inputs)
    filled = (
        step if isinstance(step, str) else tuple(fill(argument, inputs) for argument in step)
        for step in task.steps
    )
    return task._replace(steps=tuple(filled))


def printed_so_far() -> bytes:
    """Return what this process and its children have printed, to either stream."""
    return _end_of(1)


def _end_of(file: int) -> bytes:
    """Read a file, or just over as much of its end as results may be taken from."""
    with open(file, "rb", closefd=False) as stream:
        stream.seek(max(0, os.fstat(file).st_size - limits.COMMAND_BYTES - 1))
        return stream.read()


def _wait(process: subprocess.Popen[bytes], printed: int, most: int) -> None:
    """Wait for the program, and stop one that prints without end."""
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
        if os.fstat(printed).st_size > most:
            process.kill()
            raise ResultError(f"the command printed over the limit of {most:,} bytes")
        if process.returncode is not None:
            return


def printed_results(output: bytes) -> Results:
    """Read the JSON that a command without `outputs` prints."""
    try:
        return flatten(parse_json(output))
    except (ValueError, RecursionError) as error:
        raise ResultError(
            f"the command must print one JSON object and nothing else ({error}), "
            f"unless `outputs` names the files that it writes{tail(output)}"
        ) from None


def tail(output: bytes) -> str:
    """Quote the end of what a command printed, for a message."""
    text = output[-limits.OUTPUT_KEPT :].decode(errors="replace").strip()
    return f"; it printed:\n{text}" if text else "; it printed nothing"
