"""Density-based clustering for Orange, and the same methods as scikit-learn estimators."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .algorithms.base import DensityClusterer

#: Every estimator and its module, in the order in which lists show them.
_MODULES = {
    "AutoCluster": "auto_cluster",
    "DensityLevels": "density_levels",
    "DPC": "dpc",
    "SNNDPC": "snn_dpc",
    "DPCSNNACC": "dpc_snnacc",
    "DPCSFSKNN": "dpc_sfsknn",
    "DPCKNN": "dpc_knn",
    "FKNNDPC": "fknn_dpc",
    "CPDDID": "cpdd_id",
    "MCMNN": "mc_mnn",
    "SANBP": "sanbp",
    "BorderPeeling": "border_peeling",
}
METHODS = tuple(_MODULES)
#: What else the package offers.
_OTHERS = {
    "TableCluster": "algorithms.table_cluster",
    "GuidedCluster": "algorithms.guided_cluster",
    "AutoPreprocessor": "preprocess.auto_preprocessor",
    "ClusterProfiler": "profiles.cluster_profiler",
    "best_supported": "algorithms.selection",
}
__all__ = [*_MODULES, *_OTHERS]


def __getattr__(name: str) -> Any:
    # Importing on first use keeps the algorithms out of Orange's start-up.
    module = f"algorithms.{_MODULES[name]}" if name in _MODULES else _OTHERS.get(name)
    if module is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{module}", __name__), name)


def estimators() -> list[type["DensityClusterer"]]:
    return [__getattr__(name) for name in _MODULES]


def __dir__() -> list[str]:
    return __all__
