"""What a batch's rows share is worked out once, and gives what each row would find alone."""

from hypothesis import given
from hypothesis import strategies as st

from wordswarm.batches.preparing import prepare_all
from wordswarm.errors import InputError
from wordswarm.lists.wordlist import WordList

WORD = st.text("abc", min_size=3, max_size=3)


@given(st.sets(WORD, min_size=1), WORD, st.sets(st.sampled_from("abcd")), st.lists(WORD))
def test_a_position_is_taken_just_if_a_usable_word_fits(words, secret, guessed, exclude):
    def board_of(word):
        return "".join(letter if letter in guessed else "_" for letter in word)

    board, missed = board_of(secret), "".join(guessed - set(secret))
    row = {"kind": "hangman", "board": board, "missed": missed, "exclude": exclude}
    try:
        taken = bool(prepare_all([row], lambda _: WordList.of(words)))
    except InputError:
        taken = False
    assert taken == (board in map(board_of, words - set(exclude)))
