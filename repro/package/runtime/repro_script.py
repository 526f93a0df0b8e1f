"""Run a Python script as at a prompt: print its values, and go on after a statement that fails."""

import __future__

import ast
import os
import sys
import traceback
import types

from repro_journal import record


def _execute(statement, path, namespace, flags):
    is_value = isinstance(statement, ast.Expr) and not _is_literal(statement.value)
    if is_value:
        code = compile(ast.Expression(statement.value), path, "eval", flags, dont_inherit=True)
        value = eval(code, namespace)
        if value is not None:
            print(repr(value))
    else:
        module = ast.parse("")
        module.body = [statement]
        exec(compile(module, path, "exec", flags, dont_inherit=True), namespace)


def _is_literal(node):
    return type(node).__name__ in ("Constant", "Str", "Num")


def _report(error, path, line):
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != path:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
    message = "".join(traceback.format_exception_only(type(error), error))
    record("error", f"{os.path.basename(path)}, line {line}: {message.strip()}")


def run(path):
    """Run a script as the main module, and return whether all its statements succeeded."""
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = path
    sys.argv[:], sys.path[0] = [path], os.path.dirname(path)
    try:
        with open(path, "rb") as source:
            tree = ast.parse(source.read(), path)
    except SyntaxError as error:
        _report(error, path, error.lineno)
        return False
    flags, is_clean = 0, True
    for statement in tree.body:
        try:
            _execute(statement, path, vars(module), flags)
        except Exception as error:
            _report(error, path, statement.lineno)
            is_clean = False
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            for alias in statement.names:
                flags |= getattr(__future__, alias.name).compiler_flag
    return is_clean


if __name__ == "__main__":
    _this = sys.modules["__main__"]  # Keeps this module alive once the script takes its name.
    sys.exit(0 if run(sys.argv[1]) else 1)
