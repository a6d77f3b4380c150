"""The 6 x 3 table of Guo, van Genabith and Wang, for English and Chinese.

Each cell is what `train realiser --recipe NAME` and `evaluate` give. The 18 recipes share their
counts, so these are made once.
"""

import sys
from pathlib import Path

from phrasemill.pipelines.job import Job
from phrasemill.pipelines.learn_ordering import estimate, estimation_of
from phrasemill.pipelines.learn_wording import learn_wording
from phrasemill.pipelines.train_realiser import prepare_corpus
from phrasemill.realiser.model import Realiser
from phrasemill.realiser.order.counts import ORDERING
from phrasemill.realiser.order.orderer import orderer_parts
from phrasemill.realiser.order.recipes import FACTORS, PAPER_FEATURES, PAPER_MODELS, RECIPES, Recipe
from phrasemill.realiser.order.trial import prepare_trial
from phrasemill.rejects import Rejects

TREEBANKS = {"English": "ud-2.3/en_ewt-ud", "Chinese": "ud-1.4/zh-ud"}


def print_table(train: Path, test: Path) -> None:
    everything = Recipe(FACTORS, smoothing="katz")
    with Job() as job:
        corpus = prepare_corpus(job, [str(train)], everything, None, Rejects())
        estimation = estimation_of(everything)
        found = estimate(job, corpus, FACTORS, estimation)
        trial = prepare_trial(corpus.pool.chunks(ORDERING), everything, estimation)
        wording = learn_wording(job, corpus, min_count=1, tables=None)
    print("| Model | Without features | Feature names | Names and values |\n|---|--:|--:|--:|")
    for model in PAPER_MODELS:
        cells = []
        for features in PAPER_FEATURES:
            recipe = RECIPES[f"{model}+{features}".rstrip("+")]
            tables = {factor: found.tables[factor] for factor in recipe.factors}
            parts = orderer_parts(trial.fit(recipe), tables, found.labels)
            scores = Realiser(parts | wording).evaluate([test])
            cells.append("{exact:.1f} / {bleu:.1f} / {ssa:.1f}".format(**scores))
        print(f"| {model} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    for language, stem in TREEBANKS.items():
        print(f"\n{language}: exact match / BLEU / simple string accuracy\n")
        print_table(*(Path(sys.argv[1], f"{stem}-{part}.conllu") for part in ("train", "test")))
