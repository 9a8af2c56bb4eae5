"""The traits, their names for people, and the brand traits made from them."""

from typing import NamedTuple


class Poles(NamedTuple):
    """What a trait is called, and what a low and a high score mean."""

    name: str
    low: str
    high: str


MBTI = {
    "mbti_extraversion": Poles("Extraversion (E/I)", "introverted", "extraverted"),
    "mbti_intuition": Poles("Intuition (N/S)", "practical", "imaginative"),
    "mbti_thinking": Poles("Thinking (T/F)", "led by feeling", "led by logic"),
    "mbti_judging": Poles("Judging (J/P)", "spontaneous", "planful"),
}
BIG_FIVE = {
    "big5_openness": Poles("Openness", "conventional", "curious"),
    "big5_conscientiousness": Poles("Conscientiousness", "easy-going", "organised"),
    "big5_extraversion": Poles("Extraversion", "reserved", "outgoing"),
    "big5_agreeableness": Poles("Agreeableness", "critical", "warm"),
    "big5_neuroticism": Poles("Neuroticism", "calm", "easily worried"),
}
BRAND = {
    "brand_sincerity": Poles("Sincerity", "matter-of-fact", "sincere"),
    "brand_excitement": Poles("Excitement", "quiet", "lively"),
    "brand_competence": Poles("Competence", "casual", "dependable"),
}
POLES = MBTI | BIG_FIVE | BRAND

FAMILIES = {"mbti": tuple(MBTI), "big5": tuple(BIG_FIVE)}
FAMILY_NAMES = {"mbti": "MBTI", "big5": "Big Five"}
TRAITS = (*MBTI, *BIG_FIVE)

# A brand trait is this mix of log-odds. Feeling is the low end of thinking; intuition has no counterpart.
BRAND_MIX = {
    "brand_sincerity": {"big5_agreeableness": 0.5, "mbti_thinking": -0.5},
    "brand_excitement": {"big5_extraversion": 0.5, "mbti_extraversion": 0.5},
    "brand_competence": {"big5_conscientiousness": 0.5, "mbti_judging": 0.5},
}
