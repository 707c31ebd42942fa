"""Exceptions of a user's code, in words."""

import re
import traceback
from pathlib import Path

from .vocabulary import Refusal

OWN_FOLDER = Path(__file__).parent


def trouble_of(error: BaseException) -> tuple[bool, str]:
    """Whether it is only a refusal, and its words."""
    return (True, str(error)) if isinstance(error, Refusal) else (False, users_traceback(error))


def users_traceback(error: BaseException) -> str:
    """Without the harness's own frames, and without folders, which would name the user in a result file."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if Path(frame.filename).parent != OWN_FOLDER]
    text = re.sub(r'File "[^"\n]*/', 'File "', "".join(report.format()).strip())
    return text.encode(errors="backslashreplace").decode()
