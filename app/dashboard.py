"""One run of the Streamlit page: the frame, the top bar, and whichever page is open."""

from functools import partial
from pathlib import Path

import streamlit as st

from .labelling import page as labelling
from .lessons import gallery
from .shell import run_page
from .shell.pages import TITLES
from .shell.visit import visit
from .shell.widgets.inbox import receiving
from .shell.work import working
from .uploads import page as uploads
from .views import VIEWS

_SHELL = Path(__file__).parent / "shell"
_STYLE = f"<style>{(_SHELL / 'page.css').read_text(encoding='utf-8')}</style>"
_LOGO = (_SHELL / "logo.svg").read_text(encoding="utf-8")
_ICON = (_SHELL / "icon.svg").read_text(encoding="utf-8")

_PAGES = {
    **{task: partial(run_page.show, view) for task, view in VIEWS.items()},
    "tours": gallery.show,
    "data": uploads.show,
    "label": labelling.show,
}


def show() -> None:
    st.set_page_config(page_title="Roundwise", page_icon=_ICON, layout="wide")
    st.logo(_LOGO, icon_image=_ICON)
    st.html(_STYLE)
    visitor = visit()
    visitor.pages = {
        name: st.Page(_PAGES[name], title=title, url_path=name, default=name == "nodes")
        for name, title in TITLES.items()
    }
    page = st.navigation(list(visitor.pages.values()), position="top")
    with receiving(), working():
        page.run()
    visitor.page = page.url_path or "nodes"
