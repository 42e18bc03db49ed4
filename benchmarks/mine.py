"""Mining pairs from NTREX, proposing words, and tagging with projected labels."""

import argparse

from benchmarks import mine_pairs, mine_tags, mine_words
from benchmarks.harness import Figures, data_folder

PARTS = ("pairs", "encoder", "words", "tags")


def main() -> None:
    parser = argparse.ArgumentParser()
    add = parser.add_argument
    add("--only", choices=(*PARTS, "size"), action="append", help="run this part; may be repeated")
    add("--dev", action="store_true", help="score on development data, to choose settings")
    add("--minutes", type=float, default=mine_tags.MINUTES, help="for each run of training")
    data, options = data_folder(__doc__, parser), parser.parse_args()
    figures, parts = Figures("mine"), options.only or PARTS
    if "pairs" in parts:
        (mine_pairs.development if options.dev else mine_pairs.plain)(data, figures)
    if "encoder" in parts:
        mine_pairs.encoded(data, figures, options.minutes, options.dev)
    if "words" in parts:
        mine_words.measure(data, figures, options.dev)
    if "tags" in parts:
        mine_tags.measure(data, figures, options.minutes, options.dev)
    if "size" in parts:
        mine_pairs.sizes(data, figures)
    figures.end()


if __name__ == "__main__":
    main()
