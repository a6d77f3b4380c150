"""What the complete stage knows of one language: its closed systems, and its words' analyses."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from phrasemill.errors import UnsayableError
from phrasemill.features import join_features, parse_features
from phrasemill.sounds import TABLES

# The features of each verb form, unless the treebank writes others.
VERB_FORMS = {
    "pres": "Mood=Ind|Tense=Pres|VerbForm=Fin",
    "past": "Mood=Ind|Tense=Past|VerbForm=Fin",
    "fut": "Mood=Ind|Tense=Fut|VerbForm=Fin",
    "imp": "Mood=Imp|VerbForm=Fin",
    "inf": "VerbForm=Inf",
    "ing": "Tense=Pres|VerbForm=Part",
    "part": "Tense=Past|VerbForm=Part",
    "pass": "Tense=Past|VerbForm=Part|Voice=Pass",
}
HYPHEN = "-"
_OPEN = frozenset(("NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV"))


@dataclass(slots=True)
class Grammar:
    """Training induces the first group of fields; a table may replace those and adds the rest."""

    copula: str = ""
    negation: list[str] = field(default_factory=list)
    infinitive: str = ""  # The word that marks one.
    agent: str = ""  # The preposition of a passive's agent.
    possessive: str = ""  # The word that marks a possessor.
    conjunction: str = ""  # For a coordination that names none.
    comma: str = ""
    relative: str = ""  # The pronoun that stands for a gap in a relative clause.
    stops: dict[str, str] = field(default_factory=dict)  # By clause type.
    degrees: dict[str, str] = field(default_factory=dict)  # The word that grades an adjective.
    cases: dict[str, str] = field(default_factory=dict)  # By function.
    verb_forms: dict[str, str] = field(default_factory=dict)
    inflects_for: Collection[str] = ()  # Features that verbs show with no auxiliary.
    auxiliaries: dict[str, list[str]] = field(default_factory=dict)
    modals: dict[str, list[str]] = field(default_factory=dict)
    pronouns: dict[str, list[str]] = field(default_factory=dict)
    complements: dict[str, list[str]] = field(default_factory=dict)
    prepositions: Collection[str] = ()
    graded: Collection[str] = ()  # Words that show a degree as they stand.
    one: Collection[str] = ()  # Numbers that take the singular.
    prefixes: Collection[str] = ()  # The treebank parts words at any hyphen but after these.
    gradable: Collection[str] = ()  # "lemma cat" of each word that inflects for degree.

    order: dict[str, int] = field(default_factory=dict)
    short_adjective: str = ""  # A pattern for the unlisted adjectives that inflect for degree.
    ungraded: Collection[str] = ()  # Words that take a degree word all the same.
    adjectives: dict[str, int] = field(default_factory=dict)
    support: str = ""  # Carries negation and inversion where there is no auxiliary.
    expletive: str = ""  # A subject whose verb agrees with its complement.
    whether: str = ""  # Marks an embedded question that has no wh word.
    partitive: str = ""  # Links one of `partitives` to a determiner: some of the.
    plural_ending: str = ""  # A name that ends so is already plural.
    marks: Collection[str] = ()  # The only punctuation that is learned, if any is listed.
    plain_length: int = 0  # In shorter sentences, learned marks only set off fronted phrases.
    correlatives: dict[str, str] = field(default_factory=dict)
    possessives: dict[str, str] = field(default_factory=dict)
    after_preposition: dict[str, str] = field(default_factory=dict)
    alternatives: Collection[str] = ()  # Conjunctions that agree with their last member.
    wh_words: Collection[str] = ()  # Their phrases are fronted.
    postpositions: Collection[str] = ()
    precedes: dict[str, str] = field(default_factory=dict)  # Of two prepositions: from, then to.
    opening_adverbs: Collection[str] = ()  # In a short clause, these stand first,
    detached_adverbs: Collection[str] = ()  # these stand first with a comma,
    medial_adverbs: Collection[str] = ()  # these follow the first auxiliary, and others the verb.
    stranding: Collection[str] = ()  # In a question, these leave their preposition behind.
    bridges: Collection[str] = ()  # Verbs out of whose COMP a wh phrase is fronted.
    particles: Collection[str] = ()  # These follow a pronoun: pick it up.
    infinitive_markers: Collection[str] = ()
    gerund_markers: Collection[str] = ()
    singular_specifiers: Collection[str] = ()
    plural_words: Collection[str] = ()  # These are plural, and make their noun plural.
    plural_nouns: Collection[str] = ()  # These are plural as they stand.
    units: Collection[str] = ()  # These never inflect.
    currencies: Collection[str] = ()  # These precede their number.
    predeterminers: Collection[str] = ()
    partitives: Collection[str] = ()
    portions: Collection[str] = ()  # These agree with the whole: half of the valves are.

    personal: dict[str, str] = field(init=False)  # Each plain pronoun's key in `pronouns`.
    possessing: set[str] = field(init=False)  # The pronouns that need no possessive marker.

    def __post_init__(self) -> None:
        for name, described in self.__dataclass_fields__.items():
            if described.default == ():
                setattr(self, name, frozenset(getattr(self, name)))
        self.personal = {forms[0]: key for key, forms in sorted(self.pronouns.items())[::-1]}
        self.possessing = {forms[1] for forms in self.pronouns.values()}
        self.possessing.update(self.possessives.values())


def lacking(what: str) -> UnsayableError:
    """Saying less than the user said is never an option."""
    return UnsayableError(
        f"this model has no way to say {what}, which its treebank never showed. "
        "Give the word itself, or train with --tables."
    )


@cache
def read_table(language: str) -> dict[str, Any]:
    """The fields of `Grammar` that a language's table gives."""
    table = tomllib.loads((TABLES / language / "grammar.toml").read_text("utf-8"))
    ranks = table.get("adjectives", {})
    return table | {"adjectives": {word: int(rank) for rank in ranks for word in ranks[rank]}}


class Analyses:
    """The tags and features with which the treebank writes each lemma and each category."""

    def __init__(
        self,
        bundles: list[list[str]],
        lemmas: dict[str, dict[str, list[int]]],
        usual: dict[str, list[int]],
    ) -> None:
        """Lists index `bundles`, a list of (tag, features), and put the commonest first."""
        self._bundles, self._lemmas, self._usual = bundles, lemmas, usual
        self._choose = lru_cache(1 << 14)(self._choose_among)
        self.choose = lru_cache(1 << 16)(self._choose_for)

    def knows(self, lemma: str, cat: str) -> bool:
        return lemma in self._lemmas.get(cat, ())

    def shows(self, lemma: str, cat: str, feature: str) -> bool:
        own = self._lemmas.get(cat, {}).get(lemma, ())
        return any(feature in self._bundles[number][1] for number in own)

    def commonest(self, lemma: str, cat: str) -> dict[str, str]:
        own = self._lemmas.get(cat, {}).get(lemma)
        return parse_features(self._bundles[own[0]][1] if own else "")

    def _choose_for(self, lemma: str, cat: str, required: str, wished: str) -> tuple[str, str]:
        """The (tag, features) with all the required features and the most of the wished ones."""
        own = self._lemmas.get(cat, {}).get(lemma, ())
        return self._choose(tuple(own), cat, required, wished)

    def _choose_among(
        self, own: tuple[int, ...], cat: str, required: str, wished: str
    ) -> tuple[str, str]:
        must, wish = parse_features(required), parse_features(wished)
        usual = self._usual.get(cat, [])
        best, most = None, -1
        for number in (*own, *(usual if cat in _OPEN else ())):
            features = parse_features(self._bundles[number][1])
            granted = [wish[name] in features[name].split(",") for name in wish if name in features]
            if must.items() <= features.items() and all(granted) and len(granted) > most:
                best, most = number, len(granted)
        if best is not None:
            return self._bundles[best][0], self._bundles[best][1]
        if cat in _OPEN and must:
            return "", join_features(wish | must)
        tag, text = self._bundles[(own or usual)[0]] if own or usual else ("", "")
        given = parse_features(text if own else "")
        return tag, join_features(given | {n: wish[n] for n in wish if n in given} | must)
