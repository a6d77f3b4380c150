"""Sentences written in one line each, for tests of inflecting and writing.

A word is `form:lemma:CAT:features:relation`, with any tail left out, and the lemma too if it is
the form. `_` is a space, `~` at the end means no space after, and `du=>de&le` is a multiword
token. The word marked `!` is the root, or else the first; all others depend on it.
"""

import numpy as np

from phrasemill.formats.functions import function_of
from phrasemill.fstructure import Batch
from phrasemill.realiser.settings import Settings
from phrasemill.realiser.wording import Wording
from phrasemill.realiser.write.count import count_wording, draw_sample, form_counts, occurrences
from phrasemill.realiser.write.learn import learn_parts
from phrasemill.words import Sentence, Word, Written, pack, pack_references


def sentence(line, deep=False):
    words, written, root = [], [], 0
    for item in line.split():
        token, _, rest = item.partition("=>") if "=>" in item else ("", "", item)
        members = rest.removesuffix("~").split("&")
        for number, member in enumerate(members):
            if member.startswith("!") and member[1:2].isalpha():
                root, member = len(words), member[1:]
            form, lemma, cat, features, relation = [*member.split(":"), "", "", "", ""][:5]
            form, lemma = (
                text if text == "_" else text.replace("_", " ") for text in (form, lemma)
            )
            function = function_of(relation)
            words.append(Word(lemma or form, function, relation, cat, features=features))
            is_spaced = number == len(members) - 1 and not item.endswith("~")
            span = 0 if number else len(members)
            written.append(Written(form, "" if number else token, len(written), span, is_spaced))
    for place, word in enumerate(words):
        word.head = -1 if place == root else root
    return Sentence(words, deep, written=written)


def batch(lines):
    sentences = [sentence(line) for line in lines]
    return Batch(pack(sentences), pack_references(sentences))


def parts_of(lines, tables=None, min_count=1):
    rows = batch(lines)
    arrays = rows.to_arrays() | count_wording(rows)
    seen = occurrences(form_counts(arrays))
    return learn_parts(seen, draw_sample(arrays, 1.0), min_count, tables)


def learn(lines, **options):
    return Wording(parts_of(lines, **options))


def write(wording, line, deep=False, fixed=(), **settings):
    """The words in the order given. Those at the places in `fixed` have their form as FORM."""
    read = sentence(line, deep)
    for place in fixed:
        read.words[place].form = read.written[place].form
    order = np.arange(len(read.words), dtype=np.int32)
    return wording.sentences(pack([read]), order, Settings(**settings))[0]
