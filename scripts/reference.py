"""Writes docs/api.md from the public docstrings: `python -m scripts.reference`."""

import importlib
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
PACKAGES = ("forecast", "backtests", "historical_data", "reports")
INTRODUCTION = """# API reference

`python -m scripts.reference` makes this page from the docstrings. Import each name from its package, as in
`from forecast import run`. The examples assume those imports, with NumPy as `np` and pandas as `pd`.
They run in a copy of [`docs/examples`](examples)."""


def public() -> Iterator[tuple[str, Any]]:
    """Each package's functions and then its classes, by their full names. Constants have no docstring to show."""
    for package in PACKAGES:
        module = importlib.import_module(package)
        for is_kind in (inspect.isfunction, inspect.isclass):
            names = [name for name in module.__all__ if is_kind(inspect.unwrap(getattr(module, name)))]
            yield from ((f"{package}.{name}", getattr(module, name)) for name in sorted(names))


def members(owner: Any) -> dict[str, Any]:
    """A class's own public methods and properties, where they have a docstring."""
    own = vars(owner).items() if inspect.isclass(owner) else ()
    shown = {name: m for name, m in own if inspect.isfunction(m) or isinstance(m, property | cached_property)}
    return {name: member for name, member in shown.items() if not name.startswith("_") and member.__doc__}


def page() -> str:
    entries = dict(public())
    parts = [INTRODUCTION]
    for package in PACKAGES:
        links = [_link(name) for name in entries if name.startswith(f"{package}.")]
        parts.append(f"**{package}:** {', '.join(links)}")
    for name, entry in entries.items():
        parts += [f"## {name}", *_call(name, entry), _markdown(entry)]
        for member_name, member in members(entry).items():
            full_name = f"{entry.__name__}.{member_name}"
            parts += [f"### {full_name}", *_call(full_name, member), _markdown(member)]
    return "\n\n".join(parts) + "\n"


def _link(name: str) -> str:
    return f"[{name.partition('.')[2]}](#{name.replace('.', '').lower()})"


def _call(name: str, entry: Any) -> list[str]:
    """The signature without its types. A class has one only if its docstring invites users to make one."""
    if not callable(entry) or (inspect.isclass(entry) and "Parameters\n" not in entry.__doc__):
        return []
    parameters = [p.replace(annotation=p.empty) for p in inspect.signature(entry).parameters.values()]
    signature = str(inspect.Signature([p for p in parameters if p.name != "self"]))
    return [f"`{name}{re.sub(r'<factory>|<function .*? at 0x[0-9a-fA-F]+>', '...', signature)}`"]


def _markdown(entry: Any) -> str:
    summary, *sections = re.split(r"\n+(\w+)\n-{3,}\n", inspect.getdoc(entry))
    parts = [re.sub(r"(?m)(?:(?<=\n\n)|(?<=\.\n))([a-z_]+): ", r"- `\1`: ", summary)]  # a class's list of fields
    for heading, text in zip(sections[::2], sections[1::2], strict=True):
        if heading == "Examples":
            parts.append(f"```pycon\n{text}\n```")
        elif heading in ("Parameters", "Attributes"):
            parts.append("\n".join(_item(item) for item in re.split(r"\n(?=\S)", text)))
        else:
            parts.append(f"**{heading}.** {text}")
    return "\n\n".join(parts)


def _item(text: str) -> str:
    """One parameter: its names, then any type or words after a colon, then any indented lines."""
    head, *lines = (line.strip() for line in text.splitlines())
    names, _, words = head.partition(" : ")
    if words and lines and lines[0][:1].isupper() and not words.endswith("."):
        return f"- `{names}` ({words}): {' '.join(lines)}"
    return f"- `{names}`: {' '.join([words, *lines]).strip()}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
