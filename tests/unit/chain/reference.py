"""The chain's rules on strings and sets, sharing nothing with the product, and lists to try."""

import itertools
import random
from collections import Counter
from functools import cache

from wordswarm.chain.models import ChainRequest, Rules
from wordswarm.chain.search import ChainSearch
from wordswarm.contract.local import LocalRun
from wordswarm.lists.wordlist import WordList

RULES = ("free", "ban-letter", "ban-every-letter", "new-position")
STRATEGIES = ("auto", "random", "trail", "most-neighbours", "most-points", "bridge", "layered")


@cache
def changed(a, b):
    positions = [p for p in range(len(a)) if a[p] != b[p]]
    return positions[0] if len(positions) == 1 else None


def may_follow(chain, word, rules):
    index, position = len(chain), changed(chain[-1], word)
    if position is None or word in chain:
        return False
    level = index // rules.level_length
    if level < len(rules.levels) or rules.after == "cycle":
        rule = rules.levels[level % len(rules.levels)]
    else:
        rule = rules.levels[-1] if rules.after == "hold" else rules.after
    if rule == "new-position":
        return index == 1 or position != changed(chain[-2], chain[-1])
    source = level * rules.level_length - (rules.ban_from == "previous")
    sources = {"ban-letter": [source], "ban-every-letter": range(source, index)}.get(rule, [])
    banned = {chain[i][changed(chain[i - 1], chain[i])] for i in sources if 0 < i < index}
    return rule != "stop" and not banned & set(word if rules.ban == "contained" else word[position])


def is_legal(chain, rules):
    return all(may_follow(chain[:i], chain[i], rules) for i in range(1, len(chain)))


def word_values(words, scoring):
    if scoring == "count":
        return dict.fromkeys(words, 1)
    counts = Counter("".join(words))
    if scoring == "rarity":
        scoring = {letter: 1 - count / counts.total() for letter, count in counts.items()}
    return {word: sum(scoring.get(letter, 0) for letter in word) for word in words}


def all_chains(words, request):
    usable = [word for word in words if word not in request.exclude]
    stack = [request.given] if request.given else [[word] for word in usable]
    while stack:
        chain = stack.pop()
        yield chain
        if len(chain) != request.max_words:
            stack += [[*chain, w] for w in usable if may_follow(chain, w, request.rule_set)]


def best_score(words, request):
    values = word_values(words, request.scoring)
    return max(sum(map(values.get, chain)) for chain in all_chains(words, request))


def random_words(seed, count, letters=3, alphabet="abcd"):
    every = ["".join(word) for word in itertools.product(alphabet, repeat=letters)]
    return sorted(random.Random(seed).sample(every, min(count, len(every))))


def random_rules(chance, longest_level=4):
    return Rules(
        levels=tuple(chance.choices(RULES, k=chance.randint(1, 3))),
        level_length=chance.randint(1, longest_level),
        after=chance.choice(["hold", "hold", "cycle", "cycle", "free", "stop"]),
        ban=chance.choice(["placed", "contained"]),
        ban_from=chance.choice(["first", "previous"]),
    )


def random_case(seed, counts=(1, 14), **fields):
    """A list and a request that, over the seeds, use every option."""
    chance = random.Random(seed)
    shapes = [(1, "abcdef"), (2, "abcd"), (3, "abc"), (3, "abc"), (3, "abcd"), (4, "ab")]
    shape = chance.choice(shapes if counts[1] < 30 else [(3, "abcdefg"), (4, "abcd"), (4, "abcde")])
    words = random_words(seed, chance.randint(*counts), *shape)
    rules = fields.pop("rules", None) or random_rules(chance, max(4, counts[1] // 20))
    played = [chance.choice(words)][: chance.randint(0, 3)]
    while played and chance.random() < 0.5:
        onward = [word for word in words if may_follow(played, word, rules)]
        played += chance.sample(onward, min(1, len(onward)))
    values = {letter: chance.choice([0, 0.1, 1, 3, 10]) for letter in shape[1]}
    drawn = {
        "played": played,
        "rules": rules,
        "scoring": chance.choice(["rarity", "count", values]),
        "max_words": chance.choice([None, max(1, len(played)) + chance.randrange(len(words))]),
        "exclude": [word for word in words[1::7] if word not in played][: chance.randint(0, 2)],
        "seed": seed,
    }
    return words, ChainRequest(**drawn | fields)


def solve(words, request=None, **fields):
    request = request or ChainRequest.parse({"seed": 1} | fields)
    return LocalRun(ChainSearch, request, WordList.of(words)).solve()
