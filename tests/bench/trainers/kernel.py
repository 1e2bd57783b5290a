"""Print the rate of a batch epoch in NumPy: kernel.py INPUTS HIDDEN OUTPUTS PATTERNS.

NumPy gets every advantage: float32, no allocation in the loop, biases folded into the products,
tanh for the sigmoid, the plainest update, and the best of several layouts and block sizes.
"""

import sys
import time
from typing import Callable, Literal

import numpy as np

Order = Literal["C", "F"]
ORDERS: list[Order] = ["C", "F"]


def epoch_of(shape: list[int], block: int, order: Order) -> Callable[[], None]:
    """An epoch over blocks of patterns, each pattern a column of arrays in the given order."""
    n, m, o, patterns = shape
    rng = np.random.default_rng(1)

    def random(rows: int, columns: int, scale: float = 1) -> np.ndarray:
        return np.array(rng.uniform(-scale, scale, (rows, columns)), np.float32, order=order)

    blocks = [(random(n + 1, block), np.sign(random(o, block))) for _ in range(patterns // block)]
    w1, w2 = random(m, n + 1, 0.1), random(o, m + 1, 0.1)
    g1, g2, part1, part2 = (np.empty_like(w) for w in (w1, w2, w1, w2))
    hidden, back, y = random(m + 1, block), random(m + 1, block), random(o, block)
    one, rate = np.float32(1), np.float32(0.01 / patterns)

    def epoch() -> None:
        for index, (x, target) in enumerate(blocks):
            np.matmul(w1, x, out=hidden[:m])
            np.tanh(hidden, out=hidden)
            hidden[m] = one
            np.matmul(w2, hidden, out=y)
            np.tanh(y, out=y)
            np.subtract(y, target, out=y)
            np.matmul(y, hidden.T, out=part2 if index else g2)
            # matmul leaves BLAS aside for an outer product; broadcasting is the faster way to one.
            (np.multiply if o == 1 else np.matmul)(w2.T, y, out=back)
            np.square(hidden, out=hidden)
            np.subtract(one, hidden, out=hidden)
            np.multiply(back, hidden, out=back)
            np.matmul(back[:m], x.T, out=part1 if index else g1)
            if index:
                np.add(g1, part1, out=g1)
                np.add(g2, part2, out=g2)
        for weights, gradient in (w1, g1), (w2, g2):
            np.multiply(gradient, rate, out=gradient)
            np.subtract(weights, gradient, out=weights)

    return epoch


def seconds_of(epoch: Callable[[], None], least: float) -> float:
    epoch()
    start, count = time.process_time(), 0
    while time.process_time() - start < least:
        for _ in range(4):
            epoch()
        count += 4
    return (time.process_time() - start) / count


def main() -> None:
    n, m, o, patterns = shape = [int(word) for word in sys.argv[1:]]
    blocks = {patterns} | {size for size in (256, 1024, 4096, 16384) if patterns % size == 0}
    epochs = [epoch_of(shape, block, order) for block in blocks for order in ORDERS]
    fastest = min(epochs, key=lambda epoch: seconds_of(epoch, 0.01))
    work = (m * (n + 1) + o * (m + 1)) * patterns
    print(f"numpy {work / seconds_of(fastest, 0.05) / 1e6:.1f}")


main()
