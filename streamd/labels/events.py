"""Words that tell what happened or charge someone with it. The lists are model-labelled."""

import re
from collections.abc import Iterator
from string import digits

from streamd.concepts.spelling import split_hashtag, term_key

SHORTEST_IN_TAG = 4
COUNTRY_CODE_LETTERS = 2

_OCCASION = re.compile(r"\b(?:Day|Week|Month|Eve)\b|^(?i:happy|merry) ")
_DEEDS = """
    abandon abolish accuse acquire acquit adjourn admit adopt agree allow announce apologize appoint approve
    beat begin block bomb boom burn burst buy cancel capture censor choose close collide condemn confirm
    convict cut declare defeat delay deny deport derail destroy detain die disappear discover dismiss drop
    drown elect eliminate end endorse erupt escape evacuate expel expire explode extend fail fall flee halt
    hit impeach indict infect injure invade jail kidnap kill leave lift lose merge negotiate nominate oust
    overturn pardon pass plunge postpone quit recall reject release remove reopen repeal replace rescue
    resign restore retire reveal rise sack seize sell sentence separate shoot shut sign sink slash soar stab
    stop strip sue surge surrender suspend testify threaten unveil warn win withdraw wound
"""
_IRREGULAR = (
    "began broke chosen dead dying fallen fell fled left lost rose sank shot sold struck withdrew won"
)
_EVENTS = """
    accident acquisition acquittal anniversary announcement appointment approval arrest assassination attack
    avalanche ban bankruptcy birthday blackout blast blaze blizzard bombing boycott breach bushfire
    cancellation ceasefire censorship clash closure collapse collision confirmation conviction coup crash
    curfew cyclone death debate departure derailment disaster discovery drought earthquake eclipse endorsement
    eruption evacuation explosion famine fire flood funeral hack haze hearing heatwave hoax hurricane
    impeachment indictment invasion killing landfall landslide launch lawsuit layoff leak lockdown massacre
    merger mudslide negotiation nomination outage outbreak protest quake raid re-election reelection
    referendum removal resignation retirement riot ruling runoff separation settlement shooting shortage
    shutdown smog spill storm strike summit suspension testimony tornado tragedy trial tsunami typhoon verdict
    veto victory wedding wildfire withdrawal
"""
_FOREIGN_EVENTS = """
    accidente atentado choque derrumbe descarrilamiento huelga huracan incendio incendios inundacion
    inundaciones sismo temblor terremoto tiroteo tormenta tragedia
    acidente desabamento enchente enchentes explosao greve inundacao
    attentat deraillement incendie inondation inondations fusillade seisme tempete tragedie
    alluvione attentato crollo esplosione incidente sciopero scossa
    absturz anschlag erdbeben hochwasser streik unfall
"""
"""In Spanish, Portuguese, French, Italian and German, without accents."""
_WRONGS = """
    abuse assault blackmail bribe cheat collude defraud embezzle extort grope harass launder lie molest murder
    rape rig smuggle steal swindle
"""
_CHARGES = """
    bigotry bribery collusion corruption crime crooked drunk embezzlement extortion fraudulent guilty
    harassment homophobic lying pedo perjury racism scam scandal senile stole stolen theft traitorous treason
"""


def _inflected(verbs: str) -> Iterator[str]:
    for verb in verbs.split():
        roots = (verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i")
        yield from (verb, f"{verb}s")
        yield from (root + ending for root in roots for ending in ("es", "ed", "ing"))


VERBS = frozenset(_DEEDS.split())
"""Bare, many are also nouns that tell no event: a drop box, a sign."""
INFLECTED_VERBS = frozenset([*_inflected(_DEEDS), *_IRREGULAR.split()]) - VERBS
NOUNS = frozenset([*_inflected(_EVENTS), *_FOREIGN_EVENTS.split()])
CHARGES = frozenset([*_inflected(_WRONGS), *_CHARGES.split()])
"""The wrongs themselves. `Wording` has the words for those who do them."""


def is_past_tense(key: str) -> bool:
    return len(key) > 5 and key.isalpha() and key.endswith("ed") and not key.endswith("eed")


def is_verb(key: str) -> bool:
    return key in VERBS or key in INFLECTED_VERBS or is_past_tense(key)


def is_noun(key: str) -> bool:
    """Without their accents, cognates pass too: "explosión"."""
    return (key if key.isascii() else term_key(key)) in NOUNS


def is_occasion(phrase: str) -> bool:
    """True of "Arbor Day", "#WorldBookDay" and "Happy Diwali", whose name is all that happened."""
    return bool(_OCCASION.search(split_hashtag(phrase)))


def is_in_tag(tag: str) -> bool:
    """True of "zorktonfloods2031" and "floodzk", and not of "fireworks"."""
    tag = tag.rstrip(digits)
    endings = (tag[start:] for start in range(len(tag) - SHORTEST_IN_TAG + 1))
    start = tag[:-COUNTRY_CODE_LETTERS]
    return not NOUNS.isdisjoint(endings) or (len(start) > SHORTEST_IN_TAG and start in NOUNS)
