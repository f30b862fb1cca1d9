"""The page's colours. The server reads them before it listens, so this imports nothing."""

#: Under the names of Streamlit's theme options.
THEMES = {
    "light": {
        "primaryColor": "#4f46e5",
        "backgroundColor": "#ffffff",
        "secondaryBackgroundColor": "#f5f6fa",
        "textColor": "#1b2030",
    },
    "dark": {
        "primaryColor": "#9b9cfa",
        "backgroundColor": "#0e1118",
        "secondaryBackgroundColor": "#171b27",
        "textColor": "#e8eaf2",
    },
}
