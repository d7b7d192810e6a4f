"""The little English grammar that tells a whole phrase from a fragment, and a statement from a wish."""


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


ARTICLES = _words("the a an")
POINTING = _words("this these those my our your his her its their")
DETERMINERS = ARTICLES | POINTING | _words("every all some")
PRONOUNS = _words("i we you he she it they me us him them")
MODALS = _words("will would can could should must might")
BEFORE_A_VERB = PRONOUNS | MODALS | _words("to is are was were be been has have had who i'm we're just")
BEFORE_A_STATEMENT = _words("after although as because but since though while")
DENIALS = _words("no not never don't doesn't didn't won't can't cannot isn't wasn't")
NEGATIONS = DENIALS | _words("least less without")
HEDGES = DENIALS | _words("until ensure sure want wants hope hopes wish imagine")
"""What comes soon after these is not said to be so."""
CONDITIONS = _words("if unless whether joke jokes joked jokingly")
"""Nor is the rest of a sentence that has one of these."""
ATTRIBUTIONS = _words(
    """according accuse accuses accused allege alleges alleged allegedly claim claims claimed claiming
    reportedly said say says"""
)
DOUBTS = _words(
    """debunk debunked debunks deepfake denied denies deny fake false falsely hoax misinformation misleading
    parody rumor rumors rumour rumours satire unconfirmed untrue"""
)
"""These dispute the rest of their post."""
OPENERS = _words("no not never don't one")
"""Stop words that a phrase may start on."""
COMPLETING = _words("of to as")
"""What follows these is usually needed: the last day to register."""
PREPOSITIONS = _words("across amid behind beside beyond despite inside near outside regarding vs")
"""Those that are not stop words already."""
AFTER_A_VERB = _words("from into")
"""These need the verb before their phrase: protect elections from interference."""
CONTRACTIONS = _words("m ll ve d re t")
NOT_IN_A_HEADLINE = _words(
    "that but if when which who because i i'm we we're you you're me my our your please this these a.m p.m"
)
VAGUE = _words(
    """today tonight tomorrow yesterday day days week year years time people news way lot thing things
    thank thanks congratulations congrats information breaking update video watch live
    monday tuesday wednesday thursday friday saturday sunday"""
)
"""Alone, these say nothing about what happened."""
IDLE_ADVERBS = _words(
    """again already also even finally formally just now officially really simply still then
    today tonight yesterday"""
)
"""A statement means the same without these."""
WEAK_VERBS = _words(
    """believe come continue deserve do feel get go have hope join keep know let like look love make matter
    mean need read remain say see seem stay take talk tell thank think try want watch wish work"""
)
"""These seldom tell an event."""
SAYING = _words("argue claim insist say tell")
REPORTING = SAYING | _words("acknowledge admit announce concede confirm imply report rule suggest warn")
SAME_IN_THE_PAST = _words("beat burst cut hit hurt put quit set shut split spread")
PLURALS = _words("people police children women men")
"""Those that do not end in s."""
MONTHS = _words(
    """january february march april may june july august september october november december
    jan feb aug sept oct nov dec"""
)
QUOTES = frozenset('"“”‘’')
JOINING_MARKS = frozenset("/-")
