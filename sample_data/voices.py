"""How a guest writes: length, manner, punctuation and typos."""

import re
from dataclasses import dataclass
from random import Random

from sample_data.files import settings_in

MANNERS = {"plain": 5, "chatty": 3, "formal": 2}
EMOJI = {True: ("😍", "👌", "🔥", "😋", "👍", "❤️", ":)"), False: ("👎", "😕", "🙄", ":(")}

_ARTICLE = re.compile(r"a/an (?=([aeiouAEIOU8]|1[18]\b)?)")
_SENTENCE_START = re.compile(r"(?<=[.!?] )[a-z]")


@dataclass(frozen=True)
class Voice:
    manner: str  # a tag in the grammar
    wordiness: float  # 0 writes a line, 1 writes paragraphs
    exclaims: float  # the share of happy sentences that end in "!"
    typos: float  # the chance of a slip in a sentence
    lower_case: bool
    emoji: bool


def draw_voice(random: Random) -> Voice:
    manner = random.choices(list(MANNERS), list(MANNERS.values()))[0]
    chatty, formal = manner == "chatty", manner == "formal"
    return Voice(
        manner=manner,
        wordiness=random.betavariate(3, 1.6) if formal else random.betavariate(1.7, 1.9),
        exclaims=0.0 if formal else random.choice([0.2, 0.35, 0.5] if chatty else [0.0, 0.0, 0.15]),
        typos=0.0 if formal else random.choice([0.0, 0.0, 0.04, 0.2]),
        lower_case=chatty and random.random() < 0.15,
        emoji=chatty and random.random() < 0.35,
    )


def punctuate(phrase: str, end: str = ".") -> str:
    """A phrase of the grammar as a sentence: a/an chosen, capitals and a final mark added."""
    if "a/an" in phrase:
        phrase = _ARTICLE.sub(lambda match: "an " if match[1] else "a ", phrase)
    phrase = _SENTENCE_START.sub(lambda match: match[0].upper(), phrase)
    return phrase[0].upper() + phrase[1:] + ("" if phrase[-1] in ".!?" else end)


def type_up(paragraphs: list[list[tuple[str, str]]], voice: Voice, stars: int, random: Random) -> str:
    """The review as the guest would type it, from paragraphs of (phrase, mood)."""
    typed = [" ".join(_sentence(phrase, mood, voice, random) for phrase, mood in part) for part in paragraphs if part]
    long = sum(map(len, typed)) > 450
    text = ("\n\n" if long and voice.manner != "chatty" else " ").join(typed)
    if voice.lower_case:
        text = text.lower().replace("'", "").removesuffix(".")
    if voice.emoji and stars != 3 and random.random() < 0.5:
        text = f"{text.removesuffix('.')} {random.choice(EMOJI[stars > 3])}"
    return text


def _sentence(phrase: str, mood: str, voice: Voice, random: Random) -> str:
    if random.random() < voice.typos:
        phrase = _slip(phrase, random)
    if mood == "good" and random.random() < voice.exclaims:
        return punctuate(phrase, "!!" if random.random() < 0.12 else "!")
    if mood == "bad" and random.random() < voice.exclaims / 4:
        return punctuate(phrase, random.choice(["...", "!"]))
    return punctuate(phrase)


def _slip(phrase: str, random: Random) -> str:
    """One common misspelling, or else a dropped apostrophe."""
    misspellings = settings_in("people")["misspellings"]
    words = phrase.split(" ")
    risky = [place for place, word in enumerate(words) if word in misspellings]
    if not risky:
        return phrase.replace("'", "", 1)
    place = random.choice(risky)
    words[place] = misspellings[words[place]]
    return " ".join(words)
