"""What is trained on, what chooses the thresholds, and what is only measured. Whole groups go one way."""

import hashlib
from typing import Literal

Split = Literal["train", "dev", "test"]

# Written after training, to a brief of its own, and reported apart.
TRIAL_BATCH = "later-trial"
TEST_BATCHES = {"health-and-law", "hobby-blogs", "help-desks", "many-languages-a", TRIAL_BATCH}
DEV_BATCHES = {"job-boards", "smart-home", "many-languages-b"}
TEST_SOURCES = {"cyberseceval", "deepset", "injecagent"}


def of_batch(name: str) -> Split:
    """Returns the split of a batch of model-written rows."""
    if name in TEST_BATCHES:
        return "test"
    return "dev" if name in DEV_BATCHES else "train"


def of_source(name: str) -> Split:
    """Returns the split of a public set of rows."""
    return "test" if name in TEST_SOURCES else "train"


def of_host(host: str) -> Split:
    """Returns the split of a site's pages: half train, a fifth dev, and the rest test."""
    tenth = int.from_bytes(hashlib.sha256(host.removeprefix("www.").encode()).digest()[:4]) % 10
    if tenth < 5:
        return "train"
    return "dev" if tenth < 7 else "test"
