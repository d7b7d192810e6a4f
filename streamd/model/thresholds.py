"""Every threshold of the model, with its reason. Run `make evaluate` before and after changing one."""

# What is usual

RISE = 2.0
"""A burst is at least this many times what is usual: from there on, most of its posts are due to it."""
UNUSUAL = 4.0
"""The surprise at which a past slice stands apart from the rest. Chance reaches it once in 55 or less."""
BUSY_SLICE = 0.8
"""The quantile of a busy slice. Beside the median, every weekday would be loud after a long weekend."""
LOUD = 3.0
"""A past slice with this many times the posts of a busy one is left out, or it would be the baseline."""
SWOLLEN = 1.25
"""From this many times the posts of a busy slice, today's volume may be one theme's, and is measured anew."""
COMMON_WORDS = 1000
"""Ordinary talk is measured on this many words: far more than one event can raise."""
OPENING, SHORTEST_OPENING, LONGEST_OPENING = 3, 25, 200
"""A post is read up to three times the median length, or a few articles would make every word burst."""
HIGHEST_COUNTER = 9999
"""Numbers up to this are no evidence. A daily counter takes 27 years to pass it."""

# Seeds

FEWEST_POSTS = 3
"""Two posts that share words are an everyday accident."""
RARER = 0.2
"""A pair that would fail at this share of its rate so far is looked up no further, which saves much work."""
SPLIT = (0.1, 0.7)
"""A burst takes its posts out of a seed if they are this share of it. Less is a detail, and more is the seed
itself. Without this, two events stay in the seed that their shared words founded."""
MOST_SEEDS = 1023
"""Bounds the sampler's time and memory."""

# Whole posts

OWN_WORDS = 0.7
"""At most this share of a topic's words are its own. The rest are ordinary talk."""
FAINTEST = 0.2
"""A word that has not risen counts this much beside a new one, so that no topic drifts into an old theme."""
UNSEEN = 0.15
"""How often a word that history lacks is expected today."""
STANDING_THEME = 0.05
"""A word that bursts counts as usual in this share of the posts at most. Otherwise a theme that is much of
the stream would be its own background, and none of its posts would stand out."""
DOUBT = 0.8
"""In nats, against every topic. A post's words are not independent, so their sum overstates the evidence."""
OWN_VOTE = 1.8
"""A post is left out of its topic's counts more than once, or two near-copies would keep each other there."""
SURE_POSTS = 20
"""A word that all of a topic's posts hold counts against a post that lacks it, clearly so from this size."""
PARTS = 24
"""A slice is cut into so many parts of equally many posts, to tell when a topic is active."""
ROUNDS = 3
"""How often posts are placed after each change to the topics. A third round gains only a little."""

# One story or two

ONE_STORY = 0.2
"""The likeness at which two topics are one. Lower joins different stories, and higher repeats one."""
LEADING_WORDS, LEADING_SHARE = 3, 0.5
"""Likeness is lowered unless one topic uses the other's leading words half as much. Filler seldom leads."""
LEADING_POSTS = 3
"""A leading word is given the benefit of this many posts, since a small topic may lack it by chance."""
TIME_POWER = 14
"""For a story that fades in two hours, a tenth less overlap in time takes a third off the likeness."""
SAME_WORDS = 0.6
"""From this cosine up, time is not asked, or a story that runs all day would be cut into hours."""
SMALL_TOPIC = 15
"""Chance pulls a small topic's words away from its story's, so at this many posts likeness is doubled."""
NEW_WORD, NEW_WORD_POSTS = 0.1, 10
"""A word is new if the slice before had less than this share of a topic's uses of it. In a topic of this
many posts it counts half, since any few posts may share an odd word."""

# What is news

CORE_ONLY = 20
"""A topic of up to this many posts is judged by the words of those that hold its leading word. Otherwise two
handfuls of headlines that share one word would pass for one story."""
CUTS = (0.0, 2.0, 4.0, 6.0, 9.0, 12.0, 16.0, 22.0)
"""The scores from which posts are counted against history. A common theme stands out only at a high one."""
VOICES = 0.8
"""A topic's independent voices must reach this share of the bar. A small story often has an echo or two."""
BUSY_ACCOUNT = 50
"""An account that writes most of a topic, and this many posts of it, is spam and is in no topic."""
FLOODING_ACCOUNT = 0.1
"""So is one that writes more than a usual slice and this share of today's. A campaign has more accounts."""
FEED = 0.2
"""An account that writes this share of the ordinary posts is a news feed, and no spam."""
ALLOWANCE_SLACK = 0.1
"""Where accounts usually have 1.05 posts in a topic, each may count for one, not two."""
ECHO, LONG_ECHO = (0.75, 3), (0.6, 8)
"""A post is an echo if an earlier one holds this share and this many of its words. A template with slots
keeps a long skeleton, while short posts share a word or two by nature."""
FORMULA, FORMULA_SHARE = 0.75, 0.25
"""A ritual's constant word is in this share of its posts, which are this share of all that hold the word."""

# Stories

STORY_WORDS = 10
"""A story is known by this many words, which is what a topic publishes by default."""
SAME_STORY = 0.25
"""The least cosine between a topic and the story that it continues."""
RELATED_STORY = 0.12
"""One shared name among ten words gives about this cosine."""
LONGEST_LULL_DAYS, LONGEST_LULL_SLICES = 14, 2
"""A story may go unreported for the longer of these. After that, similar words are a new event."""
MATCH = 0.27
"""A post matches a story if it holds this share of the weight of its words: two or three leading ones."""
MOST_RELATED = 5
"""On a crowded day a common name would otherwise relate dozens of stories."""
