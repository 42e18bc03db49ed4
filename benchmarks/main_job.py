"""From public Wolof files to two scored adapters, by the commands that a user types."""

from benchmarks.harness import Figures, data_folder, installation

GAIN = 12


def main() -> None:
    data, figures = data_folder(__doc__), Figures("main-job")
    with installation() as kusanya:

        def load(file: str, options: str) -> None:
            report, seconds = kusanya.run("import", "wolof", data / file, *options.split())
            figures.show(f"Import {file}", f"{report['read']:,} in {seconds:.1f} s")

        def train(options: str, minutes: int) -> tuple[float, float]:
            result, seconds = kusanya.run("train", "wolof", *options.split(), "--minutes", str(minutes))
            budget = minutes * 60
            figures.show(f"Train {options}", f"{seconds:.0f} s", f"at most {budget} s", seconds <= budget)
            return result["before"], result["after"]

        kusanya.run("project", "create", "wolof", "--language", "wo")
        load("wolof/dictionary.tsv", "--as dictionary --columns gloss,headword")
        load("english/ud/en_ewt-ud-train.conllu", "--as labelled --task pos --language en --split train")
        load("wolof/ud/wo_wtb-ud-test.conllu", "--as labelled --task pos --split test")
        before, after = train("--recipe dictionary --task pos", 5)
        figures.show(
            "Tagging accuracy", f"{before:.1f} to {after:.1f}", f"a gain of {GAIN}", after - before >= GAIN
        )

        load("wolof/wikipedia.txt", "--as sentences")
        before, after = train("--recipe pretrain", 3)
        figures.show("Bits per byte", f"{before:.3f} to {after:.3f}", "a fall", after < before)
    figures.end()


if __name__ == "__main__":
    main()
