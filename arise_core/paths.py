"""Where the bundled files and the user's own files live."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
ASSETS = _ROOT / "assets"
PAGES = _ROOT / "pages"


def home() -> Path:
    """The folder of saved runs and caches. `ARISE_HOME` moves it."""
    return Path(os.environ.get("ARISE_HOME") or user_data_path("arise")).expanduser()
