"""Whole programs, written as a NumPy user would write them, with no thought for fusion."""

from typing import Any

from .catalogue import np, workload

Array = Any
GROUP = "Programs"


@workload(GROUP, lambda s: [(s.side // 2, s.side // 2)], traceable=False)
def conjugate_gradients(b: Array) -> Array:
    """Ten iterations on a screened Poisson equation, without a matrix."""

    def apply(u: Array) -> Array:
        result = 4.5 * u
        result[1:] -= u[:-1]
        result[:-1] -= u[1:]
        result[:, 1:] -= u[:, :-1]
        result[:, :-1] -= u[:, 1:]
        return result

    x, r, p = np.zeros_like(b), b, b
    size = np.sum(r * r)
    for _ in range(10):
        q = apply(p)
        step = size / np.sum(p * q)
        x = x + step * p
        r = r - step * q
        size, before = np.sum(r * r), size
        p = r + size / before * p
    return x


@workload(GROUP, lambda s: [(s.side // 2, 3), (s.side // 2, 3), (s.side // 2,)], traceable=False)
def n_body(position: Array, velocity: Array, mass: Array) -> Array:
    """One step of all pairs' gravity."""
    apart = position[None, :, :] - position[:, None, :]
    squared = np.sum(apart * apart, axis=2) + 0.01
    pull = mass / (squared * np.sqrt(squared))
    velocity = velocity + 1e-3 * np.sum(apart * pull[:, :, None], axis=1)
    return position + 1e-3 * velocity, velocity


@workload(GROUP, lambda s: [(s.n // 256, 16), (32, 16)], traceable=False)
def k_means(points: Array, centres: Array) -> Array:
    """Three of Lloyd's iterations."""
    for _ in range(3):
        distance = np.sum((points[:, None] - centres) ** 2, axis=2)
        nearest = np.min(distance, axis=1, keepdims=True)
        member = np.where(distance == nearest, np.ones_like(nearest), 0)
        centres = member.T @ points / np.sum(member, axis=0)[:, None]
    return centres


@workload(GROUP, lambda s: [(s.side // 2, s.side // 2)] * 3, traceable=False)
def fluid_step(u: Array, v: Array, pressure: Array) -> Array:
    """Advection, diffusion and a projection of five Jacobi sweeps, on a periodic grid."""

    def slope(f: Array, axis: int) -> Array:
        return (np.roll(f, -1, axis) - np.roll(f, 1, axis)) / 2

    def around(f: Array) -> Array:
        return np.roll(f, 1, 0) + np.roll(f, -1, 0) + np.roll(f, 1, 1) + np.roll(f, -1, 1)

    def moved(f: Array) -> Array:
        return f + 0.1 * (0.05 * (around(f) - 4 * f) - u * slope(f, 1) - v * slope(f, 0))

    u, v = moved(u), moved(v)
    divergence = slope(u, 1) + slope(v, 0)
    for _ in range(5):
        pressure = (around(pressure) - divergence) / 4
    return u - slope(pressure, 1), v - slope(pressure, 0), pressure


@workload(
    GROUP,
    lambda s: [(s.side * 2, 64), (s.side * 2, 10), (64, 512), (512,), (512, 10)],
    traceable=False,
)
def classifier(x: Array, scores: Array, w1: Array, b1: Array, w2: Array) -> Array:
    """One training step of a network with a hidden layer, by softmax and cross-entropy."""
    target = scores / np.sum(scores, axis=1, keepdims=True)
    w1, w2 = (w1 - 1) * 0.1, (w2 - 1) * 0.1
    hidden = np.tanh(x @ w1 + b1)
    logits = hidden @ w2
    shifted = logits - np.max(logits, axis=1, keepdims=True)
    log_chance = shifted - np.log(np.sum(np.exp(shifted), axis=1, keepdims=True))
    loss = -np.mean(np.sum(target * log_chance, axis=1))
    d_logits = (np.exp(log_chance) - target) / len(x)
    d_hidden = d_logits @ w2.T * (1 - hidden * hidden)
    return (
        loss,
        w1 - 0.1 * (x.T @ d_hidden),
        b1 - 0.1 * np.sum(d_hidden, axis=0),
        w2 - 0.1 * (hidden.T @ d_logits),
    )


@workload(GROUP, lambda s: [(s.side // 2, s.side // 2)] * 2, traceable=False)
def reaction_diffusion(u: Array, v: Array) -> Array:
    """Five steps of the Gray-Scott model, updated in place through views."""

    def laplacian(f: Array) -> Array:
        return f[:-2, 1:-1] + f[2:, 1:-1] + f[1:-1, :-2] + f[1:-1, 2:] - 4 * f[1:-1, 1:-1]

    u, v = u * 0.5, v * 0.25
    inner_u, inner_v = u[1:-1, 1:-1], v[1:-1, 1:-1]
    for _ in range(5):
        reaction = inner_u * inner_v * inner_v
        inner_u += 0.16 * laplacian(u) - reaction + 0.035 * (1 - inner_u)
        inner_v += 0.08 * laplacian(v) + reaction - 0.1 * inner_v
    return u, v
