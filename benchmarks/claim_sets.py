"""The labelled sets of claims that the ranking is measured on: public ones, and simulated shapes."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from credflow.downloads import fetch
from credflow.papers.credibility.corpora import load_corpus
from credflow.papers.credibility.corpora.corpus import Corpus
from credflow.papers.credibility.corpora.simulate import simulate_forum

CROWD = ("dog", "entities", "rte", "web", "bluebird", "face", "tweets")
# The ranking's defaults were chosen on the other sets.
HELD_OUT = ("face", "tweets", "perception")


def answers(user, subject, value, truth):
    """The corpus in which `user` answers `subject` with `value`, and `truth` maps subjects to true values."""
    mentions = pd.DataFrame({"user": user, "subject": subject, "value": value})
    mentions["statement"] = mentions["subject"].astype(str) + ": " + mentions["value"].astype(str)
    known = mentions[mentions["subject"].isin(truth.index)].drop_duplicates("statement")
    right = known["value"].to_numpy() == truth[known["subject"]].to_numpy()
    return Corpus(mentions, pd.Series(right, known["statement"].to_numpy()))


def read_crowd(name, data_dir):
    """A crowd-labelling set as repacked by Li, Rubinstein and Cohn."""
    sources = csv.DictReader(
        Path(__file__).with_name("crowd_sources.tsv").read_text().splitlines(), delimiter="\t"
    )
    votes, truth = (
        pd.read_csv(fetch(row["url"], data_dir / row["path"], row["sha256"]))
        for row in sources
        if row["path"].startswith(f"claims/crowd/{name}/")
    )
    return answers(votes["worker"], votes["item"], votes["label"], truth.set_index("item")["truth"])


def public_set(name, data_dir):
    """A public set's labelled statements."""
    corpus = read_crowd(name, data_dir) if name in CROWD else load_corpus(name, data_dir)
    return replace(corpus, mentions=corpus.mentions[corpus.mentions["statement"].isin(corpus.labels.index)])


def _draw(rng, chances):
    return (chances.cumsum(axis=1) < rng.random((len(chances), 1))).sum(axis=1)


def crowd(rng, shares, votes, skill, items=4000, workers=150, spammers=0.0, ordinal=False, shared_error=0.7):
    """Workers of uneven skill, bias and activity. Each item has a difficulty, and misleads them all alike."""
    classes = np.arange(len(shares))
    truth = rng.choice(classes, items, p=shares)
    busy = np.log(rng.pareto(1.2, workers) + 0.1) + rng.gumbel(size=(items, workers))
    item, worker = np.repeat(np.arange(items), votes), np.argsort(-busy)[:, :votes].ravel()
    spams = rng.random(workers) < spammers
    ability = skill * rng.lognormal(0, 0.5, workers) * ~spams
    bias = rng.normal(size=(workers, len(classes))) * np.where(spams, 1.5, 0.5)[:, None]
    closeness = -0.6 * np.abs(classes - truth[:, None]) if ordinal else classes == truth[:, None]
    look = closeness * rng.lognormal(0, 0.4, (items, 1)) + shared_error / skill * rng.normal(
        size=closeness.shape
    )
    said = _draw(rng, softmax(ability[worker, None] * look[item] + bias[worker] + np.log(shares) / 2, axis=1))
    return answers(worker, item, said, pd.Series(truth))


def yes_no_votes(rng):
    """A binary crowd given as stances on statements without subjects."""
    corpus = crowd(rng, [0.55, 0.45], votes=5, skill=2.2, spammers=0.3)
    votes = corpus.mentions
    mentions = pd.DataFrame(
        {"user": votes["user"], "statement": votes["subject"], "stance": 2 * votes["value"] - 1}
    )
    right = (votes["value"] == 1) == corpus.labels[votes["statement"]].to_numpy()
    return Corpus(mentions, right.groupby(votes["subject"]).first())


def model_scores(rng):
    """Three classes with three votes an item, and another model's chance for each statement."""
    corpus = crowd(rng, [0.4, 0.3, 0.3], votes=3, skill=1.5)
    hunch = expit(2 * corpus.labels - 1 + 1.4 * rng.normal(size=len(corpus.labels)))
    return corpus, hunch.rename("model").rename_axis("statement").reset_index()


def timed_answers(rng, items=12_000):
    """One vote on most items. Slow answers, and answers in some settings, are more often wrong."""
    truth = rng.integers(8, size=items)
    item = np.repeat(np.arange(items), rng.geometric(0.65, items))
    worker, setting, slowness = (
        rng.integers(40, size=len(item)),
        rng.integers(30, size=len(item)),
        rng.normal(size=len(item)),
    )
    ease = 0.5 + rng.normal(0, 0.5, 40)[worker] + rng.normal(0, 1.5, 30)[setting] - 0.7 * slowness
    right = rng.random(len(item)) < expit(ease + rng.normal(size=items)[item])
    corpus = answers(
        worker, item, np.where(right, truth[item], rng.integers(8, size=len(item))), pd.Series(truth)
    )
    post = np.arange(len(item))
    posts = pd.DataFrame({"post": post, "seconds": np.exp(slowness), "setting": setting.astype(str)})
    return replace(corpus, mentions=corpus.mentions.assign(post=post), posts=posts)


def copying_sources(rng, subjects=3000):
    """Open-ended values from 12 independent sources, and 10 that mostly copy a poor one."""
    accuracy = np.append(0.55, rng.uniform(0.5, 0.92, 21))
    right = rng.random((subjects, 22)) < expit(
        np.log(accuracy / (1 - accuracy)) + rng.normal(size=(subjects, 1))
    )
    said = np.where(right, 0, rng.geometric(0.35, right.shape))
    said[:, 12:] = np.where(rng.random((subjects, 10)) < 0.9, said[:, :1], said[:, 12:])
    subject, source = np.nonzero(rng.random(said.shape) < 0.5)
    names = rng.integers(10**9, size=(subjects, said.max() + 1)).astype(str).astype(object) + "x"
    return answers(source, subject, names[subject, said[subject, source]], pd.Series(names[:, 0]))


def wrong_majority(rng, subjects=2000):
    """Two careful sources, outvoted by five that share one error on most subjects."""
    truth = rng.integers(6, size=subjects)
    shared = np.where(rng.random(subjects) < 0.4, truth, (truth + rng.integers(1, 6, subjects)) % 6)
    subject, source = np.divmod(np.arange(7 * subjects), 7)
    said = np.where(source < 2, truth[subject], shared[subject])
    said = np.where(rng.random(len(said)) < 0.05, rng.integers(6, size=len(said)), said)
    return answers(source, subject, said, pd.Series(truth))


def noisy_numbers(rng, subjects=4000, largest=1000):
    """Whole-number readings from 20 sources of uneven precision."""
    truth = rng.integers(largest, size=subjects)
    subject, source = np.nonzero(rng.random((subjects, 20)) < 0.35)
    error = rng.lognormal(0.1, 0.7, 20)[source] * rng.standard_t(4, len(source))
    return answers(source, subject, truth[subject] + np.rint(error).astype(int), pd.Series(truth))


def measurements(rng, subjects=2000):
    """Readings to two decimals, which seldom coincide. Any that is within 1 of the truth is true."""
    subject, source = np.nonzero(rng.random((subjects, 20)) < 0.35)
    error = (rng.lognormal(0, 0.7, 20)[source] * rng.standard_t(4, len(source))).round(2)
    value = (rng.integers(1000, size=subjects)[subject] + error).round(2)
    mentions = answers(source, subject, value, pd.Series([])).mentions
    return Corpus(mentions, pd.Series(np.abs(error) <= 1).groupby(mentions["statement"]).first())


def side_effects(rng, drugs=150, effects=120, reviews=40_000):
    """Anonymous reviews. A drug has many true effects, and some effects are true of most drugs."""
    true = rng.random((drugs, effects)) < expit(rng.normal(-1, 2, effects) + rng.normal(0, 0.5, (drugs, 1)))
    rate = np.exp(rng.normal(0, 0.8, effects) + 1.5 * true + rng.normal(0, 0.7, true.shape))
    drug = rng.choice(drugs, reviews, p=softmax(rng.normal(0, 1.2, drugs)))
    review, effect = np.nonzero(rng.random((reviews, effects)) < rate[drug] / rate.sum(axis=1).mean() * 1.5)
    mentions = pd.DataFrame({"post": review, "subject": drug[review], "value": effect})
    mentions["statement"] = mentions["subject"].astype(str) + ": " + mentions["value"].astype(str)
    return Corpus(mentions, pd.Series(true[drug[review], effect]).groupby(mentions["statement"]).first())


def forum(rng):
    """The reproduction's forum at 20,000 statements, of which 5,000 have labels."""
    corpus = simulate_forum(20_000 / 291_276, rng.integers(1000))
    return replace(corpus, mentions=corpus.mentions[corpus.mentions["statement"].isin(corpus.labels.index)])


def bare_forum(rng, statements=20_000, users=2000, brigaded=0):
    """Users and statements alone. `brigaded` false statements get 400 more votes each."""
    true = rng.random(statements) < 0.5
    reliability = rng.beta(4, 2, users)
    user = rng.integers(users, size=8 * statements)
    is_true = rng.random(len(user)) < reliability[user]
    statement = np.where(is_true, *(rng.choice(np.flatnonzero(kind), len(user)) for kind in (true, ~true)))
    user = np.append(user, rng.integers(users, size=400 * brigaded))
    statement = np.append(statement, np.repeat(np.flatnonzero(~true)[:brigaded], 400))
    return Corpus(pd.DataFrame({"user": user, "statement": statement}), pd.Series(true)[np.unique(statement)])


SHAPES = {
    "skewed binary": lambda rng: crowd(rng, [0.85, 0.15], votes=3, skill=1.5),
    "spammers": lambda rng: crowd(rng, [0.5, 0.5], votes=6, skill=2.2, spammers=0.5),
    "ten classes": lambda rng: crowd(rng, [0.1] * 10, votes=4, skill=3.0, items=1500, workers=50),
    "ordinal": lambda rng: crowd(rng, [0.1, 0.2, 0.4, 0.2, 0.1], votes=6, skill=3.0, ordinal=True),
    "two votes": lambda rng: crowd(rng, [0.5, 0.3, 0.2], votes=2, skill=2.0, workers=400, spammers=0.2),
    "yes and no": yes_no_votes,
    "model scores": model_scores,
    "timed answers": timed_answers,
    "copying": copying_sources,
    "wrong majority": wrong_majority,
    "numbers": noisy_numbers,
    "small numbers": lambda rng: noisy_numbers(rng, largest=15),
    "measurements": measurements,
    "side effects": side_effects,
    "forum": forum,
    "bare forum": bare_forum,
    "brigaded forum": lambda rng: bare_forum(rng, brigaded=100),
}


def simulated_set(name, seed=0):
    """The corpus, and its table of statement features or None."""
    made = SHAPES[name](np.random.default_rng(seed))
    return made if isinstance(made, tuple) else (made, None)
