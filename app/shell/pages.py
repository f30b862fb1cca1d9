"""The pages in the top bar."""

#: Each page's title, by its name in links. The first is the home page.
TITLES = {
    "nodes": "Node prediction",
    "features": "Feature learning",
    "tours": "Tours",
    "data": "Your data",
    "label": "Label it live",
}
