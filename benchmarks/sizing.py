"""What a token costs a cluster: CPU, bytes in the work folder, and bytes that Flink shuffles."""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.scaling import RECIPES, write_treebank
from phrasemill.pipelines.engines import given_options
from phrasemill.pipelines.job import Job
from phrasemill.pipelines.job_servers import flink_request
from phrasemill.pipelines.train_realiser import train_realiser
from phrasemill.transforms.storage import list_entries


def measure(treebank: Path, recipe: str) -> tuple[float, int, int, int]:
    """The workers' CPU seconds, and the bytes stored, shuffled and in the model."""
    model = treebank.with_name("model")
    with Job("flink", ["--parallelism=2"]) as job:
        start = time.process_time()
        # A billion tokens are read once.
        train_realiser(job, [treebank], model, recipe=recipe, passes=1)
        seconds = time.process_time() - start
        master = given_options(job.arguments)["flink_master"]
        jobs = [flink_request(master, j["jid"]) for j in flink_request(master, "overview")["jobs"]]
        shuffled = sum(task["metrics"]["read-bytes"] for job in jobs for task in job["vertices"])
        return seconds, _size(job.folder), shuffled, _size(str(model))


def _size(folder: str) -> int:
    return sum(entry.size_in_bytes for entry in list_entries(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("--tokens", type=int, nargs="+", default=[2_000_000, 6_000_000])
    options = parser.parse_args()
    print("| Recipe | Tokens | Worker CPU seconds | Work folder MB | Shuffled MB | Model MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        treebank = Path(scratch, "treebank.conllu")
        for tokens in options.tokens:
            write_treebank(options.data / "ud-2.16/en_ewt-ud-train.conllu", treebank, tokens)
            for recipe in RECIPES:
                seconds, *sizes = measure(treebank, recipe)
                megabytes = " | ".join(f"{size / 1e6:.1f}" for size in sizes)
                print(f"| {recipe} | {tokens:,} | {seconds:.1f} | {megabytes} |", flush=True)


if __name__ == "__main__":
    main()
