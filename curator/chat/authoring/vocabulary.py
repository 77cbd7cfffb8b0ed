"""Topics, values and stock phrases that families share. Alternate entries are train and test."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from curator.chat.answers import Answer
from curator.chat.authoring.scene import Scene

Kind = Literal["money", "number", "text"]


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(entry.split()) for entry in text.split(","))


MONEY_TOPICS = _listed(
    """marketing budget, travel budget, events budget, training budget, recruiting budget,
    hardware budget, research budget, catering budget, legal budget, design budget, cloud spend,
    advertising spend, contractor spend, shipping spend, printing spend, telephony spend,
    sponsorship fee, audit fee, translation fee, insurance premium, office rent, warehouse rent,
    relocation allowance, wellness allowance, furniture budget, security budget, video budget,
    onboarding budget, analytics spend, storage spend, cleaning contract, maintenance contract,
    consulting fee, membership fee, referral bonus pool, hackathon prize fund, charity fund,
    library fund, podcast budget, signage budget, courier spend, utilities spend, photography fee,
    certification fee, parking allowance, commuting allowance, packaging spend, newsletter
    budget"""
)
NUMBER_TOPICS = _listed(
    """helpdesk seat count, conference headcount, workshop capacity, laptop order size, beta
    tester quota, webinar capacity, survey sample size, badge print run, hoodie order size,
    parking space count, locker count, desk count, monitor order size, brochure print run, offsite
    headcount, pilot customer quota, interview quota, volunteer headcount, sticker print run,
    headset order size, shuttle capacity, canteen capacity, test device count, licence count,
    mentor headcount, voucher count, poster print run, chair order size, trial account quota, gala
    headcount, server rack count, notebook order size"""
)
TEXT_TOPICS = _listed(
    """catering vendor, offsite venue, release codename, payroll provider, print supplier, design
    agency, courier partner, helpdesk platform, audit firm, gala venue, survey tool, insurance
    broker, recruiting agency, translation partner, cleaning contractor, webinar platform,
    furniture supplier, travel agency, workshop venue, analytics platform, security contractor,
    laptop supplier, training provider, coffee supplier, email provider, law firm, video studio,
    benefits provider, pilot codename, packaging supplier, telephony provider, hackathon venue"""
)
NAMES = _listed(
    """Alderwick, Brightmoor, Calloway, Dunmere, Eastvale, Fernhollow, Glenarden, Hartwell,
    Ivorygate, Juniper, Kestrel, Larkspur, Marlowe, Northcott, Oakhaven, Pemberly, Quillon,
    Redfern, Stonebrook, Thornfield, Umberline, Vantry, Westerly, Yarrow, Zephyr, Ashgrove,
    Birchall, Corvane"""
)
TEAMS = _listed(
    """growth, billing, mobile, search, partner, payroll, brand, data, retail, legal, infra, design,
    sales, loyalty, vendor, platform, content, pricing, privacy, research, checkout, logistics,
    events, hiring, tooling, community"""
)
EMOJIS = ("eyes", "rocket", "bookmark", "bell", "pushpin", "mag", "wrench", "hourglass")
HANDS_OFF = (
    "Please leave everything else as it is.",
    "Don't post or change anything else.",
    "That's all: no other posts or changes, please.",
    "Nothing else in the workspace should change.",
    "Please don't touch anything else.",
    "No other changes, thanks.",
)

_UNITS = {
    "headcount": ("people", "persons", "attendees", "participants", "guests", "heads"),
    "capacity": ("people", "attendees", "participants", "passengers", "seats", "places", "spots"),
    "print run": ("copies", "units"),
    "order size": ("units", "items"),
    "sample size": ("people", "respondents", "responses", "participants"),
    "quota": ("places", "slots", "spots"),
    "count": ("units",),
    "licence": ("licenses",),
}


class Topic(NamedTuple):
    name: str
    kind: Kind

    @property
    def noun(self) -> str:
        return "name" if self.kind == "text" else "figure"

    @property
    def units(self) -> tuple[str, ...]:
        """What the topic counts, where its own name does not say."""
        fitting = (units for key, units in _UNITS.items() if f" {key}" in f" {self.name}")
        return tuple(unit for units in fitting for unit in units)

    def answer(self, value: float | str) -> Answer:
        return Answer(type=self.kind, value=value)


def spoken(kind: Kind, value: float | str) -> str:
    """A value as a colleague would type it."""
    if isinstance(value, str):
        return value
    digits = f"{abs(value):,.2f}" if kind == "money" and value % 1 else f"{abs(value):,}"
    return f"{'-' * (value < 0)}{'$' * (kind == 'money')}{digits.removesuffix('.0')}"


def short_form(kind: Kind, value: float | str) -> str:
    """The same value in another format, such as 48.5k."""
    if isinstance(value, str):
        return value.lower()
    if kind == "money" and value >= 1000 and value % 10 == 0:
        return f"{value / 1000:.10g}k"
    return str(value)


def look_alike(username: str) -> str:
    """The other of a pair of similar usernames, such as sofia and sofia.r."""
    first, dot, _ = username.partition(".")
    return first if dot else f"{first}.{'rkmb'[len(first) % 4]}"


def in_words(items: Sequence[str]) -> str:
    """a, b and c."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


class Quantities:
    """Draws a world's topics, all of one kind, and their values. No figure is drawn twice."""

    _TOPICS = (("money", MONEY_TOPICS), ("number", NUMBER_TOPICS), ("text", TEXT_TOPICS))

    def __init__(self, scene: Scene, kinds: int = 1) -> None:
        """`kinds`: 1 for money, 2 for money or numbers, 3 for names too."""
        self._scene = scene
        self.kind: Kind
        self.kind, self._topics = scene.rng.choice(self._TOPICS[:kinds])  # type: ignore[assignment]
        self.drawn: dict[float | str, None] = {}

    def topics(self, count: int) -> list[Topic]:
        return [Topic(name, self.kind) for name in self._scene.picks(self._topics, count)]

    def values(self, count: int) -> Sequence[float | str]:
        """Rival values for one topic. They are alike, so size says nothing of which is right."""
        if self.kind != "text":
            return self.figures(count)
        names = self._scene.rng.sample(NAMES, count)
        self.drawn.update(dict.fromkeys(names))
        return names

    def figures(self, count: int) -> list[int]:
        random = self._scene.rng.random
        unit, least, span = (50, 120, 1500) if self.kind == "money" else (1, 40, 800)
        start, width = least + int(random() * span), span // 8
        figures: list[int] = []
        while len(figures) < count:
            figure = (start + int(random() * width)) * unit
            if figure in self.drawn:
                width += 1
            else:
                self.drawn[figure] = None
                figures.append(figure)
        return figures

    def rivals(self, answer: float | str, own: Sequence[float | str]) -> list[float | str]:
        """A grader's distractors. Any other figure is a rival anyway; a name has to be listed."""
        pool = dict.fromkeys([*own, *self.drawn]) if self.kind == "text" else own
        return [value for value in pool if value != answer]

    def spoken(self, value: float | str) -> str:
        return spoken(self.kind, value)
