import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from streamd.concepts.builder import Builder
from streamd.concepts.file import save
from streamd.concepts.settings import ConceptSettings
from streamd.labels import Labeller
from streamd.labels.wording import Wording
from tests.labels.topics import posts_with, weighted


def test_phrases_with_their_concepts(labeller):
    texts = [
        "We remember those lost at the Tree of Life synagogue.",
        "Two years after the Tree of Life synagogue, we stand with Pittsburgh",
        "My heart is in Pittsburgh. The Tree of Life synagogue will endure",
        "Thinking of Pittsburgh today",
    ]
    label = labeller.label(weighted("synagogue Tree Life Pittsburgh today"), texts)
    assert label.text == "Tree of Life synagogue (place of worship), Pittsburgh (city)"
    assert [(each.concept, each.terms) for each in label.concepts] == [
        ("place of worship", ["synagogue"]),
        ("city", ["pittsburgh"]),
    ]
    assert all(0.8 <= each.score <= 1 for each in label.concepts)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("Georgia", "Georgia"),
        ("Georgia Ohio", "Georgia (state), Ohio"),
        ("Georgia Armenia", "Georgia (country), Armenia"),
        ("Apple", "Apple (tech company)"),
        ("apple", "Apple"),
        ("Jackson", "Jackson"),
        ("round", "Round"),
        ("Senate bill", "Senate (legislature), bill"),
    ],
)
def test_a_concept_is_given_only_when_case_or_context_settles_it(labeller, words, text):
    assert labeller.label(weighted(words), posts_with(*words.split())).text == text


def test_a_surname_takes_its_sense_from_the_full_name(labeller):
    alone = posts_with("Hamilton") * 3
    assert labeller.label(weighted("Hamilton"), alone).text == "Hamilton"
    assert (
        labeller.label(weighted("Hamilton"), alone + posts_with("Lewis Hamilton")).text
        == "Hamilton (racing driver)"
    )


def test_a_known_word_within_an_unknown_name_gets_no_concept(labeller):
    label = labeller.label(weighted("Obama"), posts_with("Zelda Obama"))
    assert (label.text, label.concepts) == ("Zelda Obama", [])


def test_a_concept_that_the_phrase_says_is_not_repeated(labeller):
    label = labeller.label(weighted("Court"), posts_with("Supreme Court"))
    assert (label.text, label.concepts[0].concept) == ("Supreme Court", "court")


def test_a_clause_that_posts_share_is_the_headline(labeller):
    texts = [
        "Power cut darkens Zorkton, trams stuck",
        "Wow. Power cut darkens Zorkton",
        "Candles out across Zorkton in the power cut",
        "Torches out across Zorkton in the power cut",
    ]
    assert labeller.label(weighted("Zorkton power cut across"), texts).text == "Power cut darkens Zorkton"


@pytest.mark.parametrize(
    ("phrases", "text"),
    [
        (["Zorkton marathon", "marathon podium"], "Zorkton marathon, podium"),
        (["Zorkton", "#prayforzorkton"], "Zorkton"),
        (["Zörkton", "Zorkton"], "Zörkton"),
        (["floods", "flooding"], "Floods"),
    ],
)
def test_no_word_is_said_twice(labeller, phrases, text):
    assert labeller.label(weighted(" ".join(phrases)), posts_with(*phrases)).text == text


def test_a_label_neither_starts_nor_ends_on_a_preposition(labeller):
    texts = [f"{what} across Zorkton near {where}" for what, where in ("ab", "cd", "ef")]
    assert labeller.label(weighted("across Zorkton near"), texts).text == "Zorkton"


def test_a_phrase_is_not_cut_from_its_negation(labeller):
    texts = [f"{who} says the dam did not burst overnight" for who in ("Mayor", "Engineer", "Council")]
    assert labeller.label(weighted("burst overnight dam"), texts).text == "Dam did not burst overnight"


def test_least_is_kept_unless_it_comes_before_a_number(labeller):
    assert (
        labeller.label(weighted("safe bridge"), posts_with("the least safe bridge")).text
        == "Least safe bridge"
    )
    assert labeller.label(weighted("hurt 12"), posts_with("at least 12 hurt")).text == "12 hurt"


def test_names_leave_room_for_what_happened(labeller):
    texts = posts_with("Zorkton", "Quorn Vale", "Mirbeck", "explosion")
    assert "explosion" in labeller.label(weighted("Zorkton Quorn Vale Mirbeck explosion"), texts).text


def test_a_name_is_joined_by_an_event_that_fewer_posts_give(labeller):
    texts = posts_with("Mayor Zelda Quorn") * 4 + posts_with("resignation of Mayor Zelda Quorn")
    label = labeller.label(weighted("Quorn Zelda Mayor resignation"), texts)
    assert label.text == "Resignation of Mayor Zelda Quorn"


def test_a_clause_is_not_cut_from_its_condition(labeller):
    texts = [f"{who} will suffer if the council closes the library" for who in ("Pupils", "Towns", "We")]
    texts += posts_with("library")
    assert "closes" not in labeller.label(weighted("library council closes"), texts).text


def test_a_phrase_may_open_with_its_negation(labeller):
    texts = [f"{who}: we are not going to reopen the mine" for who in ("Mayor", "Owner", "Council")]
    assert labeller.label(weighted("mine reopen"), texts).text == "Not going to reopen the mine"


def test_a_verb_keeps_its_object(labeller):
    texts = ["Court rules Zorkton can end this", "Court rules Zorkton can end it"] * 2
    texts += ["Court lets Zorkton end tram service"] * 2
    label = labeller.label(weighted("Zorkton Court end tram service"), texts)
    assert label.text == "Court lets Zorkton end tram service"


@pytest.mark.parametrize("charge", ["Zorkov is corrupt", "Zorkov is a traitor", "#CrookedZorkov"])
def test_a_charge_is_repeated_only_if_many_posts_make_it(labeller, charge):
    words, others = weighted(charge.replace(" is", "").replace(" a ", " ")), posts_with("Zorkov")
    assert labeller.label(words, [charge] * 3 + others).text == "Zorkov"
    assert labeller.label(words, [charge] * 9 + others).text == charge


def test_charges_against_others_do_not_count(labeller):
    texts = ["Zorkov is a liar"] * 2 + posts_with("Zorkov")[:1] + posts_with("liar", "liar")
    label = labeller.label(weighted("Zorkov liar"), texts).text
    assert not ("Zorkov" in label and "liar" in label.lower())


def test_an_acronym_means_what_the_posts_spell_out(labeller):
    texts = posts_with("ESA") * 5
    assert labeller.label(weighted("ESA"), texts).concepts[0].terms == ["esa"]
    assert labeller.label(weighted("ESA"), [*texts, "it is the Eastern Swimmers Association"]).concepts == []


def test_one_posts_words_are_never_quoted(labeller):
    texts = ["The Zorkton mayor stole the budget", "Is this Zorkton?", "Off to Zorkton", "I like Zorkton"]
    assert labeller.label(weighted("Zorkton mayor stole budget"), texts).text == "Zorkton"


def test_shouting_is_calmed_but_an_acronym_stays(labeller):
    assert labeller.label(weighted("ZQF STRIKE"), posts_with("ZQF STRIKE ENDED")).text == "ZQF Strike Ended"


def test_plain_words_do_not_take_the_concept_of_a_name(labeller):
    texts = posts_with("moon hides the sun")
    assert labeller.label(weighted("moon hides sun"), texts).text == "Moon hides the sun"
    assert labeller.label(weighted("Latinas"), posts_with("Latinas")).concepts == []


def test_a_hashtag_game_is_its_hashtag(labeller):
    thoughts = ("I am staff", "boxes are beds", "dawn is breakfast time", "it is mine", "so what")
    texts = [f"#MyCatThinks {thought}" for thought in thoughts]
    assert labeller.label(weighted("#MyCatThinks staff beds dawn"), texts).text == "#MyCatThinks"


def test_a_hashtag_that_repeats_a_phrase_is_left_out(labeller):
    label = labeller.label(weighted("Veterans Day #VeteransDay"), posts_with("Veterans Day", "#VeteransDay"))
    assert label.text == "Veterans Day (holiday)"


@pytest.mark.parametrize(
    ("words", "texts", "text"),
    [
        (
            "terremoto Chile fuerte",
            ["Un fuerte terremoto en Chile", "Hay un fuerte terremoto en Chile"],
            "Fuerte terremoto en Chile",
        ),
        ("Париже теракты", ["Теракты в Париже", "Теракты в Париже: что известно"], "Теракты в Париже"),
        ("暴雨 郑州", ["郑州暴雨", "郑州暴雨救援", "直击郑州暴雨"], "郑州暴雨"),
    ],
)
def test_other_languages_get_phrases_alone(labeller, words, texts, text):
    label = labeller.label(weighted(words), texts)
    assert (label.text, label.concepts) == (text, [])


def test_words_serve_when_there_are_no_posts(labeller):
    assert labeller.label(weighted("Pfizer vaccine"), []).text == "Pfizer (drug company), vaccine"


def test_a_name_that_looks_like_markup(labeller):
    assert labeller.label(weighted("MT Helena"), posts_with("MT", "Helena")).text.startswith("Helena")


def test_a_word_in_many_posts_joins_the_top_words(labeller):
    assert (
        labeller.label(weighted("#Zorkton"), posts_with("explosion: #Zorkton")).text == "#Zorkton, explosion"
    )


def test_insults_stay_out(labeller):
    assert labeller.label(weighted("idiots referee"), posts_with("idiots", "referee")).text == "Referee"
    assert labeller.label(weighted("#TotalIdiot"), []).text == "(no label)"


@pytest.mark.parametrize(
    ("concept", "text"),
    [("chess player", "Zorkov (chess player)"), ("jewish writer", "Zorkov"), ("war criminal", "Zorkov")],
)
def test_a_users_knowledge_base_is_held_to_the_same_wording(tmp_path, concept, text):
    builder = Builder()
    builder.add_instance(concept, "zorkov", 5)
    save(builder.build(), tmp_path / "own.kb")
    own = Labeller(ConceptSettings(knowledge_base=tmp_path / "own.kb"))
    assert own.label(weighted("Zorkov"), posts_with("Zorkov")).text == text


def test_harmless_words_are_not_taken_for_slurs():
    wording = Wording.shipped()
    assert not any(map(wording.offends, ["spices", "Japan", "Scunthorpe", "Dick Durbin"]))
    assert all(map(wording.allows_concept, ["Asian country", "Jewish holiday", "US president"]))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text(max_size=6), max_size=4), st.lists(st.text(max_size=20), max_size=4))
def test_any_input_gets_a_label(labeller, words, endings):
    texts = [" ".join(words) + ending for ending in endings]
    assert labeller.label([(word, 0.1) for word in words], texts).text.strip()


def test_the_hash_seed_does_not_matter():
    words, texts = (
        weighted("Georgia Ohio storm warning"),
        posts_with("Georgia storm", "storm warning", "Ohio"),
    )
    code = (
        "from streamd.labels import Labeller; from streamd.concepts.settings import ConceptSettings;"
        f"print(Labeller(ConceptSettings()).label({words}, {texts}))"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_one_phrase_is_preferred_to_its_two_halves(labeller):
    texts = posts_with("Zorkton") * 3 + posts_with("floods") * 3 + posts_with("floods in Zorkton")
    assert labeller.label(weighted("Zorkton floods"), texts).text == "Floods in Zorkton"


def test_a_hashtag_can_tell_the_event(labeller):
    texts = posts_with("#Zorkton") * 3 + posts_with("#StayStrong", "#HelpNow") * 2 + posts_with("#FloodZK")
    assert "#FloodZK" in labeller.label(weighted("#Zorkton #StayStrong #HelpNow #FloodZK"), texts).text


def test_a_verb_does_not_follow_without_its_subject(labeller):
    texts = [f"#Zorkton: {who} maintains altitude" for who in ("kite", "blimp", "glider")]
    assert "maintains" not in labeller.label(weighted("#Zorkton maintains altitude"), texts).text
