"""Random arrays, drawn on the device. For a seed, the values are not NumPy's."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from numpy.random import SeedSequence as SeedSequence

from gpuarray.random._generator import Generator as Generator
from gpuarray.random._generator import default_rng as default_rng
from gpuarray.random._legacy import GlobalState as _GlobalState
from gpuarray.random._legacy import RandomState as RandomState
from gpuarray.random._philox import Philox as Philox

BitGenerator = Philox

_state = _GlobalState.instance
beta = _state.beta
binomial = _state.binomial
bytes = _state.bytes
chisquare = _state.chisquare
choice = _state.choice
dirichlet = _state.dirichlet
exponential = _state.exponential
f = _state.f
gamma = _state.gamma
geometric = _state.geometric
get_bit_generator = _state.get_bit_generator
get_state = _state.get_state
gumbel = _state.gumbel
hypergeometric = _state.hypergeometric
laplace = _state.laplace
logistic = _state.logistic
lognormal = _state.lognormal
logseries = _state.logseries
multinomial = _state.multinomial
multivariate_normal = _state.multivariate_normal
negative_binomial = _state.negative_binomial
noncentral_chisquare = _state.noncentral_chisquare
noncentral_f = _state.noncentral_f
normal = _state.normal
pareto = _state.pareto
permutation = _state.permutation
poisson = _state.poisson
power = _state.power
rand = _state.rand
randint = _state.randint
randn = _state.randn
random = _state.random
random_integers = _state.random_integers
random_sample = _state.random_sample
rayleigh = _state.rayleigh
seed = _state.seed
set_bit_generator = _state.set_bit_generator
set_state = _state.set_state
shuffle = _state.shuffle
standard_cauchy = _state.standard_cauchy
standard_exponential = _state.standard_exponential
standard_gamma = _state.standard_gamma
standard_normal = _state.standard_normal
standard_t = _state.standard_t
triangular = _state.triangular
uniform = _state.uniform
vonmises = _state.vonmises
wald = _state.wald
weibull = _state.weibull
zipf = _state.zipf
ranf = sample = random_sample

# Type checkers would take any name for an attribute if they saw __getattr__.
if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        reason = ""
        if name in ("MT19937", "PCG64", "PCG64DXSM", "SFC64"):
            reason = ": it makes one number after another, which a GPU cannot share out; use Philox"
        raise AttributeError(f"module 'gpuarray.random' has no attribute {name!r}{reason}")
