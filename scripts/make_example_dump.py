"""Write examples/encyclopedia.xml.bz2: invented articles about invented places, ships, bands and firms.

Each article has some faults, and an imaginary editor has tagged about half of them.
"""

import random
from pathlib import Path

from credflow.articles.dumps.pages import Page, write_dump

ARTICLES = 600
SITE = "https://wiki.example.org/wiki/"
STARTS = (
    "Al Bran Cor Dun Esk Fal Gor Hal Ith Jor Kel Lun Mor Nar Ost Pel Quil Ros Sel Tor Ulm Var Wen Yar Zan"
)
ENDINGS = (
    "adale berith cask dovar emouth fenny garro holt inster kirra lowen mere "
    "nock orra perly quist rusk sholm tavy und vessa wick xley yth"
)
KINDS = {"village": "Villages", "ship": "Ships", "band": "Musical groups", "company": "Companies"}
HEADINGS = ["History", "Description", "Early years", "Later years", "Reputation", "Legacy"]
FACTS = [
    "{name} was first recorded in {year}, in a letter from {link}.",
    "In {year} a fire destroyed most of its papers.",
    "It has long had ties with {link}, and more recently with {link2}.",
    "A survey of {year} counted {number} people connected with it.",
    "The name probably comes from {link}.",
    "After a dispute with {link} in {year}, it was nearly given up.",
    "Its records are now kept at {link}.",
    "{number} visitors came to its jubilee in {year}.",
]
BOASTS = [
    "{name} offers world-class services and innovative solutions to our valued customers.",
    "You will love the unique, award-winning experience that {name} provides.",
]
GUESSES = [
    "However, this could simply mean that {name} is older than many believe.",
    "It is therefore likely that the story was actually invented, because similar ones often are.",
]
TAGS = {
    "unreferenced": "Unreferenced",
    "refimprove": "More citations needed",
    "no_footnotes": "No footnotes",
    "primary_sources": "Primary sources",
    "advert": "Advert",
    "original_research": "Original research",
    "notability": "Notability",
    "orphan": "Orphan",
    "wikify": "Wikify",
    "empty_section": "Empty section",
}
SOURCING_FAULTS = ["unreferenced", "refimprove", "no_footnotes", "primary_sources"]

rng = random.Random(0)


def draw_faults():
    sourcing = rng.choices([*SOURCING_FAULTS, None], [0.16, 0.08, 0.08, 0.08, 0.6])
    return {
        fault for fault in TAGS if fault in sourcing or (fault not in SOURCING_FAULTS and rng.random() < 0.06)
    }


def paragraph(name, faults, linkable):
    phrases = FACTS + 2 * BOASTS * ("advert" in faults) + 2 * GUESSES * ("original_research" in faults)
    cited = 0 if faults & {"unreferenced", "no_footnotes"} else 0.1 if "refimprove" in faults else 0.6
    sentences = []
    for phrase in rng.sample(phrases, rng.randint(2, 5)):
        link, link2 = (other if "wikify" in faults else f"[[{other}]]" for other in rng.sample(linkable, 2))
        year, number = rng.randint(1820, 2015), rng.randint(20, 900)
        sentences.append(phrase.format(name=name, link=link, link2=link2, year=year, number=number))
        if rng.random() < cited:
            site = name.lower() if "primary_sources" in faults else rng.choice(["news", "times", "archive"])
            sentences[-1] += (
                f"<ref>{{{{cite web |url=https://{site}.example/{number} |title=On {name}}}}}</ref>"
            )
    return " ".join(sentences)


def article(name, faults, linkable):
    kind = rng.choice(list(KINDS))
    tagged = [fault for fault in TAGS if fault in faults and rng.random() < 0.55]
    tags = {fault: f"{{{{{TAGS[fault]}|date=May 2015}}}}" for fault in tagged}
    lines = [tag for fault, tag in tags.items() if fault != "empty_section"]
    lines.append(f"'''{name}''' is an invented {kind}. {paragraph(name, faults, linkable)}")
    for heading in rng.sample(HEADINGS, 0 if "notability" in faults else rng.randint(1, 3)):
        lines += [f"\n== {heading} ==", paragraph(name, faults, linkable)]
    if "empty_section" in faults:
        lines += ["\n== Today ==", tags.get("empty_section", "")]
    if "no_footnotes" in faults:
        lines += ["\n== References ==", f"* ''A History of {name}''", f"* ''The {name} Papers''"]
    elif "unreferenced" not in faults:
        lines += ["\n== References ==", "{{Reflist}}"]
    return "\n".join([*lines, f"\n[[Category:{KINDS[kind]}]]"])


names = rng.sample([start + ending for start in STARTS.split() for ending in ENDINGS.split()], ARTICLES)
faults_of = {name: draw_faults() for name in names}
linkable = [name for name in names if "orphan" not in faults_of[name]]
pages = (
    Page(str(number), name, article(name, faults_of[name], linkable).encode())
    for number, name in enumerate(names, 1)
)
write_dump(pages, Path(__file__).parents[1] / "examples" / "encyclopedia.xml.bz2", SITE)
