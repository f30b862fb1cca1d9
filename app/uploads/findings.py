"""The preview: the counts, the notes, and each table with the columns that were taken."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from ...data.readers import FilePreview, Preview
from ...data.readers.phrases import examples
from ..shell.widgets.text import notice, prose, small_print
from .form import Form
from .widgets import bound_widget

#: The title and help of each choice that a reader reports.
_CHOICES = {
    "source_column": ("Source", "The column with one end of each edge."),
    "target_column": ("Target", "The column with the other end of each edge."),
    "weight_column": ("Weight", "The strength of each edge. With none, every edge weighs 1."),
    "name_column": ("Name", "The attribute that names the nodes."),
    "node_column": ("Node", "The column that names the nodes."),
    "label_column": ("Label", "The column with each node's class."),
    "feature_column": ("Feature", "The column that names the features, as the graph does."),
    "target": ("To predict", "The column with each sample's class or number."),
    "test_target": ("To predict", "The column with each test sample's class or number."),
    "header": ("Header row", "Whether the first row names the columns."),
    "labels_header": ("Header row", "Whether the first row names the columns."),
    "features_as_rows": ("Features as rows", "Whether each row is a feature, not a sample."),
}
_ROWS_SHOWN, _LETTERS_SHOWN = 4, 200


def summary(form: Form, preview: Preview) -> None:
    if preview.counts:
        figures = _filled("<div><dt>{}</dt><dd>{:,}</dd></div>", preview.counts.items())
        st.html(f'<dl class="rw-counts">{figures}</dl>')
    if preview.error:
        bare = preview.counts.get("labelled") == 0 and "labels" not in form.files
        if bare:
            notice(f"{preview.error} Or name the classes below, and label it live.")
        else:
            notice(preview.error, "error")
    elif form.kind == "run" and preview.dataset:
        prose(f"{preview.dataset.title}. {preview.dataset.about}")
    elif preview.classes:
        prose(f"Classes: {examples(preview.classes, 12)}")


def notes(preview: Preview) -> None:
    with st.container(key="notes"):
        if preview.notes:
            items = _filled("<li>{}</li>", zip(preview.notes))
            st.html(f'<ul class="rw-notice rw-info rw-notes" aria-label="Notes">{items}</ul>')
        elif preview.files and preview.dataset:
            small_print("Nothing was merged, dropped or left unmatched.")


def tables(form: Form, preview: Preview) -> None:
    offered: set[str] = set()
    for file in _merged(preview.files):
        with st.container(border=True, gap="xsmall"):
            st.html(f'<p class="rw-prose rw-file">{escape(file.name)}</p>')
            with st.container(horizontal=True, vertical_alignment="bottom"):
                # The samples and the test samples share their layout.
                for keyword in (keyword for keyword in file.taken if keyword not in offered):
                    _choice(form, file, keyword)
                if "label_column" in file.taken:
                    _blank_label(form, file, preview)
            offered.update(file.taken)
            st.html(_first_rows(file))


def _merged(files: list[FilePreview]) -> list[FilePreview]:
    """A table that was consulted twice, for names and then for labels, is shown once."""
    merged: dict[object, FilePreview] = {}
    for file in files:
        earlier = merged.get((file.name, file.columns), file)
        merged[file.name, file.columns] = replace(earlier, taken=earlier.taken | file.taken)
    return list(merged.values())


def _choice(form: Form, file: FilePreview, keyword: str) -> None:
    title, help = _CHOICES[keyword]
    taken, key = file.taken[keyword], f"choice-{keyword}"
    choose = partial(form.choose, keyword, file_name=file.name)
    if isinstance(taken, bool):
        bound_widget(st.toggle, title, taken, choose, key=key, help=help)
        return
    # A reader that stopped early has not reported the later choices.
    column = taken or form.choices.get(keyword)
    bound_widget(
        st.selectbox,
        title,
        column if column in file.columns else "",
        choose,
        key=key,
        # An option, since a box that can be cleared is also cleared by Escape.
        options=["", *file.columns],
        format_func=lambda column: column or "(none)",
        help=help,
        width=150,
    )


def _blank_label(form: Form, file: FilePreview, preview: Preview) -> None:
    marked = form.choices.get("unlabelled") or ""
    bound_widget(
        st.selectbox,
        "Means no label",
        marked,
        lambda mark: form.choose("unlabelled", mark or None, file.name),
        key="choice-unlabelled",
        options=list(dict.fromkeys(["", *preview.classes, marked])),
        format_func=lambda mark: mark or "(empty, NA or ?)",
        help="A value such as unknown or -1 that marks a node with no label, in place of NA.",
        width=165,
    )


def _first_rows(file: FilePreview) -> str:
    """The table's first rows, with the role of each column that was taken."""
    roles = {column: _CHOICES[keyword][0] for keyword, column in file.taken.items()}
    shown = file.rows.head(_ROWS_SHOWN)
    head = _filled("<th>{}<small>{}</small></th>", ((name, roles.get(name, "")) for name in shown))
    body = "".join(
        f"<tr>{_filled('<td>{}</td>', ((str(cell)[:_LETTERS_SHOWN],) for cell in row))}</tr>"
        for row in shown.to_numpy()
    )
    return (
        '<div class="rw-first-rows" tabindex="0" role="group" aria-label="The first rows">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def _filled(template: str, rows: Iterable[Iterable[object]]) -> str:
    """``template`` filled with each row in turn. Text is escaped."""
    return "".join(
        template.format(*(escape(part) if isinstance(part, str) else part for part in row))
        for row in rows
    )
