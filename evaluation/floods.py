"""A bot or an event that drowns one day of a stream, and a score for what it does to the other topics."""

import random
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from evaluation.crowded import MOST, is_found
from evaluation.replaying import Day
from evaluation.streams import DAY_S, HOUR_S, Draft, Record, burst, day_of, made_up_word

FLOODS = ("bot", "event")
DAYS_AFTER = 10

_TEMPLATES = (
    "Flash sale: {brand} {product} now {percent}% off with coupon {code}",
    "{brand} {product} restocked, save {percent}% at checkout, coupon {code}",
    "Lowest price on the {brand} {product}! {percent}% off, use coupon {code}",
)
_PRODUCTS = ("earbuds", "blender", "backpack", "charger", "kettle", "sandals", "tripod", "pillow", "razor")

_REPORTS = (
    "{magnitude} magnitude {quake} hits {city}",
    "{size} {quake} just struck off the coast of {city}",
    "{city} {quake}: {number} feared dead",
    "{size} {quake} in {city}, {building} collapsed in {district}",
    "did anyone else in {city} feel that {quake}?",
    "another aftershock in {city} after the {quake}",
    "rescuers pull survivors from the rubble of a {building} in {city}",
    "tsunami warning for {city} after {magnitude} {quake}",
    "our {building} in {district} swayed for a minute in the {quake}",
    "{quake} leaves {district} and much of {city} without power",
    "praying for everyone in {city} after this {size} {quake}",
    "{number} injured as {quake} shakes {city}",
    "video shows the moment the {quake} hit a {building} in {district}",
    "how to donate to {city} {quake} relief",
    "shelters open in {district} for {quake} victims",
    "the {quake} had its epicenter {number} km from {city}",
)
_REMARKS = (
    "stay safe",
    "still shaking",
    "so scary",
    "I can't reach my {relative}",
    "my {relative} is okay",
    "the pictures are heartbreaking",
    "sirens everywhere",
    "phones are down",
    "we ran outside",
    "keep away from the {building}",
    "cracks all over the walls",
    "never felt anything like it",
)
_CHOICES = {
    "quake": ("earthquake", "earthquake", "earthquake", "quake", "quake", "tremor"),
    "city": ("Valdora", "Valdora", "#Valdora", "Port Valdora"),
    "magnitude": ("7.4", "7.4", "7.1", "7.6"),
    "size": ("huge", "massive", "powerful", "strong", "major", "terrible", "deadly"),
    "building": ("hospital", "school", "bridge", "tower", "hotel", "church", "mall", "station", "factory"),
    "relative": ("mother", "brother", "sister", "cousin", "friend", "aunt", "son", "grandfather"),
}
_TAGS = ("#ValdoraQuake", "#ValdoraQuake", "#PrayForValdora", "", "", "", "", "")


def generate(flood: str, stream: Sequence[Record], day: date, posts: int, seed: int) -> list[Record]:
    """The posts to add to the stream on that day."""
    rng = random.Random(seed)
    if flood == "bot":
        drafts = _adverts(posts, rng)
    else:
        earlier = " ".join(post["text"] for post in stream if day_of(post) < day)
        words = [word for word in earlier.split() if word.isalpha()]
        drafts = burst(_earthquake(posts, words, rng), flood, rng, onset=9 * HOUR_S)
    return [draft.record(f"flood-{number}", day) for number, draft in enumerate(drafts)]


def _adverts(posts: int, rng: random.Random) -> list[Draft]:
    brands = [made_up_word(rng).title() for _ in range(40)]

    def advert() -> str:
        return rng.choice(_TEMPLATES).format(
            brand=rng.choice(brands),
            product=rng.choice(_PRODUCTS),
            percent=rng.randrange(10, 80, 5),
            code=f"k{rng.getrandbits(24):x}",
        )

    return [Draft(rng.uniform(0, DAY_S), advert(), "bargains") for _ in range(posts)]


def _earthquake(posts: int, ordinary_words: Sequence[str], rng: random.Random) -> list[str]:
    """A report, often a remark, and some of the stream's own words, as people mix them."""
    districts = [made_up_word(rng).title() for _ in range(200)]

    def fill(slot: re.Match[str]) -> str:
        if slot[1] == "district":
            return districts[int(len(districts) ** rng.random()) - 1]  # a few are named far more often
        return str(rng.randint(2, 400)) if slot[1] == "number" else rng.choice(_CHOICES[slot[1]])

    def text() -> str:
        sentences = ". ".join([rng.choice(_REPORTS), *rng.sample(_REMARKS, rng.randint(0, 2))])
        aside = rng.choices(ordinary_words, k=rng.randint(2, 8))
        return " ".join([re.sub(r"\{(\w+)\}", fill, sentences), *aside, rng.choice(_TAGS)]).strip()

    return [text() for _ in range(posts)]


@dataclass(frozen=True)
class Score:
    flood_topics: int
    """Topics of that day in which the flood has half of the posts or more."""
    in_first_topic: float
    """The share of the flood's posts that are in the day's first topic."""
    lost_that_day: int
    """Topics of the undisturbed day that no topic matches any more."""
    gained_that_day: int
    """Topics, other than the flood's, that match none of the undisturbed day."""
    later_topics: float
    """How many topics the next ten days have, as a share of the undisturbed number."""
    later_kept: float
    """The share of those days' undisturbed topics that a topic still matches."""


def score(
    undisturbed: Mapping[date, Day], flooded: Mapping[date, Day], day: date, flood: Collection[str]
) -> Score:
    """`flood` has the ids of the added posts."""
    added, topics = set(flood), flooded[day].members
    others = [ids for ids in topics if len(ids & added) < MOST * len(ids)]
    later = [day + timedelta(days=ahead) for ahead in range(1, DAYS_AFTER + 1)]
    expected = sum(len(undisturbed[each].members) for each in later)
    lost_later = sum(_unmatched(undisturbed[each].members, flooded[each].members) for each in later)
    return Score(
        flood_topics=len(topics) - len(others),
        in_first_topic=len(topics[0] & added) / len(added) if topics else 0,
        lost_that_day=_unmatched(undisturbed[day].members, others),
        gained_that_day=_unmatched(others, undisturbed[day].members),
        later_topics=sum(len(flooded[each].members) for each in later) / max(expected, 1),
        later_kept=(expected - lost_later) / max(expected, 1),
    )


def _unmatched(topics: Sequence[set[str]], among: Sequence[set[str]]) -> int:
    return sum(not is_found(ids, among) for ids in topics)
