"""Rebuilds models/ from a corpus: a folder that holds one folder for each repository."""

import argparse
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from joblib import parallel_config

from purity._base.errors import InputError
from purity._scan.forest.sampling import Plan

ROOT = Path(__file__).resolve().parent


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    started = time.monotonic()

    def say(message: str) -> None:
        print(f"{time.monotonic() - started:4.0f} s  {message}", file=sys.stderr, flush=True)

    try:
        _require("matplotlib", extra="train")
        from benchmarks.training.corpus import train_corpus

        plan = Plan(lines=arguments.lines, masks=arguments.masks, seed=arguments.seed)
        with _workers(arguments.jobs, arguments.scheduler):
            train_corpus(
                arguments.corpus,
                arguments.output,
                arguments.cache,
                plan,
                say,
                trusts_cache=arguments.trust_cache,
            )
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        say("Interrupted. The same command resumes.")
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    plan = Plan()
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", type=Path, help="data/corpus.tsv lists the repositories of the shipped models")
    add("--output", type=Path, default=ROOT / "models", help="where the models and the card go")
    add("--cache", type=Path, default=ROOT / ".training_cache", help="where analyses are kept")
    add("--trust-cache", action="store_true", help="use them even if the tool has changed since")
    add("--lines", type=_positive, default=plan.lines, help="the most code from one repository")
    add("--masks", type=_positive, default=plan.masks, help="how many masks of folders")
    add("--seed", type=_natural, default=plan.seed, help="the same seed gives the same bytes")
    add("--jobs", type=_positive, help="how many processes; by default one a core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    return parser


def _natural(text: str) -> int:
    if not text.isdecimal() or int(text) >= 1 << 32:
        raise argparse.ArgumentTypeError(f"expected a whole number below 2^32, not {text!r}")
    return int(text)


def _positive(text: str) -> int:
    if not (number := _natural(text)):
        raise argparse.ArgumentTypeError("expected at least 1")
    return number


@contextmanager
def _workers(jobs: int | None, scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        # joblib replaces a worker that a large repository has made grow. No work is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
        with parallel_config(n_jobs=jobs or -1):
            yield
        return
    _require("distributed", extra="dask")
    from distributed import Client

    try:
        client = Client(scheduler)
    except (OSError, ValueError) as error:
        raise InputError(f"{scheduler}: no Dask scheduler answers: {error}") from error
    with client, parallel_config(backend="dask", n_jobs=jobs or -1):
        yield


def _require(module: str, extra: str) -> None:
    if find_spec(module) is None:
        raise InputError(f'{module} is missing; run: pip install -e ".[{extra}]"')


if __name__ == "__main__":
    sys.exit(main())
