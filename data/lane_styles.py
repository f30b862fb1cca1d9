"""How each lane of a race is drawn, in the player and in a paper. Dashes back the colours."""

from typing import Any

#: Each lane's colour, and its dash by Plotly's name.
LANE_STYLES = (
    ("#7470f2", "solid"),
    ("#dd7f0e", "dash"),
    ("#0f9d82", "dashdot"),
    ("#e0529c", "longdash"),
    ("#3a4154", "dot"),
    ("#3fa9dd", "longdashdot"),
    ("#a0674b", "solid"),
    ("#9a9d12", "dash"),
    ("#c8332b", "dashdot"),
    ("#8b93a3", "longdash"),
    ("#14508c", "dot"),
)

#: Those dashes in Matplotlib's spelling.
DASHES: dict[str, Any] = {
    "solid": "-",
    "dash": "--",
    "dot": ":",
    "dashdot": "-.",
    "longdash": (0, (7, 2)),
    "longdashdot": (0, (7, 2, 1, 2)),
}
