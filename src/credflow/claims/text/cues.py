"""The English words that decide whether an effect is denied, and which subject it belongs to.

Each word of a post becomes one letter, for its class, so that the rules are regular expressions over a post.
"""

import re
import string

from credflow.claims.text.words import BULLET

# Apostrophes are left out, and _ joins the words of a phrase. The longest phrase wins.
CLASSES = {
    "stop": ". ;",
    "item": BULLET,
    "question": "?",
    "comma": ",",
    "colon": ": - =",
    "or": "or nor / and_/_or",
    "and": "and & + as_well_as",
    # "No" and "without" negate a noun, and "not" and "cannot" a verb. "Without" can itself be negated.
    "no": "no zero neither none_of no_more negative_for neg_for absence_of ruled_out_for",
    "without": "without w_/_o free_of free_from deny denies denied denying",
    "not": "not never dont doesnt didnt isnt wasnt arent werent havent hasnt hadnt wont wouldnt aint nothing "
    "nobody no_one no_longer not_once yet_to",
    "cannot": "cant cannot couldnt can_not could_not unable_to",
    # Words that deny the effect before them.
    "none": "none nil nope 0",
    "absent": "absent negative neg nonexistent non_existent ruled_out",
    "free": "free",
    "problem": "problem problems issue issues concern concerns factor present evident apparent occur occurs "
    "occurred happen happens happened appear appears appeared materialize materialized materialise "
    "materialised show_up showed_up came come arose",
    # Verbs through which a negation reaches an effect.
    "have": "have has had having get gets got gotten getting give gives gave given giving cause causes caused "
    "causing suffer suffers suffered suffering make makes made making produce produced trigger triggered induce "
    "induced show shows showed reveal reveals revealed demonstrate demonstrates exhibit exhibited complain "
    "complains complained complaining lead_to led_to result_in resulted_in bring brought run_into ran_into "
    "been be become became felt feeling experiencing noticing seeing",
    "observe": "feel see seen saw notice noticed note noted observe observed detect detected identify "
    "identified report reports reported experience experienced encounter encountered develop developed found "
    "appreciated visualized",
    "say": "say said think thought recall remember find claim",
    "any": "any anymore",
    "article": "a an",
    "of": "of",
    "preposition": "for with from about at on in by to into over under around near against",
    "definite": "the my his her our your their its these those",
    "this": "this",
    "that": "that",
    # These start an item that a list's negation does not reach: "no fever, mild cough".
    "degree": "some mild slight minor little bit bad terrible horrible awful severe extreme constant lots plenty "
    "big huge major occasional positive more",
    # After these the effect exists, or something else is denied: "no relief from", "didn't stop", "no idea".
    "presuppose": "help helps helped helping stop stops stopped stopping relief relieve relieves relieved ease "
    "eases eased cure cures cured fix fixes fixed prevent prevents prevented reduce reduces reduced reduction "
    "improve improves improved improvement better worse worsen worsened increase change difference control "
    "rid shake stand bear handle tolerate treat treats treatment remedy solve solved touch avoid escape lose "
    "break end go_away went_away come_back came_back work works worked such like want need mind know knew idea "
    "clue sure doubt wonder matter joke kidding surprise luck fun good choice explanation reason warning warn "
    "warned expect expected realize realise realized understand energy appetite sleep libido motivation "
    "stranger shortage deal cope believe imagine wish",
    # These end a negation's reach.
    "pronoun": "i im ive id ill he she hes shes it we weve they theyve you youve there theres",
    "verb": "is was are were am started starts began begins continued continues persists persisted remains "
    "remained kept keeps returned hit though",
    "but": "but however although whereas while",
    "break": "except yet just only still now then so because since when whenever if unless whether who how "
    "why what after besides plus also instead other_than apart_from aside_from due_to thanks_to despite "
    "not_only not_just not_to_mention or_not",
    "which": "which",
    "until": "until till untill before prior_to like_this like_these like_that this_bad so_bad this_much",
    # A subject after these is not the one that the sentence is about.
    "contrast": "unlike than vs versus instead_of compared_to compared_with in_contrast_to as_opposed_to "
    "switched_from switching_from switch_from changed_from moved_from not_like",
}
# A single line break has the class "wrap" before a lower-case letter, and otherwise the class "line".
LETTER = dict(
    zip(["plain", "subject", "effect", "line", "wrap", *CLASSES], string.ascii_letters, strict=False)
)
CUES = {tuple(cue.split("_")): LETTER[name] for name, cues in CLASSES.items() for cue in cues.split()}
CUES["\n",] = LETTER["line"]
CUES["dont", "believe"] = CUES["do", "not", "believe"] = LETTER["not"]


def rule(pattern: str, **parts: str) -> re.Pattern[str]:
    """Compile a regular expression over classes. `<a b>` is a word of class a or b, and `<^a b>` any other word.

    The start of a list item ends a sentence, so `stop` includes `item`. `parts` are named pieces of the pattern,
    used as `$name`; each may use the ones before it.
    """
    for name, part in reversed(parts.items()):
        pattern = re.sub(rf"\${name}\b", lambda _, part=part: f"(?:{part})", pattern)  # type: ignore[misc]

    def letters(match: re.Match[str]) -> str:
        names = match[2].replace("stop", "stop item").split()
        return f"[{match[1]}{''.join(LETTER[name] for name in names)}]"

    return re.compile(re.sub(r"(?<!\?P)(?<!\?)<(\^?)([a-z ]+)>", letters, pattern), re.VERBOSE)
