"""`baseout validate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import baseout as bo
from baseout.cli.game_options import GameOptions
from baseout.cli.options import Format, FormatOption, SeedOption, ThreadsOption
from baseout.cli.output import show_frame, show_record
from baseout.data.writing import REPORT_PAGE
from baseout.model.progress import progress_bar

FAILED = 1


def command(
    game_options: GameOptions,
    report: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="Also write the verdict as a page of charts."),
        REPORT_PAGE,
    ] = None,
    effort: Annotated[
        float, Option(metavar="X", help="Simulate this many times the usual number of games.")
    ] = 1.0,
    seed: SeedOption = None,
    threads: ThreadsOption = None,
    form: FormatOption = Format.TABLE,
) -> int:
    """Hold the simulator against the solver, and the basic model against real earned runs.

    The exit status is 1 if a check fails.
    """
    with progress_bar(1, "the checks", counted=False) as advance:
        result = bo.validate(
            game_options.game(), seed=seed, threads=threads, effort=effort, progress=advance
        )
    checks = result.to_frame()
    if form is Format.CSV:
        show_frame(checks, form)
    else:
        graded = checks.pop("graded")
        record = {
            "passed": result.passed,
            "checks": checks[graded],
            "ungraded": checks.loc[~graded, ["name", "detail"]],
            "seed": result.seed,
            "false_alarm": result.false_alarm,
        }
        show_record(record, form, str(result), result.about)
    if report is not None:
        bo.write_report(result, report)
    return 0 if result.passed else FAILED
