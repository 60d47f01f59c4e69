# English Wikipedia's cleanup templates, with their former names and redirects, separated by commas.
# Letter case, spaces, hyphens, underscores and question marks do not matter. "=" joins the names of one
# template. "#" is a number, "*" matches anything, and a space beside it must be there:
# "expand *" is not "Expanded universe".
# The lists cover the article tags of Twinkle and the English cleanup templates in AutoWikiBrowser's WikiRegexes.
# Every banner also has variants, each with a tag of its own: "X section", "section X", "BLP X", "X inline".

flaws:
  advert: >-
    advert, promotional, advertisement, advertising, ad, adv, promo, promotion, promotional tone, like ad,
    advertorial, cleanup advert, cleanup ad, brochure, spam article, like advert, advertise
  empty_section: >-
    empty section, section empty, empty sect, empty sec, blank section, no content, no content section
  no_footnotes: >-
    no footnotes, no footnote, no inline, no inline citations, no inline references, no inline refs,
    no inline sources, no citations, inline, inline citations, inline citations needed, inline refs needed,
    footnotes needed, needs footnotes, citations, in-text citations, no in-text citations,
    no foot, needs inline citations
  notability: >-
    notability, notable, not notable, non-notable, nn, importance, significance, cleanup importance,
    cleanup notability, explain significance, bio notability, music importance, notability1
  original_research: >-
    original research, original, cleanup or, cleanup original research, or article, original research article
  orphan: >-
    orphan, orphaned, orphaned article, orphan article, orp, lonely, linkless, do-attempt, cleanup orphan
  primary_sources: >-
    primary sources, primary source, primary, primary refs, primary references, secondary, secondary sources,
    only primary sources, only primary, primary sources only, primary only
  refimprove: >-
    refimprove, more citations needed, more citations, citations needed, more references, more refs, more ref,
    more sources, more sources needed, more references needed, improve references, improve refs, improve ref,
    improve sources, reference improve, additional citations, additional references, few references, few refs,
    few sources, needs more references, needs additional citations, citations missing, missing citations,
    ref imp, refs improve, refimproved, cleanup verify, not verified, verify, verification, sources, mcn
  unreferenced: >-
    unreferenced, unreferenced article, unreferenced stub, unref, unref stub, unsourced, unsourced article,
    uncited article, no references, no reference, no refs, no ref, no sources, no source, references,
    references needed, refs needed, needs references, needs refs, need refs, needs sources, cite sources,
    cleanup sources, cleanup cite, unverified, unr, nr, unref article, unreferenced art, unrefrenced,
    unrefreenced, unrefart, unreference article, unreferences article, not verifiable
  # Wikify was retired in 2012; Underlinked and Dead end took over its request for links.
  wikify: >-
    wikify, wikify-date, wikification, wikifi, wikifying, wf, wfy, wkfy, wikfy, wiki, cleanup wikify, underlinked, internal links,
    dead end, dead end page, dep, nuevo internal links, needs links, more links

# Banners that hold other banners: nested, or as parameters such as "orphan = May 2010".
containers: multiple issues, multiple issue, article issues, many issues, issues, multiple, mi

# Parameters of a container that are not the name of their banner.
container_parameters:
  or: original_research

# Variants whose name does not contain their banner's, in lower case and without spaces.
irregular_variants:
  orsection: original research section
  sectionor: original research section

banners: >-
  cleanup*, expand, expand *, expand section = sect stub = section stub = expand sect, expand list = list dev =
  incomplete list, expand further, expand lead, globalize*, globalise*, pov = npov = neutrality = biased,
  pov check, pov title, pov lead, pov intro, pov map, npov language, merge, merge to, merge from, merge with,
  merge into, merge multiple, merge multiple to, merge multiple from, merge portions from, merge school,
  merge disputed, merging, merging to, merging from, afd merge to, history merge = hist merge, split, split apart,
  split sections, split dab, split portions, split off, split to, split from, split sequence, move portions,
  lead too short = too short = short lead = intro too short = inadequate lead, lead too long = intro too long =
  intro length, lead missing = no lead = intro missing, lead rewrite = intro rewrite, lead extra info,
  very long = too long = long, long plot = plot, all plot, more plot, no plot, hook,
  more footnotes needed = more footnotes = more inline = more inline citations,
  one source = single source = 1 source, third party = independent sources, unreliable sources, self-published,
  user-generated, sources exist, no significant coverage, no significant coverage (sports), ref expand,
  page numbers*, citation style, parenthetical referencing, ibid,
  cleanup bare urls = bare urls = bare links = link rot = cleanup link rot, citations broken, cite check,
  more medical citations needed = medref, *imdb refimprove, *imdb-only refimprove, religious text primary,
  nris-only, circular, copy edit = grammar = spelling, cleanup tense = tense, tone = inappropriate tone =
  cleanup tone, inappropriate person, essay-like = essay, unencyclopedic, resume-like = like resume = resume,
  cleanup press release = news release = press release, fanpov = fansite, fancruft, peacock = puffery,
  weasel = weasel words, buzzword = buzzwords, coi = conflict of interest, autobiography, undisclosed paid = upe,
  paid contributions, ai-generated, unbalanced, undue weight = undue, cherry picked, too few opinions,
  recentism = recent, criticism section = criticisms,
  disputed = accuracy, dispute about, totally disputed, hoax, fringe theories, contradict,
  contradict other, contradiction, self-contradictory, misleading, speculation, synthesis, off-topic, confusing,
  unfocused, context, technical, jargon, expert needed = expert = expert subject, expert subject multiple,
  expert verify, cleanup rewrite = rewrite, cleanup reorganize = reorganize = restructure = organize,
  sections = need sections = needs sections = cleanup sections, abbreviations, alumni, biblio, colloquial, crystal,
  format footnotes, bad format, incoherent, local, magazine, mos, moslow, neologism, over coverage, prune, proseline,
  usgovtpov, blp dispute, cleanup spam = spam,
  too many sections = condense, prose = list to prose, laundry = laundry lists, listcruft, list table, make table,
  excessive examples = example farm, over-quotation = quote farm, trivia, in popular culture, overly detailed,
  overlinked, overcoloured = overcolored, dark mode problems, repetition, generalize, in-universe, vg-in-universe,
  fiction, game cleanup = video game cleanup,
  game guide, how-to = manual, travel guide, textbook, story, memorial, obituary, review,
  editorial, debate, pro and con list = procon, external links = too many links, too many see alsos,
  too many photos, famous players, update = outdated = out of date, outdated as of, update eb, incomplete,
  incomplete table, missing information, lacking overview, histinfo = historical information needed,
  improve, further reading cleanup,
  uncategorized = uncategorised = uncat = uncategorized stub = uncategorised stub = categorize = categorise =
  classify = cat needed = cats needed = category needed = categories needed = category requested =
  categories requested = no cat = no cats = no category = no categories = needs cat = needs cats,
  improve categories = improve cats = cat improve = category improve = categories improve = ci = cleanup cat =
  more cat = more cats = more category = more categories = few cats = few categories,
  dablinks, copypaste, copyvio, close paraphrasing,
  non-free, rough translation, not english, unreviewed, new unreviewed article, userspace draft,
  proposed deletion*, dated prod, prod blp*, article for deletion*, afdm, ambox,
  db, db reason, db multiple, db nonsense, db test, db vandalism, db hoax, db repost, db banned, db author,
  db attack, db spam, db promo, db copyvio, db afc, db no context, db foreign, db no content, db empty, db person,
  db bio, db band, db club, db corp, db inc, db company, db web, db animal, db event, db song, db album, db same,
  db invented, db a#, db g#

inline: >-
  citation needed = cn = fact = facts = ctn = ncite = uncited = cite needed = needs citation = reference needed =
  ref needed = source needed = citation required, citation broken, broken citation, full, full citation*, page needed, pn,
  volume needed, issue, issue needed, date needed, date missing, year needed, year missing, author missing,
  title missing, episode needed, isbn missing, *citation needed, *source needed, better source,
  better reference, dead link = dead = dl = dl-s = broken link = link broken = 404 = cleanup link,
  nris dead link, bare url*, clarify = clarification needed = clarify me = clarification,
  elucidate, explain, vague, ambiguous, specify, nonspecific, quantify, huh, what, who, whom, by whom, to whom,
  says who, according to whom, when, where, which, why, how, examples, example needed, definition needed,
  attribution needed, dubious, or, syn, user-generated source, opinion, lopsided, peacock term, weasel word, verify source,
  verify credibility, vc, vn, verification needed, failed verification = verification failed = fv = not in source =
  not in citation = not in citation given, not in ref*, request quotation, qn, rs, medrs, unreliable, unreliable source,
  unreliable medical source, self-published source, relevance, relevance note, disambiguation needed, dn,
  dab needed, update after, update needed, pov statement, npov statement, pov assertion, quote without source,
  circular reference, dead youtube link, dead youtube links, deletable image-caption

# Inline tags that wrap a passage of the article. The passage stays.
wrappers: >-
  citation needed span, cn span, cns, fact span, reference necessary, clarify span, dubious span,
  original research span, failed verification span

# Any other template whose only parameters are a month and a reason is taken for a cleanup tag, except these.
dated_notices: >-
  use *, engvar*, * english, dmy, mdy, cite *, citation, as of, current, current *, recent *, recently *,
  future *, rayment*, fb *, under construction, in use, in creation, goce in use, pp, pp *, prone to spam,
  * required, subscription*, date, date *, * date, * date *, accessdate, birthdate*, *stub, cbignore

disambiguation: >-
  *disambig, *disambiguation, disambig-cleanup, disambiguation cleanup, dab, disamb, hndis, hndis-cleanup, geodis,
  numberdis, mathdab, mil-unit-dis, hospitaldis, schooldis, callsigndis, roaddis

# Lists of things that share a name.
set_indexes: >-
  set index article, set index, sia, surname, surnames, given name, nickname, ship index, mountain index,
  road index, sport index, lake index, river index, storm index, locomotive index, chemistry index, enzyme index,
  molecular formula index, molform index, media set index, plant common name, animal common name,
  fungus common name

cleanup_categories: >-
  all articles *, all pages *, all orphaned*, all wikipedia articles *, articles lacking*, articles needing*,
  articles that*, articles to be*, articles with*, orphaned articles*, dead-end pages*, pages needing*,
  wikipedia articles*, wikipedia cleanup*, wikipedia introduction cleanup*, cleanup from*, cleanup tagged*,
  *disputes from*, blp articles*, unreferenced blps*, uncategorized*
