"""``emohelp predict``. It prints each recording's rows when they are done, and holds no others."""

import csv
import sys
from argparse import ArgumentParser

from emohelp.cli import options as shared
from emohelp.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    shared.add_audio(parser)
    add = parser.add_argument
    add("--model", help="light, standard, large or a model file; default: standard")
    add("--adapt", action="store_true", help="centre on this batch: one source, mixed emotions")
    add("--timeline", action="store_true", help="a row for each stretch of speech")
    add("--plot", metavar="FILE", help="save a picture; implies --timeline")


def run(
    audio: list[str],
    channel: int | None,
    model: str | None,
    adapt: bool,
    timeline: bool,
    plot: str | None,
) -> None:
    from emohelp.models import answers
    from emohelp.models.judges import judge_for
    from emohelp.report.export import as_text, write_picture

    shared.check_output(plot, "picture")
    timeline = timeline or bool(plot)
    clips, judge = answers.clips_of(audio, None, channel), judge_for(model)
    if plot and not judge.classes:
        raise InputError(f"--plot draws classes, but {judge.name} predicts {judge.target}")
    batch = answers.batch(judge, clips, adapt=adapt)
    columns, drawn, failed = answers.columns(judge, timeline=timeline), [], 0
    sheet = csv.writer(sys.stdout, lineterminator="\n")
    sheet.writerow(map(as_text, columns))
    for judged in batch:
        if isinstance(judged, InputError):
            print(f"emohelp: {judged}", file=sys.stderr)
            failed += 1
            continue
        rows = answers.rows(judge, judged, timeline=timeline)
        sheet.writerows(
            [round(c, 4) if isinstance(c, float) else as_text(c) for c in r] for r in rows
        )
        sys.stdout.flush()
        drawn += rows if plot else []
    if plot and drawn:
        import pandas as pd

        from emohelp.corpora.paths import readable
        from emohelp.report import figures

        table = pd.DataFrame(
            [[readable(str(file)), *rest] for file, *rest in drawn], columns=columns
        )
        write_picture(figures.timeline(table), plot)
    if failed:
        raise InputError(f"{failed} of {len(clips)} recordings got no answer")
