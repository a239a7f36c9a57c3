"""Reads the compiler's options from an evaluated project, and from its response files."""

from purity._base.errors import InputError, Notice
from purity._base.language import Language, Version
from purity._project.workspace.msbuild.properties import Evaluation
from purity._project.workspace.msbuild.unknowns import UNKNOWN
from purity._project.workspace.paths import join
from purity._project.workspace.response_files import CompilerOptions, version_named
from purity._project.workspace.text import cause_of


def response_options(evaluation: Evaluation) -> tuple[CompilerOptions, bool]:
    """Also says whether every response file could be read."""
    scope, options, are_whole = evaluation.scope, CompilerOptions(), True
    for written in evaluation.get("CompilerResponseFile").split(";"):
        if written.strip() and UNKNOWN not in written:
            path = join(scope.folder, written)
            try:
                options.read(scope.disk.find(path) or path, scope.disk)
            except InputError as error:
                evaluation.notices.add(Notice(path, cause_of(error, path), unread=True))
                are_whole = False
    return options, are_whole


def language_of(evaluation: Evaluation, options: CompilerOptions) -> Language:
    """A response file has the last word. What cannot be evaluated is a question."""
    machine = evaluation.scope.machine
    written = options.version or evaluation.get("LangVersion")
    if UNKNOWN in written:
        version = oldest = machine.inquiry.ask(
            "the language version", sorted(Version, reverse=True)
        )
    else:
        version = version_named(written, machine.newest_language())
        oldest = version_named(written, machine.oldest_language(evaluation.get("TargetFramework")))
    older = tuple(other for other in Version if oldest <= other < version)
    if options.is_checked is not None:
        return Language(version, options.is_checked, older)
    if UNKNOWN in evaluation.get("CheckForOverflowUnderflow"):
        return Language(version, machine.guess("arithmetic is checked"), older)
    return Language(version, evaluation.is_set("CheckForOverflowUnderflow"), older)
