"""scikit-learn's random forest as a method of a spec; see outside.lua.

Usage: forest.py SPLIT SEED.  Prints a class and its probability for each test row.
"""

import sys

import numpy as np
from scipy.io import loadmat
from sklearn.ensemble import RandomForestClassifier

split = loadmat(sys.argv[1])
labelled = [name[2:] for name in split if name.startswith("y_") and split[name].size]
x = np.vstack([split["X_" + domain] for domain in labelled])
y = np.concatenate([split["y_" + domain].ravel() for domain in labelled]).astype(int)
forest = RandomForestClassifier(random_state=int(sys.argv[2])).fit(x, y)
for probabilities in forest.predict_proba(split["X_test"]):
    print(forest.classes_[probabilities.argmax()], probabilities.max(), sep=",")
