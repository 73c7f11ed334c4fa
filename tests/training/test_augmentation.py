import json

from finnum.training.augmentation import has_multiple_cashtag_clauses, join_tweets
from finnum.training.corpus import Corpus
from finnum.training.records import read_records


def build_corpus(tmp_path, *rows):
    records = [
        {
            "tweet": tweet,
            "target_num": numeral,
            "offset": tweet.index(numeral),
            "target_cashtag": cashtag,
            "relation": relation,
        }
        for tweet, numeral, cashtag, relation in rows
    ]
    (tmp_path / "train.json").write_text(json.dumps(records))
    return Corpus(tmp_path, "train").read_texts()


def test_a_numeral_keeps_only_its_own_cashtag(tmp_path):
    tweets = build_corpus(
        tmp_path,
        ("🚀 $acme up 5% on the day", "5", "acme", 1),
        ("Sold at 31\nall my $ZETA", "31", "ZETA", 1),
        ("$ORBT looks fine, see you at 8 tonight", "8", "ORBT", 0),
        ("$ACME and $ZETA both near 77", "77", "ACME", 1),
    )
    records = list(join_tweets(tweets, 60))
    assert {(r["target_num"], r["target_cashtag"], r["relation"]) for r in records} == {
        ("5", "ACME", 1),
        ("5", "ZETA", 0),
        ("31", "ZETA", 1),
        ("31", "ACME", 0),
        ("8", "ACME", 0),
        ("8", "ZETA", 0),
    }
    (tmp_path / "joined.json").write_text(json.dumps(records))
    assert len(list(read_records(tmp_path / "joined.json"))) == len(records)


def test_has_multiple_cashtag_clauses():
    assert has_multiple_cashtag_clauses("$ACME up 5% and $ZETA down 3%")
    assert not has_multiple_cashtag_clauses("2 buys: $ACME $ZETA up 5% and 3% $ORBT")
    assert not has_multiple_cashtag_clauses("$ACME at 5, then $acme at 3")


def test_nothing_is_joined_without_a_tweet_of_one_cashtag(tmp_path):
    assert not list(join_tweets(build_corpus(tmp_path, ("$ACME $ZETA at 7", "7", "ACME", 1)), 5))
