"""Serves a Python file or module over the protocol: `python host.py FILE_OR_MODULE`.

This runs under the target's interpreter, which may be old and may lack nlspec. So it imports only
the standard library, and keeps to the syntax of Python 3.8.
"""

from __future__ import annotations

import sys

if __name__ == "__main__" and sys.path[0] == __file__.rpartition("host.py")[0][:-1]:
    del sys.path[0]  # the harness's own files must not stand in for the target's

import importlib
import importlib.util
import json
import numbers
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

REFUSED, NOT_IMPLEMENTED, FAILED = -32602, -32601, -32603
UNREADABLE, NOT_A_REQUEST = -32700, -32600


def is_file(target: str) -> bool:
    return target.endswith(".py") or "/" in target or os.sep in target


def load(target: str) -> Any:
    """A file can import its siblings. A module is looked for in the current folder first."""
    if not is_file(target):
        sys.path.insert(0, str(Path.cwd()))
        return importlib.import_module(target)
    path = Path(target).resolve()
    path = path.parent if path.name == "__init__.py" else path
    sys.path.insert(0, str(path.parent))
    root, name = path.parent, path.stem
    while (root / "__init__.py").exists():  # inside a package, so relative imports must work
        root, name = root.parent, f"{root.name}.{name}"
    if root != path.parent:
        sys.path.insert(0, str(root))
        return importlib.import_module(name)
    name += "_under_test" if name in sys.modules else ""
    spec = importlib.util.spec_from_file_location(
        name, path / "__init__.py" if path.is_dir() else path
    )
    if not spec or not spec.loader:
        raise ImportError(f"{target} is not a Python file. For a program, use --cmd.")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def describe(error: BaseException) -> str:
    """The exception on one line, with the last place in the target's code that it came through."""
    import traceback  # here, since a target is started many times and it is slow to import

    places = [
        (frame.filename, frame.lineno)
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename != __file__ and "importlib" not in frame.filename
    ]
    message = str(error)
    if isinstance(error, SyntaxError):
        places, message = [(str(error.filename), error.lineno)], error.msg
    where = f" ({Path(places[-1][0]).name}, line {places[-1][1]})" if places else ""
    return f"{type(error).__name__}: {message[:1000]}{where}"


def as_json(value: Any) -> Any:
    """Any real number will do. Other objects become a note of their type, which matches nothing."""
    if isinstance(value, numbers.Real) or type(value).__name__ == "Decimal":
        return float(value)
    return {"not a JSON value": f"{type(value).__module__}.{type(value).__name__}"}


def respond(
    find: Callable[[str], Any], method: str, params: Any
) -> tuple[str, BaseException | None]:
    """The `result` or `error` member of the reply, as JSON, and the exception behind an error."""
    try:
        function = find(method)
        if not callable(function):
            raise NotImplementedError(f"there is no function {method}")
        result = function(**params)
    except (Exception, SystemExit) as error:
        code = REFUSED if isinstance(error, ValueError) else FAILED
        code = NOT_IMPLEMENTED if isinstance(error, NotImplementedError) else code
        return error_member(code, describe(error)), error
    try:
        return '"result":' + json.dumps(result, default=as_json, skipkeys=True), None
    except (ValueError, RecursionError, OverflowError) as error:
        return error_member(FAILED, f"the answer cannot be written as JSON: {error}"), error


def error_member(code: int, message: str) -> str:
    return '"error":' + json.dumps({"code": code, "message": message})


def serve(find: Callable[[str], Any], requests: IO[bytes], replies: IO[bytes]) -> None:
    for line in filter(bytes.strip, requests):
        number = None
        try:
            request = json.loads(line)
            number = request.get("id")
            member, _ = respond(find, request["method"], request["params"])
        except (ValueError, RecursionError) as error:
            member = error_member(UNREADABLE, f"send one JSON object a line, in UTF-8: {error}")
        except (AttributeError, KeyError):
            member = error_member(
                NOT_A_REQUEST, 'a request is an object with "method" and "params"'
            )
        replies.write(f'{{"jsonrpc":"2.0","id":{json.dumps(number)},{member}}}\n'.encode())
        replies.flush()


def main(target: str) -> None:
    """Keep the real streams for the protocol, so that the target may print and read freely."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.stdout, sys.argv = sys.stderr, [target]
    try:
        module = load(target)
    except (Exception, SystemExit) as error:
        sys.exit(f"cannot load {target}: {describe(error)}")
    serve(lambda method: getattr(module, method, None), requests, replies)


if __name__ == "__main__":
    main(sys.argv[1])
