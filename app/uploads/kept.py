"""What the server keeps for this visitor: for how long, and the buttons that delete it."""

from functools import partial
from html import escape

import streamlit as st

from ...data.storage.uploads import DAYS
from ...engine.errors import InputError
from ..shell.visit import visit
from ..shell.widgets.text import notice, small_print
from .files import size_text
from .saved import SavedUploads


def show(uploads: SavedUploads) -> None:
    size = uploads.store.size
    small_print(
        f"The server keeps your files{f' ({size_text(size)})' * bool(size)} until {DAYS} days "
        "after your last visit. Only this browser can open them, and a link gives nobody else "
        "the data."
    )
    datasets = uploads.datasets()
    if datasets:
        with st.expander(f"Datasets that you have run ({len(datasets)})", key="kept-datasets"):
            for name, dataset in reversed(datasets.items()):
                files = ", ".join(file.name for file in dataset.form.files.values())
                with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                    st.html(f'<p class="rw-small">{escape(files)}</p>')
                    if st.button("Open", key=f"open-{name}", type="tertiary", help="Plays it."):
                        visit().go(dataset.task, dataset=name)
                    st.button(
                        "Delete",
                        key=f"delete-{name}",
                        type="tertiary",
                        help="Deletes this dataset, and its files unless they are still in use.",
                        on_click=partial(uploads.forget, name),
                    )
    if size:
        delete_button(uploads)


def unsaved_text(uploads: SavedUploads) -> str | None:
    reason = uploads.store.trouble
    return reason and (
        f"Your latest uploads and choices are not saved, because {reason}. You can use them, but "
        "they may be gone when you come back."
    )


def delete_button(uploads: SavedUploads) -> None:
    with st.popover("Delete my uploads", icon=":material/delete:", type="tertiary"):
        small_print(
            "This deletes all your files from the server, with the datasets run from them. "
            "Labelling sessions have their own copy of the graph, and stay."
        )
        confirmed = st.button("Delete them all", help="It cannot be undone.")
    if confirmed:
        try:
            uploads.store.delete()
        except InputError as error:
            notice(str(error), "error")
        else:
            st.session_state.pop("forms", None)
            st.query_params.clear()
            visit().go("data")
