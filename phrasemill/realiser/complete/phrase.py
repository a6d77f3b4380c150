"""A sentence as a tree of phrases, which the complete stage reshapes in place."""

from phrasemill.features import parse_features
from phrasemill.formats.functions import function_of
from phrasemill.words import Sentence, Word

Agreement = tuple[str, str, str]  # PERS, NUM and GEND; the last may be "".

STEP = 1000  # Between the hints of two ranks, which leaves room for the parts of a compound.
EDGE = 1 << 29  # The position of a mark that closes a phrase.


class Phrase:
    """One word with its dependents."""

    __slots__ = (
        *("pred", "function", "role", "cat", "says", "below", "above", "relation", "tag"),
        *("features", "form", "hint", "position", "number", "side", "before", "after", "case"),
        *("agreement", "concord", "leader", "referent", "landing", "core", "verb_form"),
        *("clause_form", "own_hint", "middle", "is_gap", "is_reflexive", "is_auxiliary"),
    )

    def __init__(self, pred: str, function: str, cat: str, says: dict[str, str]) -> None:
        self.pred = pred
        self.cat = cat
        self.function = self.role = function  # A conjunct's role is its coordination's.
        self.says = says  # The notation's features. The dictionary is shared: never change it.
        self.below: list[Phrase] = []
        self.above: Phrase | None = None
        self.relation = self.tag = self.features = self.form = self.case = ""
        self.hint = self.position = 0
        self.number = 0  # Among the members of MOD or COORD, from 1.
        self.side = self.before = self.after = ""  # F(ront), L(eft) or R(ight); the marks around.
        self.agreement: Agreement | None = None  # Its own, once known.
        self.concord: Agreement | None = None  # That of the noun or subject that it agrees with.
        self.leader: Phrase | None = None  # The first conjunct, for a later one.
        self.referent: Phrase | None = None  # What a gap or a pronoun stands for.
        self.landing: Phrase | None = None  # The clause at whose front it stands.
        self.core: Phrase | None = None  # The dependent that heads it in the treebank's shape.
        self.verb_form = self.clause_form = ""  # Of a verb, and of the first verb of its chain.
        self.own_hint = 0  # Of a preposition or copula, once it depends on its core.
        self.middle = 0  # The hint of an adverb that follows the first auxiliary.
        self.is_gap = self.is_reflexive = self.is_auxiliary = False

    def find(self, function: str) -> "Phrase | None":
        for phrase in self.below:
            if phrase.function == function:
                return phrase
        return None

    def adopt(self, phrase: "Phrase") -> "Phrase":
        """Take a phrase from wherever it stands."""
        if phrase.above:
            phrase.above.below.remove(phrase)
        phrase.above = self
        self.below.append(phrase)
        return phrase

    def downward(self) -> list["Phrase"]:
        """This phrase and all below it, breadth first."""
        phrases = [self]
        for phrase in phrases:
            phrases += phrase.below
        return phrases

    def conjuncts(self) -> list["Phrase"]:
        members = [phrase for phrase in self.below if phrase.function == "COORD"]
        return sorted(members, key=lambda phrase: phrase.number)

    def first(self) -> "Phrase":
        """This phrase, or the first conjunct of a coordination."""
        phrase = self
        while not phrase.pred and phrase.below:
            phrase = phrase.conjuncts()[0]
        return phrase

    def governor(self) -> "Phrase | None":
        """The phrase above, looking through coordinations."""
        phrase = self
        while phrase.function == "COORD" and phrase.above:
            phrase = phrase.above
        return phrase.above

    def ancestors(self) -> list["Phrase"]:
        found, phrase = [], self.above
        while phrase:
            found.append(phrase)
            phrase = phrase.above
        return found

    def content(self) -> list[tuple[str, str, str]]:
        """For breaking ties in a way that the order of rows cannot affect."""
        return sorted((p.function, p.pred, str(p.says)) for p in self.downward())


def grow(sentence: Sentence) -> tuple[Phrase, list[Phrase]]:
    """The root of a deep sentence, and the phrase of each row."""
    words = sentence.words
    phrases = [Phrase(w.pred, w.function, w.cat, parse_features(w.features)) for w in words]
    for row, word in enumerate(words):
        phrase = phrases[row]
        phrase.form, phrase.position, phrase.number = word.form, word.position, word.hint
        if word.head < 0:
            root = phrase
        else:
            phrase.above = above = phrases[word.head]
            above.below.append(phrase)
    return root, phrases


def flatten(root: Phrase) -> list[Word]:
    """The tree's words. The tree is taken apart, so that no cycle waits for the collector."""
    words = [Word(root.pred, "ROOT", "root", root.cat, root.tag, root.features, root.form)]
    phrases = [root]
    for head, above in enumerate(phrases):
        for p in above.below:
            p.above = None
            if not p.is_gap:
                phrases.append(p)
                words.append(
                    Word(
                        p.pred,
                        function_of(p.relation),
                        p.relation,
                        p.cat,
                        p.tag,
                        p.features,
                        p.form,
                        head,
                        p.hint,
                        p.position,
                    )
                )
    return words
