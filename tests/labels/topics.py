"""Small made-up topics."""

FRAMES = ("so, {} is what we heard about", "they were talking about: {}", "here it is. we read {}, and more")


def weighted(words):
    return [(word, 1 / rank) for rank, word in enumerate(words.split(), start=2)]


def posts_with(*phrases):
    return [frame.format(phrase) for phrase in phrases for frame in FRAMES]
