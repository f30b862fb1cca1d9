"""The gallery of guided tours."""

from base64 import b64encode
from functools import cache
from pathlib import Path

import streamlit as st

from ..shell.visit import visit
from ..shell.widgets.text import prose, small_print
from . import TOURS

_PICTURES = Path(__file__).parent / "pictures"


def show() -> None:
    st.title("Tours", anchor=False)
    prose(
        "Each tour plays a real run and pauses at a few captions. Press F to present it in full "
        "screen, Space to go on, and Page Down or a clicker to jump ahead."
    )
    cards = st.grid(min_column_width=270)
    for tour in TOURS.values():
        with cards.container(border=True, height="stretch", key=f"tour-{tour.name}"):
            st.html(_picture(tour.name))
            page = visit().pages[tour.setup.spec.dataset.task]
            st.page_link(page, label=f"**{tour.title}**", query_params={"tour": tour.name})
            small_print(tour.about)


@cache
def _picture(name: str) -> str:
    content = b64encode((_PICTURES / f"{name}.webp").read_bytes()).decode()
    return f'<img class="rw-cover" alt="" src="data:image/webp;base64,{content}">'
