"""What keeps a start button off."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from arise_core.dashboard.text import plain
from arise_core.errors import AriseError


class Obstacles(list[str]):
    def attempt(self, part: Callable[[], Any]) -> Any:
        """Draw a part of the page. If it raises, say why in its place and give None."""
        try:
            return part()
        except AriseError as error:
            st.warning(plain(error), icon=":material/edit_note:")
            self.append(str(error))
            return None

    def start_button(self, label: str) -> dict[str, Any]:
        """The keywords of a button that says why it is off."""
        look = {"label": label, "type": "primary", "icon": ":material/play_arrow:"}
        return look | {"disabled": bool(self), "help": plain(self[0]) if self else None}
