"""Turns a visit into the words of its review, and of the owner's reply."""

from itertools import pairwise
from random import Random

from sample_data import stories
from sample_data.files import settings_in
from sample_data.grammar import Grammar
from sample_data.venues import DESSERTS, DRINKS, SIDES, Dish
from sample_data.visits import SIGNATURE_DISH, Visit
from sample_data.voices import Remark, punctuate, type_up

ONE = {"was": "was", "is": "is", "it": "it", "them": "it"}
MANY = {"was": "were", "is": "are", "it": "they", "them": "them"}
ONE_LINER_BELOW, STORYTELLER_ABOVE = 0.2, 0.6  # wordiness
BEFORE_THE_MEAL = {"delivery", "table", "celebration"}
MOST_DETAILS = 3


class Writer:
    """Writes about one visit."""

    def __init__(self, visit: Visit, grammar: Grammar, random: Random) -> None:
        self.visit = visit
        self.grammar = grammar
        self.random = random
        self.facts = _facts(visit, random)
        self.tags = {*visit.tags, f"stars{visit.stars}", *_story_tags(visit)}
        # Unhappy guests have more to say.
        self.wordiness = visit.guest.voice.wordiness + random.gauss(0, 0.12) + 0.12 * (visit.stars <= 2)
        if self.wordiness > STORYTELLER_ABOVE:
            self.tags.add("long")

    def review(self) -> str:
        paragraphs = [self._one_liner()] if self.wordiness < ONE_LINER_BELOW else self._paragraphs()
        return type_up(paragraphs, self.visit.guest.voice, self.visit.stars, self.random)

    def reply(self) -> str | None:
        """The owner's answer, if they give one."""
        visit = self.visit
        if not self._maybe(visit.venue.replies * (1.0 if visit.stars <= 3 else 0.3)):
            return None
        fault = next((name for name, mood in visit.subjects.items() if mood == "bad"), None)
        if fault:
            rules = ["hello", "soundproofing" if fault == "noise" and "unfixed" in self.tags else fault]
        else:
            rules = ["thanks", "pleased"] if visit.food == "good" else ["hello", "food"]
        rules.append("goodbye" if visit.stars >= 4 else "amends")
        self._point_at(next((dish for dish, mood in visit.dishes if mood != "good"), visit.dishes[0][0]))
        return " ".join(punctuate(self._say(f"reply.{rule}")) for rule in rules)

    def _say(self, rule: str) -> str:
        return self.grammar.say(rule, self.facts, self.tags)

    def _maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def _point_at(self, dish: Dish) -> None:
        self.facts.update(MANY if dish.plural else ONE, dish=dish.name)

    def _one_liner(self) -> list[Remark]:
        """Such as "Great pho, friendly staff. Will be back."."""
        visit = self.visit
        praise: list[str] = []
        faults: list[str] = []
        rule, dishes = ("mixed", visit.dishes) if visit.food == "mixed" else ("food", visit.dishes[:1])
        for dish, mood in dishes:
            self._point_at(dish)
            (praise if mood == "good" else faults).append(self._say(f"{rule}.{mood}.brief"))
        for name, mood in visit.subjects.items():
            (praise if mood == "good" else faults).append(self._say(f"{name}.{mood}.brief"))
        sides = [
            ", ".join(side) if len(side) > 2 or self._maybe(0.5) else " and ".join(side) for side in (praise, faults)
        ]
        line = Remark(
            self.random.choice([" but ", ", but "]).join(filter(None, sides)), "neutral" if faults else "good"
        )
        return [line, self._verdict("close")] if self._maybe(0.6) else [line]

    def _paragraphs(self) -> list[list[Remark]]:
        subjects = self.visit.subjects
        told = [self._subject(name, mood) for name, mood in subjects.items() if not self._is_aside(mood)]
        # What happened before the meal is told first, and so, often, is whatever spoiled it.
        food_last = bool(BEFORE_THE_MEAL & subjects.keys()) or self._maybe(0.7 if "bad" in subjects.values() else 0.35)
        # A guest with something else on their mind may hardly mention the food.
        if not told or self.visit.food != "good" or self._maybe(0.25 + 0.45 * self.wordiness):
            told.insert(len(told) if food_last else 0, self._dishes())
        elif self.visit.stars >= 4:
            told.insert(len(told) if food_last else 0, [Remark(self._say("food.good.lead"), "good")])
        elif told[-1][-1].mood == "bad" and self._maybe(0.7):
            told[-1].append(Remark(self._say("food.good.despite")))
        for previous, passage in pairwise(told):
            passage[0] = self._after(previous[-1], passage[0])
        told[0] = self._opening() + told[0]
        told[-1] += [self._aside(name, mood) for name, mood in subjects.items() if self._is_aside(mood)][:1]
        if self._maybe(0.45 + 0.4 * self.wordiness):
            told[-1].append(self._verdict("close"))
        return told

    def _after(self, previous: Remark, remark: Remark) -> Remark:
        """The remark, with a "however" or the like if the mood has turned."""
        if {previous.mood, remark.mood} == {"good", "bad"} and " but " not in remark.text:
            return Remark(f"{self._say(f'turn.{remark.mood}')} {remark.text}", remark.mood)
        return remark

    def _opening(self) -> list[Remark]:
        if "delivered" in self.tags:
            return [Remark(self._say("open.delivery"))]
        if "celebration" in self.visit.subjects:
            return [Remark(self._say("open.celebration"))]
        if self._maybe(0.75 * self.wordiness):
            return [Remark(self._say("open.scene"))]
        return [self._verdict("open")] if self._maybe(0.45) else []

    def _verdict(self, family: str) -> Remark:
        return Remark(self._say(f"{family}.{self.visit.stars}"), "good" if self.visit.stars == 5 else "neutral")

    def _is_aside(self, mood: str) -> bool:
        """A fault in a happy review, or a merit in an angry one, gets a passing mention only."""
        if "delivered" in self.tags and mood == "good":
            return False
        return self.visit.stars >= 4 if mood == "bad" else self.visit.stars <= 2

    def _aside(self, subject: str, mood: str) -> Remark:
        self.facts["point"] = self._say(f"{subject}.{mood}.brief")
        return Remark(self._say(f"aside.{mood}"))

    def _subject(self, name: str, mood: str) -> list[Remark]:
        noticed_fix = name == "noise" and {"fixed", "again"} <= self.tags
        lead = Remark(self._say("soundproofed.lead" if noticed_fix else f"{name}.{mood}.lead"), mood)
        details = int(self.wordiness * (3.4 if len(self.visit.subjects) == 1 else 2.4) + self.random.random())
        rule = f"{name}.{mood}.detail"
        return [lead, *(Remark(self._say(rule), mood, follows=True) for _ in range(min(details, MOST_DETAILS)))]

    def _dishes(self) -> list[Remark]:
        food = self.visit.food
        remarks = [Remark(self._say(f"food.{food}.lead"), food)] if food != "mixed" and self._maybe(0.4) else []
        for place, (dish, mood) in enumerate(self.visit.dishes):
            self._point_at(dish)
            self.facts["how"] = self._say("dish.okay.how" if mood == "okay" else f"{dish.kind}.{mood}.how")
            likewise = {"likewise"} if place and remarks[-1].mood == mood else set()
            remark = Remark(self.grammar.say(f"{_course(dish, place)}.{mood}", self.facts, self.tags | likewise), mood)
            remarks.append(self._after(remarks[-1], remark) if remarks else remark)
            if mood != "okay" and self._maybe(0.55 * self.wordiness):
                remarks.append(Remark(self._say(f"{dish.kind}.{mood}.note"), mood, follows=True))
        if "long" in self.tags and self._maybe(0.25):
            remarks.append(Remark(self._say(f"food.{food}.reflection"), food if food in ("good", "bad") else "neutral"))
        return remarks


def _course(dish: Dish, place: int) -> str:
    """The family of sentence frames for a dish."""
    if dish is SIGNATURE_DISH:
        return "signature"
    for course, kinds in (("dessert", DESSERTS), ("drink", DRINKS), ("side", SIDES)):
        if dish.kind in kinds:
            return course
    return "second" if place else "main"


def _story_tags(visit: Visit) -> set[str]:
    if visit.venue.venue_id == stories.FIXED_VENUE.venue_id:
        return {"fixed" if visit.day >= stories.FIXED_ON else "unfixed"}
    if visit.venue.venue_id == stories.SLOW_VENUE.venue_id and visit.day >= stories.SLOW_SINCE:
        return {"slipping"}
    return set()


def _facts(visit: Visit, random: Random) -> dict[str, str]:
    """What stays the same throughout one review."""
    venue, guest = visit.venue, visit.guest
    companions = settings_in("people")["companions"]
    party = next((party for party in companions if party in visit.tags), None)
    companion, companion_pronoun = random.choice(companions[party]) if party else guest.partner
    server, server_pronoun = random.choice(venue.servers)
    main_price = 11 + 2 * venue.price**2 + random.randrange(4)
    return {
        "venue": venue.name,
        "cuisine": settings_in("people")["food_names"].get(venue.cuisine, f"{venue.cuisine} food"),
        "area": venue.neighbourhood,
        "city": stories.CITY,
        "guest": guest.name.split()[0],
        "owner": venue.servers[-1][0],
        "meal": next(meal for meal in ("brunch", "lunch", "dinner") if meal in visit.tags),
        "weekday": random.choice(
            ["Tuesday", "Wednesday", "Thursday"]
            if "work" in visit.tags
            else ["Thursday", "Friday", "Saturday", "Sunday"]
        ),
        "companion": companion,
        "companion.she": companion_pronoun,
        "server": server,
        "server.she": server_pronoun,
        "waiter": stories.WAITER,
        "minutes": str(random.choice([40, 45, 45, 50, 55])),
        "price": f"${main_price}",
        "bill": f"${round(main_price * 0.36) * 10}",
    }
