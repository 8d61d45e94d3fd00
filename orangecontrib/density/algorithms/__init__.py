"""One module per method: its own equations and its scikit-learn estimator."""
