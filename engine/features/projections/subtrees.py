"""The best subtrees of a forest when its edges have a price.

Forests come as ``rooted`` returns them: by place, with children before parents.
A choice of subtrees costs the sum of its edges' costs, and 1 for each subtree.
"""

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import compiled

MOST_PRICES = 40
MOST_FEES = 12
# A price that is too high is divided by this, then by its square, and so on; at last it is zero.
FIRST_STRIDE, MOST_STRIDES = 1.06, 7


@compiled()
def candidates(
    rewards: Floats,
    nodes: Ints,
    parents: Ints,
    costs: Floats,
    pieces: int,
    fewest: int,
    most: int,
    price: float,
) -> tuple[Ints, Ints, float]:
    """Up to ``pieces`` subtrees with ``fewest`` to ``most`` nodes: nodes, edges and the price.

    Each choice of subtrees is a line, reward − price·cost, and the best value at each price is
    their upper envelope. From the ``price`` given, the next one tried is where the nearest too
    large and too small choices cross. If no choice on the envelope fits, the nearest too large
    one is returned. ``rewards`` is by node, and the largest is 1.
    """
    placed = np.empty(len(nodes))
    for index in range(len(nodes)):
        placed[index] = rewards[nodes[index]]
    large, large_reward, large_cost, large_price = np.empty(0, np.int32), 0.0, 0.0, 0.0
    small_reward, small_cost, stride = 1.0, 1.0, FIRST_STRIDE
    for attempt in range(MOST_PRICES):
        chosen, reward, cost = _best_pieces(placed, parents, costs, price, pieces)
        if len(large) and reward - small_reward <= price * (cost - small_cost) + 1e-12 * reward:
            break
        if len(chosen) >= fewest or price == 0:
            large, large_reward, large_cost, large_price = chosen, reward, cost, price
        else:
            small_reward, small_cost = reward, cost
        if not len(large):
            price = price / stride if attempt < MOST_STRIDES else 0.0
            stride *= stride
        elif len(large) > most and large_cost > small_cost:
            price = (large_reward - small_reward) / (large_cost - small_cost)
        else:
            break

    members, links, count = np.empty(len(large), np.int32), np.empty((len(large), 2), np.int64), 0
    for index, place in enumerate(large):
        members[index] = nodes[place if place >= 0 else ~place]
        if place >= 0:
            links[count, 0], links[count, 1] = nodes[place], nodes[parents[place]]
            count += 1
    return members, links[:count], large_price


@compiled()
def _best_pieces(
    rewards: Floats, parents: Ints, costs: Floats, price: float, pieces: int
) -> tuple[Ints, float, float]:
    """The best choice at ``price``, with its reward and its cost.

    For one piece this is exact. For more, the fee for each piece is bisected, upwards from the
    price of one edge, until no more than ``pieces`` pay for themselves.
    """
    # A root's infinite cost must outweigh a price of zero too.
    price = max(price, 1e-100)
    best, best_reward, best_cost, _ = _choose(rewards, parents, costs, price, np.inf, pieces)
    low, high = price, best_reward - price * (best_cost - 1)
    for attempt in range(MOST_FEES if pieces > 1 else 0):
        fee = np.sqrt(low * high) if attempt else price * (1 + 1e-9)
        chosen, reward, cost, opened = _choose(rewards, parents, costs, price, fee, pieces)
        if reward - price * cost >= best_reward - price * best_cost:
            best, best_reward, best_cost = chosen, reward, cost
        if opened == pieces or (opened < pieces and not attempt):
            break
        if opened > pieces:
            low = fee
        else:
            high = fee
    return best, best_reward, best_cost


@compiled()
def _choose(
    rewards: Floats, parents: Ints, costs: Floats, price: float, fee: float, pieces: int
) -> tuple[Ints, float, float, int]:
    """The subtrees that maximise reward − price·cost − fee for each, or the best one if none pays.

    Returns the places in the best ``pieces`` of them (the top of each as ~place), their reward
    and cost, and how many subtrees there were.
    """
    n = len(rewards)
    gains = np.zeros(n + 1)
    top, top_gain = 0, -1.0
    for place in range(n):
        gain = gains[place] = gains[place] + rewards[place]
        # A child that could stand alone for the fee is worth no more than the fee to its parent.
        gains[parents[place]] += max(min(gain, fee) - price * costs[place], 0.0)
        if gain > top_gain:
            top, top_gain = place, gain

    piece_of, worths = np.zeros(n + 1, np.int32), np.empty(n + 1)
    chosen, count, opened = np.empty(n, np.int32), 0, 0
    for place in range(top if top_gain <= fee else n - 1, -1, -1):
        piece, charge = piece_of[parents[place]], price * costs[place]
        if piece and min(gains[place], fee) > charge:
            chosen[count] = place
            worths[piece] += rewards[place] - charge
        elif gains[place] > fee or place == top:
            piece = opened = opened + 1
            chosen[count], worths[piece] = ~place, rewards[place]
        else:
            continue
        piece_of[place] = piece
        count += 1

    # Mark the pieces to keep by making their worth NaN, which no later comparison picks.
    for _ in range(min(pieces, opened)):
        best, best_worth = 0, -np.inf
        for piece in range(1, opened + 1):
            if worths[piece] > best_worth:
                best, best_worth = piece, worths[piece]
        worths[best] = np.nan
    kept, reward, cost = 0, 0.0, 0.0
    for entry in chosen[:count]:
        place = entry if entry >= 0 else ~entry
        if np.isnan(worths[piece_of[place]]):
            chosen[kept] = entry
            kept += 1
            reward += rewards[place]
            cost += costs[place] if entry >= 0 else 1.0
    return chosen[:kept], float(reward), float(cost), opened
