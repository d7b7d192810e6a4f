import pytest

from streamd.labels.passage import Passage
from streamd.labels.tagging import parts_of_speech
from tests.labels.topics import posts_with, weighted

CHATTER = posts_with("Mayor Quorn") + posts_with("the tram budget")
WORDS = weighted("Quorn tram budget Mayor")


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Quorn fires the coach", "NVDN"),
        ("forest fires destroy homes", "NNVN"),
        ("the dam has not been repaired", "DNX!XE"),
        ("Zork Unveils Its Phone", "NVDN"),
        ("a flooded road", "DAN"),
        ("Quorn plans to cut taxes", "NVTBN"),
        ("a perfect voting record", "DANN"),
        ("video of Quorn leaving the hall", "NPNGDN"),
        ("#news Quorn resigned, didn't she?", ".NV,XI?"),
        ("Quorn’s #ZorkAct passed", "ANV"),
    ],
)
def test_parts_of_speech(text, parts):
    assert parts_of_speech(Passage([text]))[1:-1] == parts


def test_posts_that_word_an_event_differently_give_one_statement(labeller):
    texts = [
        "Mayor Quorn has just vetoed the tram budget, and I am furious",
        "So Quorn vetoes a budget for every tram in town",
        "Why is Quorn vetoing our budget?",
    ]
    assert labeller.label(WORDS, texts + CHATTER).text == "Mayor Quorn has vetoed the tram budget"


@pytest.mark.parametrize(
    "frame",
    [
        "Mayor Quorn {} the tram budget?",
        "We are lost if Mayor Quorn {} the tram budget",
        "Mayor Quorn {} the tram budget unless we march",
        "There is no sign of Mayor Quorn {} the tram budget",
        "It is false that Mayor Quorn {} the tram budget",
    ],
)
def test_what_posts_do_not_state_is_not_stated(labeller, frame):
    texts = [frame.format(verb) for verb in ("vetoed", "vetoes", "vetoing")]
    assert not labeller.label(WORDS, texts + CHATTER).text.startswith(("Mayor Quorn veto", "Quorn veto"))


@pytest.mark.parametrize(
    "frame",
    [
        "If the talks fail, Mayor Quorn {} the tram budget",
        "Unconfirmed: Mayor Quorn {} the tram budget",
        "Mayor Quorn {} the tram budget, according to his rival",
        "Mayor Quorn {} the tram budget. That story is fake",
    ],
)
def test_a_statement_is_not_cut_from_what_qualifies_it(labeller, frame):
    texts = [frame.format(verb) for verb in ("vetoed", "vetoes", "has vetoed")]
    assert "Quorn veto" not in labeller.label(WORDS, texts + CHATTER).text


def test_posts_that_dispute_a_statement_count_against_it(labeller):
    texts = ["Mayor Quorn vetoed the tram budget", "Quorn vetoes a budget for the tram", *CHATTER]
    assert "Quorn veto" not in labeller.label(WORDS, [*texts, "Quorn did not veto anything"]).text


def test_a_number_needs_a_second_post_that_gives_it_the_same_role(labeller):
    texts = ["Storm kills 300 people in Zorkton", "Zorkton storm killed 12 people, 300 homes lost"]
    words = weighted("storm Zorkton 300 people kills")
    assert "300 people" not in labeller.label(words, texts + posts_with("storm", "Zorkton")).text
    texts.append("The storm has killed 300 across Zorkton")
    assert "killed 300" in labeller.label(words, texts + posts_with("storm", "Zorkton")).text


@pytest.mark.parametrize("amount", ["£100m", "€5", "-0.5%"])
def test_an_amount_keeps_its_sign(labeller, amount):
    texts = [f"Mayor Quorn {verb} {amount} for the tram" for verb in ("offered", "offers")]
    assert labeller.label(WORDS, texts + CHATTER).text == f"Mayor Quorn offered {amount} for the tram"


def test_a_statement_needs_a_second_post(labeller):
    texts = ["Mayor Quorn vetoed the tram budget", "Who vetoed it?", "Nobody vetoes anything"]
    assert "Quorn veto" not in labeller.label(WORDS, texts + CHATTER).text


def test_a_denial_does_not_back_the_statement(labeller):
    texts = ["Mayor Quorn vetoed the tram budget", "Quorn did not veto a budget for the tram"]
    assert "Quorn veto" not in labeller.label(WORDS, texts + CHATTER).text


def test_the_same_verb_with_another_object_does_not_back_it(labeller):
    texts = ["Mayor Quorn vetoed the tram budget", "Quorn vetoes picnics", "Quorn is vetoing kites"]
    assert "vetoed the tram" not in labeller.label(WORDS, texts + CHATTER).text


def test_two_posts_do_not_speak_for_eighty(labeller):
    texts = ["Mayor Quorn vetoed the tram budget", "Quorn vetoes a budget for the tram"]
    assert "Quorn vetoed" in labeller.label(WORDS, texts + CHATTER).text
    assert "Quorn veto" not in labeller.label(WORDS, texts + CHATTER * 13).text


def test_a_statement_has_no_word_of_one_post_alone(labeller):
    texts = ["Mayor Quorn vetoed the Elmstead tram budget", "We saw Quorn veto a budget for the tram"]
    assert "Elmstead" not in labeller.label(WORDS, texts + CHATTER).text
    assert "Elmstead" in labeller.label(WORDS, [*texts, "Poor Elmstead", *CHATTER]).text


@pytest.mark.parametrize("hedge", ["reportedly", "nearly", "never", "partly"])
def test_an_adverb_that_changes_the_meaning_stays(labeller, hedge):
    texts = [f"Mayor Quorn {hedge} vetoed the tram budget", f"Quorn {hedge} vetoes a budget for the tram"]
    assert labeller.label(WORDS, texts + CHATTER).text == f"Mayor Quorn {hedge} vetoed the tram budget"


def test_a_claim_keeps_its_speaker(labeller):
    texts = ['Mayor Quorn says that the tram budget is "empty"', "Quorn claimed our budget was empty"]
    assert labeller.label(WORDS, texts + CHATTER).text == "Mayor Quorn says the tram budget is empty"


def test_a_charge_in_a_statement_needs_many_posts(labeller):
    texts = ["Mayor Quorn stole the tram budget", "Quorn steals a budget for the tram"]
    assert "stole" not in labeller.label(WORDS, texts + CHATTER).text


def test_a_name_after_a_statement_is_set_apart(labeller):
    texts = ["Quorn sacked the treasurer", "Quorn sacks a treasurer", *posts_with("Zelda Mirbeck")]
    label = labeller.label(weighted("Quorn treasurer Mirbeck Zelda sacked"), texts)
    assert label.text == "Quorn sacked the treasurer; Zelda Mirbeck"


def test_an_occasion_is_not_displaced_by_what_people_say_on_it(labeller):
    texts = ["Trams connect towns", "Trams connected the towns", *posts_with("World Tram Day")]
    assert labeller.label(weighted("Tram towns World connect Day"), texts).text == "World Tram Day"
