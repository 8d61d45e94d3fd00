"""Print the tables of the method pages: python -m benchmarks.published"""

import argparse
import warnings

import numpy as np
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from orangecontrib.density import CPDDID, DPC, MCMNN, SANBP, SNNDPC, BorderPeeling
from orangecontrib.density.algorithms.dpc_snnacc import knee_count

from .labelled import LabelledSet, load, load_folder

CPDD_ID_PAPER = {  # its number of neighbors, and its ARI
    "shapes/aggregation": (11, 0.99),
    "shapes/spiral": (3, 1),
    "shapes/r15": (19, 0.99),
    "shapes/jain": (5, 1),
    "shapes/d31": (29, 0.91),
    "shapes/zelnik1": (6, 1),
    "shapes/s1": (40, 0.98),
    "shapes/ds577": (10, 0.99),
    "real/breast": (31, 0.81),
    "real/ionosphere": (3, 0.35),
    "real/yeast": (3, 0.005),
    "shapes/pathbased": (6, 0.99),
    "shapes/chameleon_t4_8k": (11, 0.84),
    "real/thyroid": (17, 0.67),
    "real/wine": (7, 0.45),
    "real/ecoli": (11, 0.33),
    "real/pima": (7, 0.22),
    "real/balance": (40, 0.15),
    "real/landsat": (6, 0.57),
}
MC_MNN_PAPER = {  # its neighbors / sub-clusters / clusters, and its NMI
    "mcmnn/gaussian": ("9 / 25 / 4", 0.947),
    "mcmnn/ids2": ("13 / 11 / 5", 0.968),
    "mcmnn/lithuanian": ("20 / 8 / 2", 1),
    "mcmnn/banana": ("16 / 7 / 2", 1),
    "shapes/aggregation": ("5 / 7 / 7", 0.988),
    "shapes/spiral": ("2 / 3 / 3", "–"),
    "real/thyroid": ("– / – / 2", 0.129),
    "real/breast": ("– / – / 2", 0.767),
    "real/ecoli": ("– / – / 3", 0.664),
    "real/seeds": ("– / – / 5", 0.578),
}
PEELED = ["flame", "r15", "compound", "d31", "aggregation", "jain", "unbalance"]
PEELED += ["chameleon_t7_10k", "s3"]


def show(*cells: object) -> None:
    texts = [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)


def show_header(*titles: str) -> None:
    print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")


def public_sets() -> list[LabelledSet]:
    return load_folder("shapes") + load_folder("real")


def show_counts_and_scores(estimators: dict[str, CPDDID | MCMNN]) -> None:
    sets = public_sets()
    show_header("", f"Right count, of {len(sets)}", "Mean ARI", "Mean ARI, told the count")
    for name, estimator in estimators.items():
        n_right, scores = 0, []
        for data in sets:
            told = estimator.fit(data.scaled).relabel(n_clusters=data.n_clusters)
            n_right += estimator.n_clusters_ == data.n_clusters
            scores.append((data.score(estimator.labels_), data.score(told.labels_)))
        show(name, n_right, *np.mean(scores, axis=0))


def dpc() -> None:
    sets = public_sets()
    show_header("Method", f"Right count, of {len(sets)}", "With DPC-SNNACC's rule")
    for name, kind in {"DPC": DPC, "SNN-DPC": SNNDPC}.items():
        by_drop = by_knee = 0
        for data in sets:
            fitted = kind().fit(data.scaled)
            falling = np.sort(fitted.peaks_.decision)[::-1]
            by_drop += fitted.n_clusters_ == data.n_clusters
            by_knee += knee_count(falling, len(falling)) == data.n_clusters
        show(name, by_drop, by_knee)


def cpdd_id() -> None:
    show_header("Set", "The paper's k", "ARI in the paper", "Here", "Here, with k = 10")
    for name, (paper_k, paper_score) in CPDD_ID_PAPER.items():
        data = load(name)
        fits = (CPDDID(data.n_clusters, n_neighbors=k).fit(data.raw) for k in (paper_k, 10))
        scores = (adjusted_rand_score(data.labels, fitted.labels_) for fitted in fits)
        show(name, paper_k, str(paper_score), *scores)
    show_counts_and_scores(
        {
            "Defaults": CPDDID(),
            '`outliers="aside"`': CPDDID(outliers="aside"),
            "`fragment_size=0`": CPDDID(fragment_size=0),
        }
    )


def mc_mnn() -> None:
    show_header("Set", "Counts in the paper", "Here", "NMI in the paper", "Here")
    for name, (paper_counts, paper_score) in MC_MNN_PAPER.items():
        data = load(name)
        fitted = MCMNN().fit(PCA(0.85).fit_transform(data.raw) if "real/" in name else data.raw)
        counts = f"{fitted.n_neighbors_} / {fitted.tree_.n_leaves} / {fitted.n_clusters_}"
        score = normalized_mutual_info_score(data.labels, fitted.labels_)
        show(name, paper_counts, counts, paper_score, score)
    show_counts_and_scores({"Defaults": MCMNN()})


def sanbp() -> None:
    show_header("Set (true clusters)", "Border Peeling", "SANBP", "SANBP, 3 peels")
    for name in PEELED:
        data, cells = load(f"shapes/{name}"), []
        for estimator in BorderPeeling(), SANBP(), SANBP(n_peels=3):
            score = adjusted_rand_score(data.labels, estimator.fit_predict(data.raw))
            cells.append(f"{score:.3f} / {estimator.n_clusters_} / {estimator.noise_.sum()}")
        show(f"{data.name} ({data.n_clusters})", *cells)


def main() -> None:
    pages = {"dpc": dpc, "cpdd-id": cpdd_id, "mc-mnn": mc_mnn, "sanbp": sanbp}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", nargs="+", choices=pages, default=list(pages))
    warnings.simplefilter("ignore")
    for page in parser.parse_args().pages:
        print(f"\n### doc/methods/{page}.md")
        pages[page]()


if __name__ == "__main__":
    main()
