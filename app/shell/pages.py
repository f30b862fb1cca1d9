"""The dashboard's pages."""

#: The top bar: each page's title, by its name in links. The first is the home page.
TITLES = {
    "nodes": "Node prediction",
    "features": "Feature learning",
    "learn": "Learn",
    "data": "Your data",
    "label": "Label it live",
}
#: The pages that Learn leads to. Each also answers requests to ``<name>/ask/…``, with no rerun.
HANDS_ON = {"play": "Play", "draw": "Draw"}
#: Names that links may still use for a page.
ALIASES = {"nodes": "", "tours": "learn"}
