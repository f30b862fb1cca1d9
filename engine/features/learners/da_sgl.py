"""Dual averaging with the sparse group lasso (Yang, Xu, King and Lyu, 2010)."""

from dataclasses import replace

from ...arrays import Floats
from ..settings import FORGETTING, GAMMA, GROUP_PENALTY, L1
from .da_gl import DAGL
from .thresholds import soft_threshold


class DASGL(DAGL):
    """Soft-threshold ḡ at λ, then shrink its groups as DA-GL does."""

    name = "da-sgl"
    title = "DA-SGL"
    about = "Averages all gradients, then drops weak features and weak groups."
    formula = (
        r"h = \operatorname{soft}(\bar g, <l1>), \quad w_G = -\tfrac{\sqrt t}{\gamma}"
        r"\left[1 - <group_penalty> \sqrt{|G|} / \|h_G\|\right]_+ h_G"
    )
    parameters = (
        GAMMA,
        replace(L1, default=0.015),
        replace(GROUP_PENALTY, default=0.015),
        FORGETTING,
    )

    def constrain(self, z: Floats) -> Floats:
        return super().constrain(soft_threshold(z, self.scale * self.settings["l1"]))
