# English Wikipedia's cleanup templates, with their former names and redirects, separated by commas.
# Letter case, spaces, hyphens, underscores and question marks do not matter; * matches anything.
# Every banner also stands for its variants, which name no flaw: "X section", "section X", "BLP X", "X inline".

flaws:
  advert: >-
    advert, promotional, advertisement, advertising, ad, adv, promo, promotion, promotional tone, like ad,
    advertorial, cleanup advert, cleanup ad, brochure, marketing, sales, spam article
  empty_section: >-
    empty section, section empty, empty sect, empty sec, blank section, no content section
  no_footnotes: >-
    no footnotes, no footnote, no inline, no inline citations, no inline references, no inline refs,
    no inline sources, no citations, inline, inline citations, inline citations needed, inline refs needed,
    footnotes needed, needs footnotes, citations, in-text citations
  notability: >-
    notability, notable, not notable, non-notable, nn, importance, significance, cleanup importance,
    cleanup notability, explain significance, bio notability, music importance, notability1
  original_research: >-
    original research, original, cleanup or, cleanup original research, or article, original research article
  orphan: >-
    orphan, orphaned, orphaned article, orphan article, orp, lonely, linkless, do-attempt, cleanup orphan
  primary_sources: >-
    primary sources, primary source, primary, primary refs, primary references, secondary, secondary sources
  refimprove: >-
    refimprove, more citations needed, more citations, citations needed, more references, more refs, more ref,
    more sources, more sources needed, more references needed, improve references, improve refs, improve ref,
    improve sources, reference improve, additional citations, additional references, few references, few refs,
    few sources, needs more references, needs additional citations, citations missing, missing citations,
    cleanup cite, cleanup verify, not verified, verify, verification, sources, mcn
  unreferenced: >-
    unreferenced, unreferenced article, unreferenced stub, unref, unref stub, unsourced, unsourced article,
    uncited article, no references, no reference, no refs, no ref, no sources, no source, references,
    references needed, refs needed, needs references, needs refs, need refs, needs sources, cite sources,
    cleanup sources, unverified, unr
  # Wikify was retired in 2012; Underlinked and Dead end took over its request for links.
  wikify: >-
    wikify, wikify-date, wikification, wikifi, wfy, wiki, cleanup wikify, underlinked, internal links,
    dead end, dead end page, needs links, more links

# Banners that hold other banners: nested, or as parameters such as "orphan = May 2010".
containers: multiple issues, multiple issue, article issues, many issues, issues, multiple, mi

# Parameters of a container that are not the name of their banner.
container_parameters:
  or: original_research

banners: >-
  cleanup*, expand*, globalize*, globalise*, pov*, npov*, merge*, split*, lead too*, lead missing, lead rewrite,
  lead extra info, intro*short, intro*long, intro missing, intro rewrite, inadequate lead, no lead, too short,
  short lead, too long, very long, long plot, plot, all plot, more plot, no plot, hook, more footnotes*,
  more inline*, one source, single source, third party, independent sources, unreliable sources,
  self-published, user-generated, sources exist, ref expand, page numbers*, citation style, ibid, bare urls,
  bare links, link rot, citations broken, cite check, medref, more medical citations needed, *imdb refimprove,
  *imdb-only refimprove, religious text primary, nris-only, circular, copy edit, grammar, spelling, tense, tone,
  inappropriate tone, inappropriate person, essay, essay-like, unencyclopedic, like resume, resume, news release,
  press release, fanpov, fansite, fancruft, peacock, puffery, weasel, weasel words, buzzword, buzzwords, coi,
  autobiography, undisclosed paid, paid contributions, ai-generated, neutrality, unbalanced, undue,
  undue weight, biased, cherry picked, too few opinions, recentism, criticism section, disputed, accuracy,
  totally disputed, hoax, fringe theories, contradict, contradict other, contradiction, self-contradictory,
  misleading, speculation, synthesis, off-topic, confusing, context, technical, jargon, expert, expert subject,
  expert needed, expert verify, rewrite, reorganize, restructure, organize, sections, condense, prose,
  list to prose, laundry, listcruft, list dev, list table, make table, example farm, excessive examples,
  quote farm, over-quotation, trivia, in popular culture, overly detailed, overlinked, repetition, generalize,
  in-universe, vg-in-universe, fiction, game cleanup, game guide, how-to, manual, travel guide, textbook, story,
  memorial, obituary, review, editorial, debate, pro and con list, procon, external links, too many links,
  too many see alsos, too many photos, famous players, update, outdated, out of date, incomplete,
  incomplete table, missing information, lacking overview, histinfo, improve, sect stub, section stub,
  uncategorized*, uncategorised*, improve categories, cat improve, more cat, more categories, dablinks,
  copypaste, copyvio, close paraphrasing, non-free, rough translation, not english, unreviewed,
  new unreviewed article, userspace draft, or section, section or, proposed deletion*, prod blp*,
  article for deletion*, afdm, db-*, ambox

inline: >-
  citation needed, cn, fact, facts, ctn, ncite, uncited, cite needed, needs citation, reference needed,
  ref needed, source needed, citation broken, broken citation, full, full citation*, page needed, pn,
  volume needed, issue, issue needed, date needed, date missing, year needed, year missing, author missing,
  title missing, episode needed, isbn missing, *citation needed, *source needed, better source,
  better reference, dead link, dead, dl, broken link, nris dead link, bare url*, clarify*, clarification*,
  elucidate, explain, vague, ambiguous, specify, nonspecific, quantify, huh, what, who, whom, by whom, to whom,
  says who, according to whom, when, where, which, why, how, examples, example needed, definition needed,
  attribution needed, dubious, or, syn, opinion, lopsided, peacock term, weasel word, verify source,
  verify credibility, vc, vn, verification needed, verification failed, failed verification, fv, not in source,
  not in citation*, not in ref*, request quotation, qn, rs, medrs, unreliable, unreliable source,
  unreliable medical source, self-published source, relevance, relevance note, disambiguation needed, dn,
  dab needed, update after, deletable image-caption

# Inline tags that wrap a passage of the article. The passage stays.
wrappers: >-
  citation needed span, cn span, cns, fact span, reference necessary, clarify span, dubious span,
  original research span, failed verification span

# Any other template whose only parameters are a month and a reason is taken for a cleanup tag, except these.
dated_notices: >-
  use *, engvar*, *english, dmy, mdy, cite*, citation, as of, current*, recent*, future*, rayment*, fb *,
  under construction, in use, pp*, prone to spam, *required, subscription*, *date*

disambiguation: "*disambig, *disambiguation, disambig-cleanup, disambiguation cleanup, dab, disamb, hndis, geodis, numberdis, mathdab"

cleanup_categories: >-
  all articles *, all pages *, all orphaned*, all wikipedia articles *, articles lacking*, articles needing*,
  articles that*, articles to be*, articles with*, orphaned articles*, dead-end pages*, pages needing*,
  wikipedia articles*, wikipedia cleanup*, wikipedia introduction cleanup*, cleanup from*, cleanup tagged*,
  *disputes from*, blp articles*, unreferenced blps*, uncategorized*
