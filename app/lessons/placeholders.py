"""A lesson's words, in which ``{name}`` stands for a value from the run.

A placeholder is only ever looked up in a table. ``{name.2}`` is that value in the second lane.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

from ...data.spec import Run, Spec
from ...data.titles import value_text
from ...engine.errors import InputError
from ...engine.parameters import Number
from ..scene.values import COMMON, Value
from ..views import view_of

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_NAME = re.compile(r"(\w+)(?:\.([1-9]))?")


class LineError(InputError):
    """A mistake at one line of a lesson."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(line, message)
        self.line, self.message = line, message

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}"


@dataclass(frozen=True)
class Words:
    """A caption or a question, as its lines by their numbers in the file."""

    lines: Mapping[int, str]

    @property
    def has_placeholders(self) -> bool:
        return any(found[1] for line in self.lines.values() for found in _BRACES.finditer(line))

    @property
    def text(self) -> str:
        """With its placeholders left as they are."""
        return re.sub(r"([{}])\1", r"\1", " ".join(self.lines.values()))

    def mistakes(self, specs: Sequence[Spec]) -> Iterator[LineError]:
        """Those that show without running anything."""
        for line, text in self.lines.items():
            for found in _BRACES.finditer(text):
                try:
                    if found[0] not in ("{{", "}}"):
                        _look_up(found, specs)
                except InputError as error:
                    yield LineError(line, str(error))

    def filled(self, runs: Sequence[Run], round_number: int) -> str:
        def value(line: int, found: re.Match[str]) -> str:
            if found[0] in ("{{", "}}"):
                return found[0][0]
            lane, read = _look_up(found, [run.spec for run in runs])
            try:
                return read(runs[lane], min(round_number, runs[lane].trace.rounds))
            except InputError as error:
                raise LineError(line, f"{found[0]} has no value here. {error}") from None

        return " ".join(_BRACES.sub(partial(value, at), text) for at, text in self.lines.items())


def values_of(spec: Spec) -> dict[str, Value]:
    """What each name stands for in a run of this spec."""
    values = {**COMMON, **view_of(spec).values}
    settings = (each.name for each in spec.declared if each.name not in values)
    return values | {name: partial(_setting, name) for name in settings}


def _look_up(found: re.Match[str], specs: Sequence[Spec]) -> tuple[int, Value]:
    if found[1] is None:
        raise InputError(f"This {found[0]} has no partner. Write {found[0] * 2} for a plain brace.")
    if not (named := _NAME.fullmatch(found[1].strip().lower())):
        raise InputError(
            f"{found[0][:40]} is not a placeholder. One is a name, as in {{mistakes}}, or a name "
            "and a lane, as in {mistakes.2}. Write {{ and }} for plain braces."
        )
    name, lane = named[1], int(named[2] or 1) - 1
    if lane >= len(specs):
        raise InputError(f"{found[0]} names lane {lane + 1}, and this step has {len(specs)}.")
    values = values_of(specs[lane])
    if name not in values:
        near = get_close_matches(name, values, 1)
        hint = f"Did you mean {{{near[0]}}}?" if near else f"It has {', '.join(sorted(values))}."
        raise InputError(f"This run has no value {{{name[:40]}}}. {hint}")
    return lane, values[name]


def _setting(name: str, run: Run, _: int) -> str:
    parameter = next((each for each in run.spec.parameters() if each.name == name), None)
    if parameter is None:
        raise InputError("That setting does not apply to this data.")
    value = run.spec.values()[name]
    if isinstance(parameter, Number):
        return value_text(parameter, value)
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
