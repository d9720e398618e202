import pickle

from arise_core import ChoiceNeeded


def test_a_question_survives_a_process_pool():
    asked = ChoiceNeeded("Which sheet?", option="sheet", choices=["a", "b"])
    received = pickle.loads(pickle.dumps(asked))
    assert (str(received), received.option, received.choices) == (str(asked), "sheet", ("a", "b"))
