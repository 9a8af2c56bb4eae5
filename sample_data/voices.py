"""How a guest writes: length, manner, punctuation and typos."""

import re
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sample_data.files import settings_in

PARAGRAPHS_FROM, LONGEST_JOINED = 420, 125  # characters
MANNERS = {"plain": 5, "chatty": 3, "formal": 2}
HAPPY_EMOJI, UNHAPPY_EMOJI = ("😍", "👌", "🔥", "😋", "👍", "❤️", ":)"), ("👎", "😕", "🙄", ":(")

_CLAUSE = re.compile(r"(the|we|I|they|it|our|my|there|you|every\w*|nobody)\b")
_COMPOUND = re.compile(r"[,.;:!?]| - | but ")
_SENTENCE_START = re.compile(r"(?<=[.!?] )[a-z]")


class Remark(NamedTuple):
    """A phrase of the grammar, without its capital and final mark."""

    text: str
    mood: str = "neutral"  # or good, okay or bad
    follows: bool = False  # it adds to the remark before, so the two may share a sentence


@dataclass(frozen=True)
class Voice:
    manner: str  # a tag in the grammar
    wordiness: float  # 0 writes a line, 1 writes paragraphs
    exclaims: float  # the share of happy sentences that end in "!"
    run_on: str  # what joins two remarks where "and" won't do; or nothing
    typos: float  # the chance of a slip in a sentence
    lower_case: bool
    emoji: bool


def draw_voice(random: Random) -> Voice:
    manner = random.choices(list(MANNERS), list(MANNERS.values()))[0]
    chatty, formal = manner == "chatty", manner == "formal"
    return Voice(
        manner=manner,
        wordiness=random.betavariate(3, 1.6) if formal else random.betavariate(1.5, 1.8),
        exclaims=0.0 if formal else random.choice([0.15, 0.3, 0.45] if chatty else [0.0, 0.0, 0.15]),
        run_on="; " if formal else random.choice([", ", ", ", " - "] if chatty else ["", "", ", ", " - "]),
        typos=0.0 if formal else random.choice([0.0, 0.0, 0.05, 0.3]),
        lower_case=chatty and random.random() < 0.15,
        emoji=chatty and random.random() < 0.35,
    )


def punctuate(phrase: str, end: str = ".") -> str:
    """A phrase as a sentence, with capitals and a final mark."""
    phrase = _SENTENCE_START.sub(lambda match: match[0].upper(), phrase)
    return phrase[0].upper() + phrase[1:] + ("" if phrase[-1] in ".!?" else end)


def type_up(paragraphs: list[list[Remark]], voice: Voice, stars: int, random: Random) -> str:
    """The review as the guest would type it."""
    remarks = [remark for paragraph in paragraphs for remark in paragraph]
    if voice.manner == "chatty" or sum(len(remark.text) for remark in remarks) < PARAGRAPHS_FROM:
        paragraphs = [remarks]
    text = "\n\n".join(
        " ".join([_sentence(remark, voice, random) for remark in _joined(paragraph, voice, random)])
        for paragraph in paragraphs
    )
    if voice.lower_case:
        text = text.lower().replace("'", "").removesuffix(".")
    if voice.emoji and stars != 3 and random.random() < 0.5:
        text = f"{text.removesuffix('.')} {random.choice(HAPPY_EMOJI if stars > 3 else UNHAPPY_EMOJI)}"
    return text


def _joined(remarks: list[Remark], voice: Voice, random: Random) -> list[Remark]:
    """Some neighbours run into one sentence, as in "the room is lovely and the lighting is just right"."""
    sentences = remarks[:1]
    last_is_whole = True
    for remark in remarks[1:]:
        joint = _joint(sentences[-1].text, remark, voice) if last_is_whole and random.random() < 0.55 else ""
        if joint:
            sentences[-1] = Remark(sentences[-1].text + joint + remark.text, remark.mood)
        else:
            sentences.append(remark)
        last_is_whole = not joint
    return sentences


def _joint(before: str, remark: Remark, voice: Voice) -> str:
    contrast = remark.text.startswith("but ")
    if not (contrast or remark.follows) or len(before) + len(remark.text) > LONGEST_JOINED or _COMPOUND.search(before):
        return ""
    if contrast:
        return ", "
    if not _CLAUSE.match(remark.text) or _COMPOUND.search(remark.text):
        return ""
    if _CLAUSE.match(before) and " and " not in remark.text:
        return ", and " if " and " in before else " and "
    return voice.run_on


def _sentence(remark: Remark, voice: Voice, random: Random) -> str:
    text = _slip(remark.text, random) if random.random() < voice.typos else remark.text
    if remark.mood == "good" and random.random() < voice.exclaims:
        return punctuate(text, "!!" if random.random() < 0.12 else "!")
    if remark.mood == "bad" and random.random() < voice.exclaims / 4:
        return punctuate(text, random.choice(["...", "!"]))
    return punctuate(text)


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
