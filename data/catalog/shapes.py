"""The four connected shapes of the grid benchmark."""

import numpy as np

from ...engine.arrays import Bools

SIDE = 33

_SPRIG = """
....#....
....#...#
#...#..##
##..#.##.
.##.###..
..###....
....#.#..
....###..
....#....
"""

_HEART = """
.##...##.
####.####
#########
#########
.#######.
..#####..
...###...
....#....
"""

_SPIRAL = """
.......########.....
.....###......###...
...###..........##..
..##.............##.
.##...............#.
.#.....######.....#.
##....##....###.....
#....##.......##....
#....#.........##...
#....#....#.....#...
#....##..##.....#...
##....####......#...
.#.............##...
.##...........##....
..##.........##.....
...###.....###......
.....#######........
"""

_FISH = """
.......####.........
.....########.....##
...###########...###
.##############.####
###.###############.
###################.
.##############.####
...###########...###
.....########.....##
.......####.........
........###.........
"""

# Each drawing with its top left pixel: off centre, so that it has somewhere to move to.
_PLACED = {26: (_SPRIG, 6, 6), 46: (_HEART, 7, 17), 92: (_SPIRAL, 2, 3), 132: (_FISH, 5, 6)}


def shape(size: int) -> Bools:
    """The shape of ``size`` pixels, as a mask over the grid."""
    drawing, top, left = _PLACED[size]
    lit = np.array([list(line) for line in drawing.split()]) == "#"
    mask = np.zeros((SIDE, SIDE), dtype=bool)
    mask[top : top + lit.shape[0], left : left + lit.shape[1]] = lit
    return mask
