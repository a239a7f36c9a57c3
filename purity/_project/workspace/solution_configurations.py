"""Finds the projects that a solution's Release builds under another configuration or platform."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from purity._project.workspace.builds import Properties
from purity._project.workspace.disk import Disk
from purity._project.workspace.msbuild.document import read_document
from purity._project.workspace.paths import join, parent
from purity._project.workspace.solution_files import filtered_solution
from purity._project.workspace.text import read_source

_PROJECT = r'Project\("[^"]*"\)\s*=\s*"[^"]*"\s*,\s*"([^"]*)"\s*,\s*"([^"]*)"'
_MAPPING = r"(?im)^\s*(\{[\w-]+\})\.Release\|[^=\n]*\.ActiveCfg\s*=([^|\n]*)\|(.*)"

_Mapping = tuple[str, str, str]
"""A project as it is written, its configuration and its platform."""


def imposed_by(solution: str, disk: Disk) -> list[tuple[str, Properties]]:
    """The properties that a solution gives its projects, each with the project's path.

    Raises `InputError` if the solution cannot be read.
    """
    if solution.lower().endswith(".slnf"):
        solution, _ = filtered_solution(solution, disk)
    read = _in_xml if solution.lower().endswith(".slnx") else _in_text
    imposed = []
    for written, configuration, platform in dict.fromkeys(read(solution)):
        chosen = (("configuration", configuration, "release"), ("platform", platform, "anycpu"))
        properties = tuple(
            (name, value)
            for name, value, default in chosen
            if value.replace(" ", "").lower() not in (default, "", "*")
        )
        if properties and (project := disk.find(join(parent(solution), written))):
            imposed.append((project, properties))
    return imposed


def _in_text(solution: str) -> Iterator[_Mapping]:
    text = read_source(Path(solution))
    projects = {guid.lower(): written for written, guid in re.findall(_PROJECT, text)}
    for guid, configuration, platform in re.findall(_MAPPING, text):
        if written := projects.get(guid.lower()):
            yield written, configuration.strip(), platform.strip()


def _in_xml(solution: str) -> Iterator[_Mapping]:
    root = read_document(solution, "Solution")
    shared = root.findall("Configurations/ProjectType/*")
    for project in root.iter("Project"):
        rules = [rule for rule in (*shared, *project) if _holds_in_release(rule)]
        configurations, platforms = (
            [rule.get("Project", "") for rule in rules if rule.tag == tag] or [""]
            for tag in ("BuildType", "Platform")
        )
        for configuration in configurations:
            yield from ((project.get("Path", ""), configuration, name) for name in platforms)


def _holds_in_release(rule: Element) -> bool:
    return rule.get("Solution", "").partition("|")[0].lower() in ("", "*", "release")
