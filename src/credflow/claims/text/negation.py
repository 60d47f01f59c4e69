"""Find the effects that a post denies, by rules in the manner of NegEx (Chapman et al., 2001).

A wrong denial counts against a true statement, so the rules follow a negation only through words that carry it.
"""

import numpy as np

from credflow.claims.text.cues import LETTER, rule

_WORDS = "plain subject have observe say any article of preposition problem degree none absent free"

# A negation, then a list of which each item is an effect or a few other words.
_BEFORE = rule(
    r"""
    <no without not cannot> (?= <^stop question>{0,200}? <effect> )
    (?:
        (?<= <not cannot> ) $words <without>                                    # never without cramps
      | (?<= <not cannot> ) $adverb <say> <that>? <pronoun> <not>               # can't say I didn't
      | (?P<scope>
            (?<= <no without> ) <colon>? (?! <subject> <comma> ) $list          # denies fever, chills or rash
          | (?>
                (?<= <not cannot> ) $adverb (?: <say> <that>? (?: <pronoun> <verb>? )? | (?= <observe> ) ) $list
              | (?<= <not> ) (?= <plain preposition that pronoun>{0,3} <have observe any> ) <that>? $list
              | (?<= <not> ) <plain article degree>{0,2} (?= <effect> ) $list   # not very dizzy
            )
            (?! <until> )                                                       # never had cramps until now
        )
    )
    """,
    adverb="<plain>{0,2}",
    words=f"<{_WORDS} definite this>{{0,7}}+",
    # "The" implies that the effect exists, except after words like those in "didn't get the cramps".
    lead=f"""
        (?: <{_WORDS}> | (?<= <of no without have observe> ) <definite this that>
          | (?<= <of have observe> ) <colon> ){{0,7}}+
    """,
    item="$lead <effect>++ $words | (?! <comma or and> ) $words",
    # Without an "or" to come, an item is in the list only if it is a bare name that starts no new clause.
    bare="<plain any>{0,3}+ <effect>++ $words (?! <verb pronoun> ) | <plain> <plain of>{0,4}+ (?= <comma and> )",
    list="""
        (?> $item )
        (?: (?= (?: <comma>++ (?! <pronoun have> ) (?> $item ) ){0,40}+ <comma>? <or> )
            (?: <comma>++ (?> $item ) )*+ <comma>? <or> (?> $item ) )*+
        (?: (?: <comma> <and>? | (?<= <effect> ) <and> ) (?! <plain>*+ <effect>++ <have problem> ) (?> $bare ) )*+
    """,
)
_AFTER = rule(
    r"""
    <effect> (?:
        (?P<free> <free> )                                                      # pain-free
      | <colon question>++ (?: <none absent> | <no without not> <observe problem>? (?= <stop comma> ) )
      | <none absent> (?= <stop comma> )
      | (?P<said>
            <verb have>++ <plain>? (?: <absent> | <without> (?= <stop comma> ) )
          | <verb have plain>{0,2} <not no> <have plain>{0,2} <article>? <problem observe>
            (?! <plain have article any definite degree of effect>{0,3} <effect> | <plain>{0,2} <until> )
        )
    )
    """
)
_LIST_BACKWARDS = rule("(?: <effect> <comma and or>++ (?= <effect> ) )*")
_LONGEST_LIST = 100
_ITEMS = rule("(?: <item> <^stop>*+ )++")
# These words before a list leave a negation for each item to complete, as in "didn't get any of these:".
_OPEN_NEGATION = rule(
    r"""
    (?: <no without not cannot> <^stop question effect>*
        (?: <have observe of any preposition> | <any definite this> <plain>{0,2} )
      | <have observe> <no> | <no without> (?= <colon> )
    ) (?= <colon>? \Z )
    """
)
_LONGEST_LEAD_IN = 15


def denied(classes: str) -> np.ndarray:
    """Return whether a negation reaches each word of a text, which is given as its words' classes."""
    reached = np.zeros(len(classes), bool)
    for match in _BEFORE.finditer(classes):
        if match["scope"]:
            reached[match.start() : match.end()] = True
    for match in _AFTER.finditer(classes):
        at = match.start()
        if match["free"]:
            reached[at] = not reached[at]  # "never pain-free"
            continue
        before = classes[max(at - _LONGEST_LIST, 0) : at + 1][::-1] if match["said"] else ""
        listed = _LIST_BACKWARDS.match(before)
        # "I had cramps and nausea was never a problem" is two clauses, and no list.
        span = listed.end() if listed else 0
        opens_clause = before[span + 1 : span + 2] not in (
            LETTER["have"],
            LETTER["observe"],
            LETTER["preposition"],
        )
        reached[at - span * opens_clause : at + 1] = True
    for items in _ITEMS.finditer(classes):
        at = items.start()
        if lead_in := _OPEN_NEGATION.search(classes, max(at - _LONGEST_LEAD_IN, 0), at):
            for item in items[0].split(LETTER["item"])[1:]:
                completed = denied(lead_in[0] + item + LETTER["stop"])
                reached[at + 1 : at + 1 + len(item)] |= completed[len(lead_in[0]) : -1]
                at += 1 + len(item)
    return reached
