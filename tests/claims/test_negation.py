"""Each sentence was written for this test. An effect in capitals is denied, and one in lower case affirmed."""

import re

import pandas as pd
import pytest

from credflow.claims.extraction import extract_mentions

EFFECTS = ["cramps", "fever", "pain", "headache", "nausea", "rash", "dizzy", "itch"]
SENTENCES = """
I can't say I had CRAMPS
I cannot honestly say that it gave me a HEADACHE
I don't think I had a FEVER
I don't recall any NAUSEA
I can't say I didn't have cramps
I can't feel any PAIN
I didn\u00b4t get CRAMPS
I didn&#039;t get CRAMPS
I didn&amp;#39;t get CRAMPS
I didn`t get CRAMPS
I didn\u00e2\u20ac\u2122t get CRAMPS
I DIDNT get the HEADACHE
no 2.5 mg HEADACHE
no 1,000 mg HEADACHE
No problems, e.g. CRAMPS or NAUSEA
denies FEVER
Denies: FEVER, chills, NAUSEA
She denied any recent PAIN and NAUSEA
free of PAIN
I am PAIN-free
I have been HEADACHE free since May
I am never pain free
I am not free of pain
FEVER: none
FEVER - no, rash: yes
FEVER? No. cramps? Yes
FEVER: none reported
RASH absent
The test for FEVER was negative
no FEVER, chills, night sweats, sore throat, runny nose, weight loss, CRAMPS, blurred vision or RASH
no FEVER, chills, night sweats, sore throat, runny nose, weight loss, CRAMPS, RASH
No FEVER, severe HEADACHE, or RASH
No NAUSEA/CRAMPS
neither FEVER nor RASH
w/o FEVER
CRAMPS were never a problem
CRAMPS and NAUSEA have not been an issue
The HEADACHE wasn't really a problem
NAUSEA was no problem
The RASH never showed up
I had cramps and NAUSEA was never a problem
The headache was not a big problem
The headache was not a problem until May
The rash is not causing PAIN
I can't shake the cramps
I can't shake cramps
I couldn't get rid of the headache
I can't stand this nausea
I can't believe the cramps
I can't sleep, cramps all night
I can't sleep and have cramps
It didn't help my headache
It doesn't stop cramps
It did not touch the pain
Nothing helps the pain
Nothing but cramps
The cramps won't go away
The cramps never stopped
no relief from the pain
No doubt the rash is from it
No wonder I get cramps
No energy, headache and nausea
I never had cramps until now
I have never had a headache like this
I have never been so dizzy
Not a day goes by without cramps
never without a headache
Not only cramps but nausea
No side effects except cramps
No side effects other than a rash
No FEVER, just cramps
No FEVER, mild cramps
No FEVER, cramps are bad
No FEVER, cramps though
No FEVER and the cramps are back
No FEVER and I have cramps
No NAUSEA with the headache
No, I had cramps
Without alphex, cramps
I don't take it because of the cramps
I don't take it for cramps
I don't know why I get cramps
I am not sure the rash is from it
I'm not happy about the rash
I don't like cramps
I am not DIZZY
I wasn't very DIZZY at all
It doesn't ITCH
I have not had any more CRAMPS
I did not experience any kind of NAUSEA or CRAMPS
It never once gave me a HEADACHE
It doesn't seem to cause NAUSEA
I haven't really had much trouble with CRAMPS
I no longer get CRAMPS
No one had a FEVER
None of us got a RASH
I have yet to get a HEADACHE
There is no sign of the RASH
No PAIN in my legs or NAUSEA
No FEVER<br>cramps
No FEVER... cramps
I had no FEVER and cramps kept me up
It did not work and gave me cramps
I did not eat and got a headache
I didn't sleep well, had cramps
I have no insurance, had a headache for days
""".strip().splitlines()


@pytest.fixture(scope="module")
def stances():
    vocabulary = pd.DataFrame({"kind": ["subject"] + ["effect"] * len(EFFECTS), "name": ["alphex", *EFFECTS]})
    posts = pd.DataFrame({"post": SENTENCES, "text": SENTENCES, "subject": "alphex"})
    return extract_mentions(posts, vocabulary).set_index("value").groupby("post")["stance"]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_denials(sentence, stances):
    named = re.findall("(?i)" + "|".join(EFFECTS), sentence)
    assert stances.get_group(sentence).to_dict() == {
        word.lower(): -1 if word.isupper() else 1 for word in named
    }
