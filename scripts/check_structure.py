#!/usr/bin/env python3
"""Finds what the compiler cannot, since it sees one source at a time and all of services/ is on every include path.

That is a header of a library that the source's CMake target does not link, libraries that link in a circle, and two
types of one name, of which the linker would keep one destructor for both.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
PRODUCT = [TOP / name for name in ("services", "dbus", "cli", "manual")]
INCLUDE_PATH = [TOP / "services", TOP / "cli", TOP]


def files_named(pattern: str) -> list[Path]:
    return sorted(path for folder in PRODUCT for path in folder.rglob(pattern) if "node_modules" not in path.parts)


class Targets:
    """What the CMake files say, in the calls of cmake/targets.cmake and target_link_libraries()."""

    def __init__(self) -> None:
        self.links: dict[str, set[str]] = defaultdict(set)
        self.owners: dict[Path, str] = {}  # of a folder, or of a main.cpp
        for file in files_named("CMakeLists.txt"):
            for command, arguments in re.findall(r"^\s*(\w+)\(([^)]*)\)", file.read_text(), re.MULTILINE):
                self.read_call(file.parent, command, arguments.split())

    def read_call(self, folder: Path, command: str, words: list[str]) -> None:
        if command == "bubbles_library":
            target = "bubbles_" + words[0]
            self.owners[folder / words[1]] = target
        elif command in ("bubbles_program", "add_executable"):
            target = self.owners[folder / "main.cpp"] = words[0]
        elif command == "target_link_libraries":
            target = words[0]
        else:
            return
        self.links[target].update(word for word in words[1:] if word.startswith("bubbles_"))

    def owner_of(self, file: Path) -> str | None:
        return next((self.owners[path] for path in (file, *file.parents) if path in self.owners), None)

    def reach(self) -> dict[str, set[str]]:
        """For each target, itself and all that it links at any remove."""
        reached: dict[str, set[str]] = {}
        for target in graphlib.TopologicalSorter(self.links).static_order():
            reached[target] = {target}.union(*(reached[linked] for linked in self.links.get(target, ())))
        return reached


def headers_of(file: Path) -> Iterator[tuple[int, Path]]:
    """Ours, each with its line's number. Generated ones are not in the tree."""
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if include := re.match(r'#include "(.+)"', line):
            candidates = (folder / include[1] for folder in (file.parent, *INCLUDE_PATH))
            if header := next(filter(Path.is_file, candidates), None):
                yield number, header.resolve()


def faults(targets: Targets) -> Iterator[str]:
    reach = targets.reach()
    for file in files_named("*.[ch]pp"):
        user = targets.owner_of(file)
        if user is None:
            yield f"{file.relative_to(TOP)}: no library or program has this file"
            continue
        for number, header in headers_of(file):
            if (used := targets.owner_of(header)) not in reach[user]:
                yield f"{file.relative_to(TOP)}:{number}: {user} does not link {used}, which has {header.name}"


def shared_types_of(file: Path) -> Iterator[str]:
    namespaces: list[str] = []
    for line in file.read_text().splitlines():
        if opened := re.fullmatch(r"namespace ?([\w:]*) \{", line):
            namespaces.append(opened[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (defined := re.match(r"(?:struct|class|enum class|enum) (\w+)( final)?( :.*| \{)", line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


def name_clashes() -> Iterator[str]:
    homes: dict[str, Path] = {}
    for file in files_named("*.[ch]pp"):
        for name in shared_types_of(file):
            if homes.setdefault(name, file) != file:
                yield f"{file.relative_to(TOP)}: {name} is also a type of {homes[name].relative_to(TOP)}"


def main() -> int:
    try:
        found = [*faults(Targets()), *name_clashes()]
    except graphlib.CycleError as cycle:
        found = ["libraries link in a circle: " + ", ".join(cycle.args[1])]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
