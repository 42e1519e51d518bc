"""scikit-learn, which scores one flat list of labels."""

from sklearn.metrics import accuracy_score


def token_accuracy(gold, predicted):
    return accuracy_score(*([label for row in rows for label in row] for rows in (gold, predicted)))
