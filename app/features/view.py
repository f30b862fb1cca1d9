"""The feature task, as the shell sees it."""

from ...data.spec import FeatureRun
from ..scene.view import TaskView
from .charts import feature_charts
from .game import feature_game
from .lanes import feature_parts, views_of
from .stills import feature_legend, feature_marks
from .values import VALUES
from .warning import feature_warning

VIEW = TaskView[FeatureRun](
    task="features",
    panels={
        "Results": {
            "Support": f"{__package__}.panels.support",
            "Test": f"{__package__}.panels.held_out",
        },
        "Explain": {
            "How it works": f"{__package__}.panels.formulas",
            "Projection": f"{__package__}.panels.projection",
        },
    },
    game=feature_game,
    parts=feature_parts,
    views=views_of,
    charts=feature_charts,
    still_marks=feature_marks,
    still_legend=feature_legend,
    values=VALUES,
    findings=f"{__package__}.findings",
    warning=feature_warning,
)
