"""One run of the Streamlit page: the frame, the top bar, and whichever page is open."""

from functools import partial
from pathlib import Path

import streamlit as st

from .pages import TITLES, gallery, labelling, own_data, runs
from .session.visit import visit
from .session.work import working

_UI = Path(__file__).parent / "ui"
_STYLE = f"<style>{(_UI / 'page.css').read_text(encoding='utf-8')}</style>"
_LOGO = (_UI / "logo.svg").read_text(encoding="utf-8")
_ICON = (_UI / "icon.svg").read_text(encoding="utf-8")

_PAGES = {
    "nodes": partial(runs.show, "nodes"),
    "features": partial(runs.show, "features"),
    "tours": gallery.show,
    "data": own_data.show,
    "label": labelling.show,
}


def show() -> None:
    st.set_page_config(page_title="Roundwise", page_icon=_ICON, layout="wide")
    st.logo(_LOGO, icon_image=_ICON)
    st.html(_STYLE)
    state = visit()
    state.pages = {
        name: st.Page(_PAGES[name], title=title, url_path=name, default=name == "nodes")
        for name, title in TITLES.items()
    }
    page = st.navigation(list(state.pages.values()), position="top")
    with working():
        page.run()
    state.page = page.url_path or "nodes"
