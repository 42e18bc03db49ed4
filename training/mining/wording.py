"""What pages and commands say of a search, so that nobody trusts it too far."""

from training.mining.models import Search

FEW_TRIED = 50


def trial(search: Search) -> str:
    tried = search.figures["trial"]
    doubt = " That is too few words to go by." if tried["words"] < FEW_TRIED else ""
    return (
        f"In a trial on {tried['words']:,} dictionary words whose meanings were hidden, the first guess "
        f"was right for {tried['at_1']:.0%}, and a right one was among the first ten for "
        f"{tried['at_10']:.0%}.{doubt} Words that the dictionary lacks may do worse."
    )


def read(search: Search) -> str:
    figures, ours, theirs = search.figures, search.system, search.glossed_in
    if search.kind == Search.Kind.WORDS:
        other = (
            f"the vectors in {search.helped_by}" if search.helped_by else f"{figures['other']:,} in {theirs}"
        )
        return f"Learnt from {figures['own']:,} sentences in {ours} and {other}."
    encoder = f", and the encoder {search.helped_by}" if search.helped_by else ""
    return (
        f"Compared {figures['own']:,} sentences in {ours} with {figures['other']:,} in {theirs}, using "
        f"{figures['glosses']:,} glosses and {figures['pairs']:,} known pairs{encoder}."
    )
