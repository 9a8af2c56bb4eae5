"""Turns a visit into the words of its review, and of the owner's reply."""

from itertools import pairwise
from random import Random

from sample_data import stories
from sample_data.files import settings_in
from sample_data.grammar import Grammar
from sample_data.venues import DESSERTS, DRINKS, SIDES, Dish
from sample_data.visits import SIGNATURE_DISH, Visit
from sample_data.voices import punctuate, type_up

Sentences = list[tuple[str, str]]  # each phrase with its mood

ONE = {"was": "was", "is": "is", "it": "it", "them": "it", "wasnt": "wasn't"}
MANY = {"was": "were", "is": "are", "it": "they", "them": "them", "wasnt": "weren't"}
STAR_MOODS = {1: "bad", 2: "bad", 3: "okay", 4: "good", 5: "good"}
ONE_LINER_BELOW = 0.2


class Writer:
    """Writes about one visit."""

    def __init__(self, visit: Visit, grammar: Grammar, random: Random) -> None:
        self.visit = visit
        self.grammar = grammar
        self.random = random
        self.tags = set(visit.tags) | {f"stars{visit.stars}", STAR_MOODS[visit.stars]} | _story_tags(visit)
        self.facts = _facts(visit, random)
        # Unhappy guests have more to say.
        self.wordiness = visit.guest.voice.wordiness + random.gauss(0, 0.12) + 0.12 * (visit.stars <= 2)

    def review(self) -> str:
        paragraphs = [self._one_liner()] if self.wordiness < ONE_LINER_BELOW else self._paragraphs()
        return type_up(paragraphs, self.visit.guest.voice, self.visit.stars, self.random)

    def reply(self) -> str | None:
        """The owner's answer, if they give one."""
        visit = self.visit
        if self.random.random() >= visit.venue.replies * (1.0 if visit.stars <= 3 else 0.3):
            return None
        faults = [name for name, mood in visit.subjects.items() if mood == "bad"]
        if faults:
            rules = [
                "reply.hello",
                "reply.soundproofing" if "unfixed" in self.tags and "noise" in faults else f"reply.{faults[0]}",
            ]
        elif visit.food == "good":
            rules = ["reply.thanks", "reply.pleased"]
        else:
            rules = ["reply.hello", "reply.food"]
        self._point_at(next((dish for dish, mood in visit.dishes if mood != "good"), visit.dishes[0][0]))
        rules.append("reply.goodbye" if visit.stars >= 4 else "reply.amends")
        return " ".join(punctuate(self._say(rule)) for rule in rules)

    def _say(self, rule: str) -> str:
        return self.grammar.say(rule, self.facts, self.tags)

    def _maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def _point_at(self, dish: Dish) -> None:
        self.facts.update(MANY if dish.plural else ONE, dish=dish.name)

    def _one_liner(self) -> Sentences:
        """Such as "Great pho, friendly staff. Will be back."."""
        dish, mood = self.visit.dishes[0]
        self._point_at(dish)
        remarks = [(self._say(f"food.{mood}.brief"), mood)]
        remarks += [(self._say(f"{name}.{mood}.brief"), mood) for name, mood in self.visit.subjects.items()]
        if self.visit.food == "mixed":
            return self._dishes()
        praise = [phrase for phrase, mood in remarks if mood == "good"]
        faults = [phrase for phrase, mood in remarks if mood != "good"]
        joint = self.random.choice([", ", " and "])
        line = self.random.choice([" but ", ", but "]).join(joint.join(side) for side in (praise, faults) if side)
        sentences = [(line, "okay" if faults else "good")]
        if self._maybe(0.6):
            sentences.append((self._say(f"close.{self.visit.stars}"), STAR_MOODS[self.visit.stars]))
        return sentences

    def _paragraphs(self) -> list[Sentences]:
        visit = self.visit
        told = [self._subject(name, mood) for name, mood in visit.subjects.items() if not self._is_aside(mood)]
        # A guest with something else on their mind may hardly mention the food.
        food_matters = not told or visit.food != "good" or self._maybe(0.25 + 0.45 * self.wordiness)
        if food_matters:
            food = self._dishes()
            told.insert(len(told) if "delivered" in self.tags or self._maybe(0.45) else 0, food)
        elif self._maybe(0.6):
            told.append([(self._say("food.good.lead" if visit.stars >= 4 else "food.good.despite"), "okay")])
        for previous, passage in pairwise(told):
            phrase, mood = passage[0]
            if {previous[-1][1], mood} == {"good", "bad"}:
                passage[0] = (f"{self._say(f'turn.{mood}')} {phrase}", mood)
        ending = [self._aside(name, mood) for name, mood in visit.subjects.items() if self._is_aside(mood)][:1]
        if self._maybe(0.45 + 0.4 * self.wordiness):
            ending.append((self._say(f"close.{visit.stars}"), STAR_MOODS[visit.stars]))
        return [self._opening() + told[0], *told[1:-1], (told[-1] if len(told) > 1 else []) + ending]

    def _opening(self) -> Sentences:
        if "delivered" in self.tags:
            return [(self._say("open.delivery"), "okay")]
        if "celebration" in self.visit.subjects:
            return [(self._say("open.celebration"), "okay")]
        if self._maybe(0.75 * self.wordiness):
            return [(self._say("open.scene"), "okay")]
        if self._maybe(0.45):
            return [(self._say(f"open.{self.visit.stars}"), STAR_MOODS[self.visit.stars])]
        return []

    def _is_aside(self, mood: str) -> bool:
        """A fault in a happy review, or a merit in an angry one, gets a passing mention only."""
        if "delivered" in self.tags and mood == "good":
            return False
        return self.visit.stars >= 4 if mood == "bad" else self.visit.stars <= 2

    def _aside(self, subject: str, mood: str) -> tuple[str, str]:
        self.facts["point"] = self._say(f"{subject}.{mood}.brief")
        return self._say(f"aside.{mood}"), "okay"

    def _subject(self, name: str, mood: str) -> Sentences:
        noticed_fix = name == "noise" and "fixed" in self.tags and "again" in self.tags
        lead = "soundproofed.lead" if noticed_fix else f"{name}.{mood}.lead"
        details = int(self.wordiness * (3.4 if len(self.visit.subjects) == 1 else 2.4) + self.random.random())
        return [(self._say(rule), mood) for rule in [lead] + [f"{name}.{mood}.detail"] * min(details, 3)]

    def _dishes(self) -> Sentences:
        sentences: Sentences = []
        if self.visit.food != "mixed" and self._maybe(0.4):
            sentences.append((self._say(f"food.{self.visit.food}.lead"), self.visit.food))
        for place, (dish, mood) in enumerate(self.visit.dishes):
            self._point_at(dish)
            self.facts["how"] = self._say("dish.okay.how" if mood == "okay" else f"{dish.kind}.{mood}.how")
            phrase = self._say(f"{_course(dish, place)}.{mood}")
            if sentences and {sentences[-1][1], mood} == {"good", "bad"} and self._maybe(0.6):
                phrase = f"{self._say(f'turn.{mood}')} {phrase}"
            sentences.append((phrase, mood))
            if mood != "okay" and self._maybe(0.55 * self.wordiness):
                sentences.append((self._say(f"{dish.kind}.{mood}.note"), mood))
        return sentences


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
    main_price = 7 + 8 * venue.price + random.randrange(5)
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
        "minutes": str(random.choice([40, 45, 45, 50, 55])),
        "price": f"${main_price}",
        "bill": f"${round(main_price * 0.36) * 10}",
    }
