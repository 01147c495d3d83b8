"""Each command: one call of the library, and its output. Imports wait until they are needed."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import emohelp
from emohelp.errors import BatchError, require_choice

_PICTURES = (".png", ".pdf", ".svg", ".jpg")


def book(parameters: list[list[str]], **options: Any) -> None:
    from emohelp.publishing import build_book

    print(f"The book is at {build_book(parameters=dict(parameters), **options)}")


def data(names: list[str]) -> None:
    from emohelp import corpora

    if not names:
        print(corpora.overview()[["name", "language", "present", "title"]].to_string(index=False))
    for name in names:
        print(f"{name}: verified in {corpora.fetch(name)}")


def evaluate(as_json: bool, figure: str | None, **options: Any) -> None:
    from emohelp.report import text

    _check_suffix(figure, _PICTURES)
    result = emohelp.evaluate(**options)
    condition = {name: options[name] for name in ("system", "adapt")}
    print(json.dumps(condition | result.summary()) if as_json else text.report(result, **condition))
    if figure:
        from emohelp.report import figures

        figures.save(figures.confusions({options["system"]: result}), figure)


def train(out: str, **options: Any) -> None:
    from emohelp.models.files import check_destination

    check_destination(out)
    model = emohelp.train(**options)
    emohelp.save(model, out)
    print(f"Saved a {model.name} model of {', '.join(model.classes_)} to {out}")


def predict(plot: str | None, timeline: bool, **options: Any) -> None:
    from emohelp.report import export

    def write(table: Any) -> None:
        export.write_csv(table.round(4), sys.stdout)
        if plot and len(table):
            from emohelp.report import figures

            figures.save(figures.timeline(table), plot)

    _check_suffix(plot, _PICTURES)
    _keeping_the_rest(lambda: emohelp.predict(timeline=timeline or bool(plot), **options), write)


def features(out: str, **options: Any) -> None:
    from emohelp.report import export

    def write(table: Any) -> None:
        if len(table):
            export.write_features(table, out)

    _check_suffix(out, (".npz", ".csv"))
    _keeping_the_rest(lambda: emohelp.extract_features(**options), write)


def _keeping_the_rest(work: Callable[[], Any], write: Callable[[Any], None]) -> None:
    """Write the good recordings' results, also when bad ones end the command with an error."""
    try:
        write(work())
    except BatchError as error:
        write(error.results)
        raise


def _check_suffix(path: str | None, suffixes: tuple[str, ...]) -> None:
    if path:
        require_choice(f"extension of {path}:", Path(path).suffix.lower(), suffixes)
