"""The `forecast` command. Commands import the library only when they run, so that help is instant."""

from typing import Any

import click

from forecast.errors import ForecastError
from forecast_cli.commands import (
    backtest,
    check,
    compare,
    data,
    diff,
    explain,
    fit,
    past_results,
    pollsters,
    races,
    run,
    score,
    trend,
)
from forecast_cli.text import printable, shown


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ForecastError as problem:
            raise click.ClickException(shown(problem.note)) from None
        except BrokenPipeError:
            raise
        except OSError as problem:
            raise click.ClickException(printable(f"{problem.filename or ''}: {problem.strerror or problem}.")) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=Commands,
    commands=[
        *(run.run, explain.explain, diff.diff, check.check, races.races),
        *(backtest.backtest, score.score, compare.compare, fit.fit, pollsters.pollsters),
        *(past_results.candidates, past_results.years),
        trend.trend,
        data.data,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100},
)
@click.version_option(package_name="election-forecast")
def main() -> None:
    """Forecast US elections from polls and fundamentals, and test the forecasts on past elections.

    Margins are Democrat minus Republican, in points. Data goes to stdout and notes to stderr.
    Nothing is written without --out.
    """
