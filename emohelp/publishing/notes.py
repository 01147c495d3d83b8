"""Say on each page where its numbers come from, unless they are this build's of the study."""

from collections.abc import Collection, Mapping
from pathlib import Path

from emohelp.study.plan import chapters
from emohelp.study.results import Results
from emohelp.study.session import Session

SYNTHETIC = "Demo on synthetic speech and text: no number here says anything of real speech."


def notes(work: Path, executed: Collection[str], kept: Mapping[str, str]) -> dict[str, str]:
    """The note of each chapter that needs one. ``work`` also holds earlier builds' chapters."""
    runs = {
        record.parent.name: Results.read(record.parent) for record in work.glob("*/*/*/run.json")
    }
    found = {}
    for name, chapter in chapters().items():
        parts = []
        if name in executed:
            read = Session(name, str(work)).sources().glob("*")
            parts.append(_sources(sorted(path.name for path in read), runs, executed))
        elif (work / chapter.page).exists():
            parts.append("Not re-executed: this chapter is from an earlier build into this folder.")
        else:
            parts.append(f"Not re-executed, because {kept[name]}. This is the stored chapter.")
        if run := runs.get(name):
            if changed := _changes(name, run):
                parts.append(
                    f"Executed with {changed}. The fixed text describes the default study."
                )
            parts.append(caveat(run))
        if note := " ".join(filter(None, parts)):
            found[name] = note
    return found


def caveat(results: Results) -> str:
    """What a run could not do itself. A second line names the experiments that are stored."""
    lines = [f"The system {name} is left out: {why}." for name, why in results.left_out.items()]
    if results.reused:
        total = len(results.evaluations) + len(results.tables)
        lines.append(
            f"{len(results.reused)} of its {total} experiments were not re-executed, and show stored "
            f"results. Not available: {', '.join(sorted(set(results.reused.values())))}."
            f"\nStored: {'; '.join(results.reused)}."
        )
    return " ".join(lines)


def _sources(names: list[str], runs: Mapping[str, Results], executed: Collection[str]) -> str:
    """Which of the runs that a chapter reads are new and which old, unless all are the former."""
    groups: dict[str, list[str]] = {}
    for name in names:
        kind = "Stored, with the study's own parameters"
        if run := runs.get(name):
            kind = "New in this build" if name in executed else "From an earlier build"
            kind += ", but for some stored experiments" * bool(run.reused)
            kind += f", with {changed}" if (changed := _changes(name, run)) else ""
        groups.setdefault(kind, []).append(name)
    if groups.keys() <= {"New in this build"}:
        return ""
    listed = " ".join(f"{kind}: {', '.join(some)}." for kind, some in sorted(groups.items()))
    return f"This page draws on other chapters' results. {listed}"


def _changes(name: str, run: Results) -> str:
    defaults = chapters()[name].settings()
    return ", ".join(
        f"{key} = {without_folders(value)}"
        for key, value in run.parameters.items()
        if value != defaults.get(key)
    )


def without_folders(value: object) -> object:
    """A parameter's value for a page that may be published: a path keeps only its last name."""
    if isinstance(value, list):
        return [without_folders(item) for item in value]
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
