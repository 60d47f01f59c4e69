"""What the ranking makes of each kind of input. Every corpus here is simulated."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import credflow
from credflow.certification.oracle import CountedOracle
from credflow.claims.evidence import evidence_table
from credflow.claims.extraction import extract_mentions
from credflow.claims.graph import build_graph
from credflow.claims.ranking.items import statement_items
from credflow.claims.ranking.learner import Learner
from credflow.claims.ranking.rivalry import rivals_exclude
from credflow.claims.ranking.trust import trust_table


def answers(said, truth):
    """Mentions and labels from a table of subjects by users, with NaN for no answer."""
    subject, user = np.nonzero(pd.notna(said))
    mentions = pd.DataFrame({"user": user, "subject": subject, "value": said[subject, user].astype(int)})
    mentions["statement"] = mentions["subject"].astype(str) + ": " + mentions["value"].astype(str)
    return mentions, (mentions["value"] == truth[subject]).groupby(mentions["statement"]).first()


def crowd(accuracy, classes=2, subjects=800, seed=0):
    rng = np.random.default_rng(seed)
    truth, shape = rng.integers(classes, size=subjects), (subjects, len(accuracy))
    wrong = (truth[:, None] + rng.integers(1, classes, shape)) % classes
    return np.where(rng.random(shape) < accuracy, truth[:, None], wrong), truth


def forum(statements=6000, brigaded=0):
    rng = np.random.default_rng(0)
    labels, user = pd.Series(np.arange(statements) % 2 == 0), rng.integers(600, size=8 * statements)
    wrong = rng.random(len(user)) > rng.beta(4, 2, 600)[user]
    statement = np.append(
        2 * rng.integers(statements // 2, size=len(user)) + wrong, np.repeat(2 * np.arange(brigaded) + 1, 400)
    )
    user = np.append(user, rng.integers(600, size=400 * brigaded))
    return pd.DataFrame({"user": user, "statement": statement}), labels


def ranked(mentions, labels=None, budget=0, seed=0, known=None, exclusive=False, **tables):
    graph, batches = build_graph(mentions, **tables), []

    def ask(positions):
        batches.append(positions)
        return labels[graph.statements[positions]].to_numpy()

    known = known and {graph.statements.get_loc(name): label for name, label in known.items()}
    oracle = CountedOracle(ask, len(graph.statements), budget, known)
    learner = Learner(graph, exclusive)
    ranking = learner.learn(oracle, seed)
    scores = pd.Series(ranking.scores, graph.statements)
    trust = trust_table(graph, ranking.scores)
    return SimpleNamespace(
        graph=graph,
        ranking=ranking,
        trust=trust,
        scores=scores,
        batches=batches,
        oracle=oracle,
        exclusive=learner.excludes(oracle.labels),
    )


def share_true_at_top(scores, labels):
    """Among as many of the best statements as there are true ones."""
    return labels[scores.nlargest(labels[scores.index].sum()).index].mean()


def returned(mentions, labels, **options):
    runs = (credflow.extract(mentions, labels.loc.__getitem__, seed=seed, **options) for seed in range(3))
    return np.median([labels[run.selected].sum() for run in runs])


def test_with_no_labels_good_workers_outweigh_spammers():
    mentions, labels = answers(*crowd([0.9] * 3 + [0.5] * 8))
    run = ranked(mentions)
    assert (
        share_true_at_top(run.scores, labels)
        > 0.95
        > 0.9
        > share_true_at_top(mentions["statement"].value_counts(), labels)
    )
    assert not run.batches and run.exclusive
    assert run.scores.mean() == pytest.approx(labels.mean(), abs=0.03)


def test_reliability_is_learned_by_answer_and_the_value_is_read_from_the_id():
    # Each of six workers is always right about one class, and says that class half the time otherwise.
    said, truth = crowd([0.5] * 6)
    liked = np.array([1, 1, 1, 1, 1, 0])
    mentions, labels = answers(np.where(truth[:, None] == liked, liked, said), truth)
    scores = ranked(mentions).scores
    assert share_true_at_top(scores, labels) > 0.9
    assert share_true_at_top(ranked(mentions.assign(value=mentions["statement"])).scores, labels) < 0.85
    assert ranked(mentions.drop(columns="value")).scores.equals(scores)


def test_a_rare_class_needs_more_votes():
    rng = np.random.default_rng(0)
    truth = (rng.random(3000) < 0.05).astype(int)
    mentions, labels = answers(truth[:, None] ^ (rng.random((3000, 3)) > [0.85, 0.8, 0.7]), truth)
    assert share_true_at_top(ranked(mentions).scores, labels) > 0.95


@pytest.mark.parametrize("classes", [5, 500])
def test_copiers_share_one_vote(classes):
    said, truth = crowd([0.75] * 7 + [0.5], classes)
    mentions, labels = answers(said[:, [*range(8), 7, 7, 7, 7]], truth)
    votes = mentions["statement"].value_counts()
    assert share_true_at_top(ranked(mentions).scores, labels) > 0.97 > 0.9 > share_true_at_top(votes, labels)


@pytest.mark.parametrize("agreeing", [1, 3])
def test_nearby_numbers_support_each_other(agreeing):
    values = np.repeat([19.9, 20.0, 20.1, 20.2, 55.0], agreeing)
    mentions = pd.DataFrame(
        {"user": range(len(values)), "subject": "noon", "value": values, "statement": values}
    )
    scores = ranked(mentions).scores
    assert scores[20.1] > scores[19.9] > scores[55.0]


def test_denials_count_against_a_statement():
    said, truth = crowd([0.85] * 3 + [0.5] * 2)
    votes, labels = answers(said, truth)[0], pd.Series(truth == 1)
    mentions = pd.DataFrame(
        {
            "user": votes["user"],
            "statement": votes["subject"],
            "stance": np.where(votes["value"], "Yes", "no"),
        }
    )
    run = ranked(mentions)
    assert share_true_at_top(run.scores, labels) > 0.92
    only_denied = run.graph.supporters == 0
    assert only_denied.any() and run.scores[only_denied].max() < 0.1


def test_agreement_teaches_what_post_features_say_of_lone_votes():
    rng = np.random.default_rng(0)
    truth, setting = rng.integers(5, size=3000), rng.integers(2, size=(3000, 3))
    said = np.where(
        rng.random((3000, 3)) < 0.3 + 0.65 * setting, truth[:, None], rng.integers(5, size=(3000, 3))
    )
    lone = np.arange(3000) >= 1000
    mentions, labels = answers(np.where(lone[:, None] & (np.arange(3) > 0), np.nan, said), truth)
    mentions["post"], clear = mentions.index, setting[mentions["subject"], mentions["user"]]
    for feature in (-clear, np.where(clear, "day", "night")):
        scores = ranked(mentions, posts=pd.DataFrame({"post": mentions.index, "light": feature})).scores
        assert share_true_at_top(scores[mentions["statement"][lone[mentions["subject"]]]], labels) > 0.8


@pytest.mark.parametrize("kind", ["numeric", "categorical"])
def test_labels_teach_statement_features_for_anonymous_posts(kind):
    rng = np.random.default_rng(0)
    family = rng.integers(8, size=3000)
    labels = pd.Series(rng.random(3000) < np.where(family < 4, 0.98, 0.1))
    features = pd.DataFrame(
        {
            "statement": labels.index,
            "family": family if kind == "numeric" else np.array(list("abcdefgh"))[family],
        }
    )
    mentions = pd.DataFrame({"statement": np.repeat(labels.index, rng.integers(1, 4, 3000))})
    assert (
        returned(mentions, labels, budget=300, statements=features)
        > 1200
        > 300
        > returned(mentions, labels, budget=300)
    )


def test_training_stops_early_where_agreement_is_enough_and_goes_on_where_it_is_not():
    mentions, labels = answers(*crowd([0.85] * 7, subjects=3000))
    assert ranked(mentions, labels, budget=100).oracle.labels_used <= 12
    said, truth = crowd([0.97, 0.4], classes=500, subjects=3000)
    run = ranked(*(corpus := answers(said[:, [0, 1, 1]], truth)), budget=300)
    assert 15 < run.oracle.labels_used <= 150 and len(run.batches) <= 3
    assert share_true_at_top(run.scores, corpus[1]) > 0.95


def test_the_same_labels_and_seed_give_the_same_batches():
    mentions, labels = answers(*crowd([0.6] * 5, classes=4))
    first, again, other = (ranked(mentions, labels, 400, seed).batches for seed in (1, 1, 2))
    assert len(first) > 1 and np.array_equal(np.concatenate(first), np.concatenate(again))
    assert set(first[0]) != set(other[0])


def test_with_exclusive_no_settled_question_is_asked():
    mentions, labels = answers(*crowd([0.5] * 5, classes=4, subjects=300))
    known = dict.fromkeys(labels.index[labels][::3], True)
    run = ranked(mentions, labels, 400, known=known, exclusive=True)
    settled = set(run.graph.subject[run.graph.statements.get_indexer(list(known))])
    assert len(run.batches) > 1
    for batch in run.batches:
        subjects = run.graph.subject[batch]
        assert len(set(subjects)) == len(subjects) and not settled & set(subjects)
        settled |= set(subjects[run.oracle.labels[batch] == 1])
    assert run.scores[np.isin(run.graph.subject, list(settled)) & (run.oracle.labels != 1)].max() < 1e-9
    with pytest.raises(credflow.InputError, match="name no subjects"):
        ranked(mentions.drop(columns="subject"), exclusive=True)


def test_labels_overrule_the_guess_of_whether_rivals_exclude_each_other():
    mentions, labels = answers(*crowd([0.6] * 5, subjects=100))
    one_each, all_listed = build_graph(mentions), build_graph(mentions.assign(user=0))
    none, real = np.full(len(labels), -1), labels[one_each.statements].to_numpy().astype(int)
    unrelated = np.random.default_rng(0).permutation(real)
    assert (
        rivals_exclude(one_each, none)
        and rivals_exclude(one_each, real)
        and not rivals_exclude(one_each, unrelated)
    )
    assert rivals_exclude(all_listed, real) and not rivals_exclude(all_listed, none)
    # A list of false statements fits either.
    assert not rivals_exclude(all_listed, np.where(real, -1, 0))


@pytest.mark.parametrize("answer", [True, False])
def test_known_labels_of_one_kind_do_no_harm(answer):
    mentions, labels = forum()
    known = dict.fromkeys(
        mentions["statement"].drop_duplicates().loc[lambda ids: labels[ids].to_numpy() == answer][:300],
        answer,
    )
    assert (
        returned(mentions, labels, budget=300, known=known)
        > 0.93 * returned(mentions, labels, budget=300)
        > 2000
    )
    assert ranked(mentions, known=known).scores.mean() == pytest.approx(0.5, abs=0.1)


def test_known_true_answers_alone_show_whom_to_trust():
    said, truth = crowd([0.97, 0.4], classes=500)
    mentions, labels = answers(said[:, [0, 1, 1]], truth)
    scores = ranked(mentions, known=dict.fromkeys(labels.index[labels][:60], True)).scores
    assert share_true_at_top(scores, labels) > 0.95 > 0.6 > share_true_at_top(ranked(mentions).scores, labels)


def test_a_campaign_for_false_statements_does_not_block_the_audit():
    assert returned(*forum(brigaded=60), budget=200) > 0.85 * returned(*forum(), budget=200) > 1800


def test_trust_is_shrunk_and_its_interval_covers_the_truth():
    accuracy = np.linspace(0.55, 0.95, 20)
    mentions, labels = answers(*crowd(accuracy, subjects=300))
    lucky = mentions[labels[mentions["statement"]].to_numpy()][:1].assign(user=20)
    trust = ranked(pd.concat([mentions, lucky])).trust
    regular, once = trust[:20], trust.iloc[20]
    assert ((regular["low"] < accuracy) & (accuracy < regular["high"])).mean() >= 0.75
    assert once["statements"] == 1 and once["trust"] < regular["trust"].max() - 0.05
    assert once["high"] - once["low"] > 3 * (regular["high"] - regular["low"]).max()


def test_evidence_names_supporters_and_deniers_and_quotes_the_most_trusted():
    mentions = pd.DataFrame(
        [
            ("a", "x", 1, "from a"),
            ("b", "x", 1, "from\n b"),
            ("", "x", 1, "nameless"),
            ("c", "x", -1, "no"),
            ("c", "y", -1, "never"),
            ("a", "z", 1, "w" * 999),
        ],
        columns=["user", "statement", "stance", "text"],
    )
    trust = pd.DataFrame({"user": ["c", "a", "b"], "trust": [0.9, 0.2, 0.7]})
    for table in (mentions, mentions[::-1].astype("category")):
        graph = build_graph(table)
        assert evidence_table(graph, table, [2, 0, 1], trust).to_numpy().tolist() == [
            ["z", 1, 0, "a", "", "w" * 300 + " [...]"],
            ["x", 3, 1, "b; a", "c", "from b"],
            ["y", 0, 1, "", "c", ""],
        ]
        assert evidence_table(graph, table, [], trust).shape == (0, 6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_columns_gives_finite_scores_whatever_the_row_order_and_types(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([1, 2, 9, 300])
    subject, value = (
        rng.integers(rng.choice([1, 3, 40]), size=rows).astype(str).astype(object) for _ in range(2)
    )

    def ids(count):
        return np.where(
            rng.random(rows) < rng.choice([0, 0.5, 1], p=[0.6, 0.3, 0.1]),
            "",
            rng.integers(count, size=rows).astype(str),
        )

    optional = {
        "user": ids(12),
        "post": ids(100),
        "text": ids(30),
        "subject": subject,
        "value": value,
        "stance": np.where(rng.random(rows) < rng.choice([0.1, 0.5, 1]), -1, 1),
    }
    mentions = pd.DataFrame(
        {"statement": subject + "=" + value} | {k: v for k, v in optional.items() if rng.random() < 0.6}
    )
    names = mentions["statement"].unique()
    labels = pd.Series(rng.random(len(names)) < rng.choice([0, 0.6, 1]), names)
    features = pd.DataFrame(
        {"statement": names, "size": rng.random(len(names)), "kind": rng.choice(["a", "b"], len(names))}
    )
    options = {"budget": int(rng.choice([0, 1, 40])), "statements": features if seed % 2 else None}
    run = ranked(mentions, labels, **options)
    assert np.isfinite(run.ranking.priority).all() and run.scores.between(0, 1).all()
    assert run.trust[["low", "trust", "high"]].stack().between(0, 1).all()
    assert ranked(
        mentions.sample(frac=1, random_state=0).astype("category"), labels, **options
    ).scores.equals(run.scores)
    assert len(evidence_table(run.graph, mentions, np.arange(len(names)), run.trust)) == len(names)


def test_a_quote_from_a_long_post_is_the_words_around_the_effect():
    text = "Some words before. " * 100 + "It gave me nausea. " + "Some words after. " * 100
    posts = pd.DataFrame({"user": ["a"], "subject": ["aspirin"], "text": [text]})
    mentions = extract_mentions(posts, pd.DataFrame({"kind": ["effect"], "name": ["nausea"]}))
    run = ranked(mentions)
    quote = evidence_table(run.graph, mentions, [0], run.trust)["quote"][0]
    assert "gave me nausea" in quote and len(quote) < 400 and not run.graph.unused


def test_readings_rank_alike_whether_or_not_their_range_is_narrow():
    rng = np.random.default_rng(0)
    truth, errors = rng.integers(15, size=600), np.rint(rng.normal(size=(600, 6)))
    narrow, wide = (ranked(answers(truth[:, None] * step + errors, truth)[0]).scores for step in (1, 100))
    assert np.sort(narrow) == pytest.approx(np.sort(wide), abs=1e-4)


def test_only_calibrated_scores_reach_the_audit_as_chances():
    def chances(mentions):
        run = ranked(mentions)
        return statement_items(run.graph, run.ranking.priority, run.ranking.scores).chances

    assert chances(forum()[0]) is None and chances(answers(*crowd([0.8] * 5))[0]) is not None
