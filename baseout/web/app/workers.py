"""Answering a form in a worker process, which can be stopped when its time is up.

A thread cannot be stopped, and a process that crashes takes no other user's question with it.
"""

import importlib
import logging
from typing import NamedTuple

import anyio
import anyio.to_process

from baseout.model.blas import one_blas_thread
from baseout.model.errors import BaseoutError, collected_notes
from baseout.web.app.form import FieldError, Form, Upload
from baseout.web.rendering import render

# The module of the function that answers each question. Only workers import them, so that the
# server starts at once.
QUESTIONS = {
    **dict.fromkeys(["roster", "order", "card", "luck", "explorer"], "team_screen"),
    **dict.fromkeys(["games", "review"], "game_screen"),
    **dict.fromkeys(["teams", "club_forecast", "sheet_forecast"], "matchup_screen"),
}
_server_log = logging.getLogger("uvicorn.error")


class Answer(NamedTuple):
    """A piece of the page, as a template and its values."""

    template: str
    values: dict[str, object]


async def answered(question: str, form: Form, seconds: float) -> str:
    """The answer as HTML. The `seconds` include any wait for a free worker."""
    try:
        with anyio.fail_after(seconds):
            return await anyio.to_process.run_sync(answer_as_html, question, form, cancellable=True)
    except TimeoutError:
        raise FieldError(
            "",
            f"this was stopped at the limit of {seconds:g} seconds: try again, or with fewer "
            "batters or a smaller file",
        ) from None
    except FieldError:
        raise
    except Exception as error:
        # Its message might quote a user's file, so only its kind is logged.
        _server_log.error("%s failed with %s", question, type(error).__name__)
        raise FieldError("", f"baseout failed on this ({type(error).__name__})") from error


async def warm_up() -> None:
    """Have a worker load and compile what a coach needs, while he is still choosing a file."""
    batters = [f"{name},40,{hits},2,1,1,6,9,1" for hits, name in enumerate("ABCDEFGHIJ", 8)]
    sheet = "\n".join(["Name,AB,H,2B,3B,HR,BB,SB,CS", *batters]).encode()
    places = list(map(str, range(len(batters))))
    choices = {"rules": "little-league", "run_cap": "3", "dugout": "home", "whose_order": "best"}
    texts = {name: [text] for name, text in (choices | {"steals": "on"}).items()}
    form = Form(texts | {"here": places, "order": places}, {"sheets": [Upload("warm.csv", sheet)]})
    for question in ("order", "card"):
        await anyio.to_process.run_sync(answer_as_html, question, form, cancellable=True)


@one_blas_thread()
def answer_as_html(question: str, form: Form) -> str:
    screen = importlib.import_module(f"{__package__}.{QUESTIONS[question]}")
    try:
        with collected_notes() as notes:
            answer: Answer = getattr(screen, question)(form)
    except BaseoutError as error:
        raise FieldError("", str(error)) from error
    return render(answer.template, notes=notes, **answer.values)
