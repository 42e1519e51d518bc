"""Input of great size: how many items a list has, and how many different ones.

Either every item shows in the answer, or two counts are so nearly tied that every item decides.
"""

from collections.abc import Iterator, Sequence
from random import Random

from nlref.fiction import KEYS
from nlref.values import NONE
from nlspec.contract.limits import LARGEST_COUNT, MOST_KINDS, MOST_NOTES, MOST_PHRASES, MOST_TOKENS

from .builders import NOTES, TestInput, fiction, rows, texts, thresholds, world
from .mixed import WORDS, any_rows
from .ties import MAJORITY, VOTING
from .totals import many_in_all

# The variants that add up over all notes.
COUNTING = (
    "summarize selector",
    "summarize generator",
    "score_summaries",
    "label_tokens A",
    "label_tokens B",
    "baselines",
)


def sizes_up_to(limit: int) -> list[int]:
    """List sizes on the round numbers at which batches end, and just past each power of two."""
    on = [2**power for power in range(1, 9)] + [10, 100, 1000, 1024, 2048]
    past = [2**power + 1 for power in range(1, 12)] + [11, 101]
    return sorted({size for size in on + past if size < limit} | {limit})


def fewer_sizes_up_to(limit: int) -> list[int]:
    """List fewer sizes, for costly input. One past a power of two shows any cap at or below it."""
    return [size for size in (3, 5, 9, 16, 17, 33, 64, 65, 129, 256, 257) if size < limit] + [limit]


def different(prefix: str, count: int) -> list[str]:
    """Make so many different words, of which none is contained in another."""
    return [f"{prefix}{number:04}" for number in range(count)]


def many_items(rng: Random) -> Iterator[TestInput]:
    """Yield the test inputs with long lists and large counts."""
    for size in sizes_up_to(MOST_TOKENS):
        yield from long_texts(rng, size)
        yield from long_rows(rng, size)
    for size in sizes_up_to(MOST_NOTES):
        yield any_rows(rng, WORDS[:2], ["x", "y"], notes=size, length=2)
    for size in fewer_sizes_up_to(MOST_TOKENS):
        yield long_notes(size)
    for size in fewer_sizes_up_to(MOST_NOTES):
        yield many_notes(size)
    for size in [*sizes_up_to(2050), LARGEST_COUNT]:
        yield TestInput({"key": rng.randrange(KEYS), "count": size})
    yield from large_totals()
    yield from narrow_leads()
    yield from far_echoes()
    yield from long_runs_of_notes()


def long_texts(rng: Random, size: int) -> Iterator[TestInput]:
    """Yield texts of `size` tokens."""
    one, other = (" ".join(rng.choices(WORDS[:3], k=size)) for _ in range(2))
    yield texts(one, other, orders=[1, 3])
    repeated = " ".join(["su"] * size)
    yield texts(repeated, "su su yok", orders=[1])
    yield texts("yok su", repeated, orders=[1])
    yield texts(repeated, repeated.replace("su", "yok", 1), orders=[2])


def long_rows(rng: Random, size: int) -> Iterator[TestInput]:
    """Yield rows of `size` labels."""
    yield any_rows(rng, WORDS[:3], ["x", "y"], notes=2, length=size)
    run, same_word = ["x"] * size, [["su"] * size]
    yield rows([run], [[NONE, *run[1:]]], same_word)
    yield rows([run], [[*run[1:], "y"]], same_word)
    yield rows([["x"] + [NONE] * (size - 1)], [[NONE] * (size - 1) + ["x"]], same_word)
    if 2 * size < MOST_TOKENS:
        close_votes = [[*run, "y", *["y"] * size], ["y"] * size + run, ["y", *run]]
        yield rows(close_votes, close_votes, kinds=["y", "y", "x"]).only_where("fallback")


def long_notes(size: int) -> TestInput:
    """Build notes of `size` phrases. The last phrase of each tips a rate or a vote."""
    less, more = (size - 1) // 2, size // 2 + 1
    if less + more > size:
        less -= 1
    return world(
        fiction({"cat": ["purrs"], "dog": ["barks", "howls"], "owl": ["hoots", "flies"]}),
        train=[
            ["purrs", *["howls"] * (size - 1)],
            ["howls"] * size,
            [*["hoots"] * (size - 1), "flies"],
            ["barks"],
        ],
        blind=[
            [*["purrs"] * less, *["barks"] * more],
            [*["north"] * (size - 1), "flies"],
            ["purrs", "howls"],
            ["howls", "hoots"],
        ],
        scored=[
            (
                ["purrs", *["north"] * (size - 2), "purrs"],
                ", ".join([*["um"] * (size - 1), "purrs"]),
            ),
            (["howls"] * size, ", ".join([*["howls"] * (size - 1), "purrs"])),
        ],
    ).only_where(*NOTES)


def many_notes(size: int) -> TestInput:
    """Build `size` notes.

    The dogs lead by one note, at the end. The first note and the middle one are needed too.
    """
    cats = (size - 1) // 2
    train = [["barks", "howls"], *[["purrs"]] * cats, *[["barks"]] * (cats - 1)]
    train[1] = ["purrs", "meows"]
    train += [["hoots"]] * (size - len(train) - 1) + [["barks", "yaps"]]
    return world(
        fiction(
            {"cat": ["purrs", "meows"], "dog": ["barks", "howls", "yaps"], "owl": ["hoots"]},
            train_size=size - size // 3,
            held_out_size=size // 3,
        ),
        train,
        blind=[["purrs", "barks"], *[["howls"]] * (size - 2), ["north", "yaps", "meows"]],
        scored=[
            (["purrs"], "um"),
            *[(["barks"], "barks")] * (size - 2),
            (["yaps", "barks"], "yaps"),
        ],
    )


def narrow_leads() -> Iterator[TestInput]:
    """Yield a majority of one note among very many, which a rounded share does not show."""
    settings = fiction({"c": ["p"], "d": ["b"], "o": ["h"]})
    for cats, owls in ((799, 0), (540, 519)):
        train = [["p"]] * cats + [["b"]] * (cats + 1) + [["h"]] * owls
        yield world(settings, train, [["north"]], [(["b"], "")]).only_for(*MAJORITY)


def far_echoes() -> Iterator[TestInput]:
    """Yield input in which a word, label or kind comes back after a round number of notes in which
    it did not occur.
    """
    distances = (16, 127, 128, 255, 256, 257, 512, 1024)
    length = len(distances) + max(distances)
    gold, predicted, tokens = [["w"]] * length, [["w"]] * length, [["w"]] * length
    blind = [["north"]] * length
    names = different("k", len(distances))
    for first, (name, distance) in enumerate(zip(names, distances, strict=True)):
        gold[first], predicted[first], tokens[first] = [name] * 4, [name] * 3 + [NONE], [name] * 4
        echo = first + distance
        gold[echo], predicted[echo], tokens[echo] = (
            ["y", "y", NONE],
            ["y", "y", name],
            ["a", "b", name],
        )
        blind[first], blind[echo] = [f"p{name}"] * 4, ["barks", "barks", f"p{name}"]
    yield rows(gold, predicted, tokens).only_where("predicted")
    yield rows(predicted, gold, tokens).only_where("predicted")
    kinds = {"cat": ["purrs"], "dog": ["barks"]} | {name: [f"p{name}"] for name in names}
    yield world(fiction(kinds), list(kinds.values()), blind).only_for(*VOTING)


def long_runs_of_notes() -> Iterator[TestInput]:
    """Yield lists in which all the notes but one are the same, or are empty."""
    most = MOST_NOTES - 1
    for usual in ([], ["x"], [NONE]):
        gold, predicted = [*[usual] * most, ["x", "y"]], [*[usual] * most, ["x", NONE]]
        yield rows(gold, predicted).only_where("predicted")
    train = [*[["barks"]] * most, ["purrs", "barks"]]
    scored = [*[(["barks"], "")] * most, (["purrs"], "purrs")]
    settings = fiction({"cat": ["purrs"], "dog": ["barks"]}, thresholds=thresholds(0.9995))
    yield world(settings, train, [["purrs", "barks"]], scored).only_for(*COUNTING)


def large_totals() -> Iterator[TestInput]:
    """Yield counts that pass 2^16, although no one list is long."""
    gold = [["x"] * MOST_TOKENS] * 34
    predicted = [*gold[1:], ["y"] * 7 + [NONE] * (MOST_TOKENS - 7)]
    yield rows(gold, predicted, tokens=[["a"] * MOST_TOKENS] * 34).only_where("gold")
    yield world(
        fiction({"cat": ["p"], "dog": ["b"]}),
        train=[["b"] * 256, ["p"] * 100],
        blind=[["p", *["b"] * 256], ["p", *["b"] * 128], ["b"] * 300 + ["p"] * 600],
    ).only_where("train")
    yield world(
        fiction({"c": ["p"], "d": ["b"]}),
        train=[*[["b"] * MOST_TOKENS] * 32, ["b"] * 1600, ["p", *["b"] * 100]],
        blind=[["north", "b"]],
        scored=[(["b"], " ".join(["b"] * MOST_TOKENS))] * 33,
    ).only_for(*COUNTING)


def many_different(rng: Random) -> Iterator[TestInput]:
    """Yield the test inputs with many different values."""
    for size in sizes_up_to(MOST_TOKENS):
        yield from different_words(rng, size)
        yield from different_labels(rng, size)
    for size in sorted({*fewer_sizes_up_to(MOST_KINDS), 13, 21}):
        yield different_kinds(rng, size)
    for size in fewer_sizes_up_to(MOST_NOTES):
        yield different_phrases(size)
    for size in (*range(3, 21), 33, 65, 129, 300):
        yield from different_tied(rng, size)
    for size in (3, 4, 5, 9, 17, 65, 300):
        yield widely_shared(size)
    yield from colliding_in_small_bases()
    yield from large_vocabularies()
    yield from many_in_all()


def different_words(rng: Random, size: int) -> Iterator[TestInput]:
    """Yield texts of `size` different words.

    Any two words that a hash or a table of ids confuses make a false match.
    """
    numbers = rng.sample(range(36**5), 2 * size)
    words = [f"{number:x}" for number in numbers]
    one, other = words[:size], words[size:]
    other[-1] = one[-1]
    yield texts(" ".join(one), " ".join(other), orders=[1, 2])
    yield texts(" ".join(one), " ".join(one[size // 2 :] + one[: size // 2]), orders=[1, 2, 5])
    marks = ["x", NONE] * (size // 2) + ["x"] * (size % 2)
    yield rows([marks], [[*marks[1:], "x"]], tokens=[one]).only_where("tokens")
    if size in fewer_sizes_up_to(MOST_TOKENS):
        summary = " ".join(other)
        scored = [([summary], " ".join(one))]
        yield world(
            fiction({"cat": ["purrs"], "dog": [summary]}),
            train=[["purrs"], [summary]],
            blind=[[" ".join(one)], [summary]],
            scored=scored,
        ).only_where(*NOTES)


def colliding_in_small_bases() -> Iterator[TestInput]:
    """Yield n-grams that collide if words are numbered, and an n-gram is kept as one number.

    In base b, the words 1, 0 make the same number as 0, b. So one text has 1, 0 many times, and
    the other has 0, b for every b that fits. Words of one letter are numbered by their code too.
    """
    first, second, *others = (chr(0x4E00 + number) for number in range(MOST_TOKENS))
    for n in (2, 3, 4):
        zeros = [first] * (n - 1)
        few = " ".join([*zeros, second] * 4 + zeros)
        each = [word for other in [second, *others] for word in [*zeros, other]]
        many = " ".join(each[:MOST_TOKENS])
        yield texts(few, many, orders=[n]).only_where("n")
        yield texts(many, few, orders=[n]).only_where("n")
        if n == 2:
            yield world(fiction({"cat": [few]}), scored=[([few], many)]).only_where("candidates")


def large_vocabularies() -> Iterator[TestInput]:
    """Yield word pairs that collide in some larger bases."""
    words = [f"{number:x}" for number in range(2**16 + 8)]

    def pairs(first: int, starts: Sequence[int]) -> str:
        return " ".join(f"{words[first]} {words[start + 5]}" for start in starts)

    bases = (100, 256, 1000, 1009, 1024)
    summary = pairs(2, [0])
    yield texts(f"{' '.join(words[:1100])} {pairs(1, bases)}", summary, orders=[2]).only_where("n")
    introducing = [" ".join(words[i : i + MOST_TOKENS]) for i in range(0, len(words), MOST_TOKENS)]
    scored = [(words[:1], text) for text in introducing]
    scored.append(([summary], pairs(1, [*bases, 4096, 10_000, 2**14, 2**15, 2**16])))
    yield world(fiction({"cat": words[:1], "dog": [summary]}), scored=scored).only_where(
        "candidates"
    )


def different_labels(rng: Random, size: int) -> Iterator[TestInput]:
    """Yield rows of `size` different labels."""
    labels = different("k", size)
    half_right = [rng.choice(labels) if i % 2 else label for i, label in enumerate(labels)]
    yield rows([labels], [half_right])
    yield rows([labels], [[*labels[1:], labels[-1]]], kinds=labels[-1:])
    if size <= MOST_NOTES and size in fewer_sizes_up_to(1025):
        each_alone = [[label] for label in labels]
        yield rows(each_alone, [[label] for label in half_right[:-1]] + [[NONE]], tokens=each_alone)
        yield rows(each_alone, each_alone, kinds=half_right)
        yield rows([[label] for label in labels[-1:] * size], each_alone)


def different_kinds(rng: Random, size: int) -> TestInput:
    """Build a fiction of `size` kinds. Each kind has one note, and the last has two."""
    names, phrases = different("k", size), different("p", size)
    kinds = {name: [phrase] for name, phrase in zip(names, phrases, strict=True)}
    notes = [[phrase] for phrase in phrases]
    last, middle = phrases[-1], phrases[size // 2]
    return world(
        fiction(kinds, train_size=min(2 * size, 100)),
        train=[*notes, [last]],
        blind=[*notes, rng.sample(phrases[:-1], size - 1), phrases, ["north"]],
        scored=[
            ([last, phrases[0]], last),
            ([phrases[0], last], f"{phrases[0]}, {last}"),
            ([middle, *phrases], f"case {size // 2}!"),
            ([last], ", ".join(phrases)),
            ([middle], f"{middle} case {size - 1}!"),
        ],
    )


def different_phrases(size: int) -> TestInput:
    """Build a fiction of `size` phrases.

    Every list of the fiction is long, and training has seen each of the dog's phrases once.
    """
    phrases, noise = different("p", size), different("n", size)
    listed = min(size, MOST_PHRASES)
    settings = fiction(
        {"cat": ["purrs"], "dog": phrases},
        noise=noise,
        line_markers=different("m", listed),
        filler=different("f", listed),
        train_size=min(2 * size, 100),
    )
    last = phrases[-1]
    spread_out = phrases[:: 1 + size // 300]
    return world(
        settings,
        train=[
            *[[phrase] for phrase in phrases[: size // 2]],
            phrases[size // 2 :],
            ["purrs", *noise[:-1]],
        ],
        blind=[
            *[[noise[-1], phrase] for phrase in spread_out],
            [last],
            phrases,
        ],
        scored=[
            (phrases, last),
            (["purrs", *noise], f"purrs, {last}"),
            *[([phrase, noise[-1]], f"{phrase} um") for phrase in spread_out],
            ([phrases[size // 2]], phrases[size // 2]),
        ],
    )


def widely_shared(size: int) -> TestInput:
    """Build notes in which one phrase has votes for `size` kinds, and its smallest vote decides."""
    names, phrases = different("k", size), different("p", size)
    kinds = {name: [phrase] for name, phrase in zip(names, phrases, strict=True)}
    kinds[names[0]].append("shared")
    train = [[phrase, *["shared"] * 3] for phrase in phrases[:-1]]
    train.append([*[phrases[-1]] * 2, *["shared"] * 2])
    blind = [["shared", phrases[-1]], ["shared"]]
    return world(fiction(kinds, thresholds=thresholds(0)), train, blind).only_for(*VOTING)


def different_tied(rng: Random, size: int) -> Iterator[TestInput]:
    """Yield input in which some of many candidates tie for the lead.

    A sort that is not stable mixes them up.
    """
    names = rng.sample(different("k", size), size)
    for count in (2, 3, size // 2 + 1, size):
        leaders = rng.sample(names, count)
        row = names + leaders
        first = next(name for name in names if name in leaders)
        yield rows([row], [row], kinds=[first]).only_where("fallback")
        if size % 4 == 1 and count != 3:
            kinds = {name: [f"p{name}"] for name in rng.sample(names, size)}
            kinds[first].append("shared")
            notes = [[f"p{name}"] for name in row]
            scored = [([f"p{name}"] * (1 + i % 3), "") for i, name in enumerate(leaders[:9])]
            yield world(
                fiction(kinds, thresholds=thresholds(0)),
                train=[[*note, "shared"] for note in notes],
                blind=[["shared"], [f"p{name}" for name in rng.sample(names, size)], ["north"]],
            ).only_where("train")
            yield world(
                fiction(kinds), notes, scored=scored + [([f"p{first}"], "")] * 20
            ).only_where("train")
