"""Dual averaging with the group lasso (Yang, Xu, King and Lyu, 2010)."""

from ...arrays import Floats
from ..settings import FORGETTING, GAMMA, GROUP_PENALTY
from .dual_averaging import DualAveraging
from .thresholds import Groups


class DAGL(DualAveraging):
    """Shrink each group of d entries of ḡ by [1 − λ√d/‖group‖]₊, then scale by −√t/γ."""

    name = "da-gl"
    title = "DA-GL"
    about = "Averages all gradients, then keeps or drops whole groups: pixel blocks or pathways."
    formula = r"w_G = \left[1 - <group_penalty> \sqrt{|G|} / \|\bar g_G\|\right]_+ z_G"
    parameters = (GAMMA, GROUP_PENALTY, FORGETTING)

    def start(self) -> None:
        super().start()
        self._groups = Groups(self.graph, self.groups)

    def constrain(self, z: Floats) -> Floats:
        return self._groups.shrink(z, self.scale * self.settings["group_penalty"])
