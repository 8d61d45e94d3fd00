"""Density-based clustering for Orange, and the same methods as scikit-learn estimators."""

from importlib import import_module
from typing import Any

_MODULES = {
    "AutoCluster": "auto_cluster",
    "BorderPeeling": "border_peeling",
    "CPDDID": "cpdd_id",
    "DPC": "dpc",
    "DPCKNN": "dpc_knn",
    "DPCSFSKNN": "dpc_sfsknn",
    "DPCSNNACC": "dpc_snnacc",
    "FKNNDPC": "fknn_dpc",
    "MCMNN": "mc_mnn",
    "SANBP": "sanbp",
    "SNNDPC": "snn_dpc",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    # Importing on first use keeps the algorithms out of Orange's start-up.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".algorithms.{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
