# Word classes, written for this project. Entries are separated by white space; _ joins a two-word phrase,
# which counts as one word of its class.

abbreviation: >-
  mr mrs ms dr prof st mt ft jr sr gen col lt sgt capt rev hon gov sen vs vol pp ca cf approx fig op ph
to_be: am is are was were be been being isn't aren't wasn't weren't
# Past participles that do not end in -ed.
participle: >-
  beaten begun bent bitten blown born borne bought bound broken brought built burnt cast caught chosen cut dealt
  done drawn driven dug eaten fed felt flown forbidden forgotten fought found frozen given grown heard held hidden
  hit hung hurt kept known laid led left lent lit lost made meant met overthrown paid put read rebuilt rewritten
  run said seen sent set shaken shot shown shut slain sold sought spent split spoken spread stolen struck sung
  sunk sworn taken taught thought thrown told torn understood undertaken upheld withdrawn won worn woven written
# With the articles, conjunctions, prepositions, pronouns, auxiliaries and forms of "to be".
stop: >-
  again all almost already also always any both each else even ever every few further here however just least less
  many more most much never no not now often only other others own quite rather same several some still such then
  there therefore thus too very well
article: a an the
coordinating: and but for nor or so yet
subordinating: >-
  after although as because before if lest once since than that though till unless until when whenever where
  whereas wherever whether while whilst
interrogative: who whom whose what which when where why how
preposition: >-
  aboard about above across after against along alongside amid among amongst around as at before behind below
  beneath beside besides between beyond by concerning despite down during except for from in inside into like near
  of off on onto opposite out outside over past per regarding since through throughout till to toward towards under
  underneath unlike until up upon versus via with within without
pronoun: >-
  i me my mine myself you your yours yourself yourselves he him his himself she her hers herself it its itself we
  us our ours ourselves they them their theirs themselves this that these those who whom whose which what anybody
  anyone anything everybody everyone everything nobody none nothing somebody someone something
auxiliary: >-
  can cannot can't could couldn't did didn't do does doesn't don't had hadn't has hasn't have haven't may might
  must ought shall should shouldn't will won't would wouldn't
doubt: >-
  alleged allegedly apparent apparently arguably claimed conceivably debatable doubt doubted doubtful dubious likely
  maybe ostensibly perhaps possibly presumably probably purported purportedly questionable reportedly reputedly
  rumored rumoured seem seemed seemingly seems so-called speculated supposed supposedly uncertain unclear unconfirmed
  unlikely
peacock: >-
  acclaimed amazing award-winning beautiful best breathtaking brilliant celebrated charismatic definitive
  distinguished eminent excellent exceptional extraordinary fabulous famous fantastic finest foremost great greatest
  groundbreaking iconic illustrious impressive incredible influential leading legendary magnificent masterpiece
  outstanding phenomenal pioneering popular premier prestigious prominent remarkable renowned respected spectacular
  stunning superb talented unique unparalleled unrivaled unrivalled virtuoso visionary well-known world-class
  world-famous
weasel: >-
  some_people many_people most_people some_say many_say some_argue many_argue some_believe many_believe some_claim
  some_consider many_consider some_critics many_critics some_scholars many_scholars some_historians some_fans
  many_fans critics_say critics_argue experts_say experts_agree studies_show research_shows is_said is_believed
  is_thought is_considered is_regarded is_claimed been_said been_suggested been_claimed been_argued widely_regarded
  widely_considered widely_believed widely_known generally_considered generally_accepted often_considered
  often_described commonly_believed clearly obviously undoubtedly various
promotional: >-
  affordable brand brands clients commitment committed comprehensive customer customers cutting-edge dedicated
  deliver delivers delivering dynamic easy empower enable enables enhance ensure exciting exclusive experience
  expertise facilities flexible global high-quality innovation innovative leader mission offer offering offers
  opportunities opportunity partners passion products professional professionals provide provider provides providing
  quality range services solution solutions specializes specializing state-of-the-art strives success successful
  trusted variety vibrant vision worldwide
past_tense: was were had did became began
present_tense: is are has have does can will
personal: me my we our ours you your yours yourself we're we've you're you'll i'm i've
argument: >-
  actually although because but consequently could essentially even for_example for_instance generally hence however
  if implies in_fact indeed may means merely might nevertheless often should similar simply sometimes suggests tend
  tends therefore thus typically usually whereas would

# Everyday words, standing in for Dale and Chall's list. Stop words and regular inflections are added to them.
easy: >-
  able accept accident ache act add address afraid afternoon age ago agree ahead aim air airplane airport alike alive
  allow alone aloud amount anger angry animal ankle answer ant apart apple april arm army arrive arrow art artist ash
  ask asleep ate attack attend august aunt autumn awake away baby back bad bag bake ball balloon banana band bank bar
  bark barn base baseball basket bat bath battle bay beach bean bear beard beat beautiful beauty became become bed bee
  beef beg began begin begun believe bell belong belt bench bend berry best better bicycle big bill bird birth birthday
  bit bite bitter black blame blanket bless blew blind block blood blow blue board boat body boil bone book boot born
  borrow boss bottle bottom bought bowl box boy brain branch brave bread break breakfast breath brick bride bridge
  bright bring broad broke broken brother brought brown brush bucket bug build built bull burn bury bus bush business
  busy butter button buy cabin cage cake call calm came camp candle candy cap capital captain car card care careful
  carpet carry cart case cash castle cat catch cattle caught cause cave cent center chain chair chance change charge
  chase cheap check cheek cheer cheese chest chicken chief child children chin choice choose chose church circle city
  class clean clear clever climb clock close cloth clothes cloud club coach coal coast coat coffee coin cold college
  color comb come comfort company cook cool copy corn corner correct cost cotton cough count country course court
  cousin cover cow crack crash cream creek crop cross crowd crown cry cup curtain cut dad daily damage dance danger
  dark date daughter day dead deal dear death december decide deep deer desert desk die difference different dig
  dinner direction dirt dirty discover dish divide doctor dog doll dollar done door double dozen drag drank draw dream
  dress drew drink drive drop drove drum dry duck due dust duty eager ear early earn earth east easy eat edge egg
  eight either elbow eleven empty end enemy engine english enjoy enough enter equal escape evening expect explain eye
  face fact factory fail fair fall false family famous fan far farm farmer fast fat father favor fear feather february
  feed feel feet fell felt fence fever field fifteen fifth fifty fight figure fill film find fine finger finish fire
  first fish fit five fix flag flame flat flew float flood floor flour flow flower fly fog fold follow food fool foot
  football forest forget forgot fork form fort forty forward fought found four fourth fox frame free freeze fresh
  friday friend frog front fruit full fun funny fur game garden gas gate gather gave gentle get giant gift girl give
  given glad glass glove go goal goat god gold gone good goose got government grade grain grand grandfather grandmother
  grass grave gray great green grew ground group grow grown guard guess guest guide gun hair half hall hammer hand hang
  happen happy harbor hard harm harvest hat hate hay head health hear heard heart heat heaven heavy held hello help hen
  hid hide high hill hire history hit hold hole holiday home honest honey honor hook hop hope horn horse hospital hot
  hotel hour house huge hundred hung hungry hunt hurry hurt husband ice idea ill important inch ink insect instead
  interest invite iron island jacket jail jam january jar job join joke journey joy judge juice july jump june keep
  kept key kick kid kill kind king kiss kitchen kitten knee knew knife knock know known lace ladder lady laid lake lamb
  lamp land lane language large last late laugh law lay lazy lead leaf lean learn leather leave led left leg lemon lend
  length lesson let letter level library lid lie life lift light line lion lip list listen little live load lock log
  lonely long look loose lord lose loss lost lot loud love low luck lunch machine mad made magic mail main make man map
  march mark market marry master match matter meal mean meant measure meat medicine meet melt member men message met
  metal middle mile milk mill million mind minute mirror miss mistake mix moment monday money monkey month moon morning
  mother motor mountain mouse mouth move movie mud music nail name narrow nation nature navy neat neck need needle
  neighbor neither nest net new news newspaper next nice night nine noise noon north nose note notice november number
  nurse nut oak obey ocean october odd offer office officer oil old one open orange order oven owe owl pack page paid
  pain paint pair palace pan paper parent park part party pass path pay peace pear pen pencil penny people pepper person
  pet phone piano pick picture pie piece pig pile pin pine pink pipe place plain plan plane plant plate play pleasant
  please plenty pocket poem point poison pole police pond pony pool poor port post pot potato pound pour power pray
  prepare present press pretty price prince princess print prison prize promise proper protect proud prove public pull
  pump punish pupil puppy pure push put quarter queen question quick quiet quit rabbit race radio rail railroad rain
  raise ran rang rat reach read ready real reason receive record red remain remember remove rent repair repeat report
  rest return rice rich ride right ring rise river road roar rob rock rode roll roof room root rope rose rough round
  row royal rub rug rule run rush sad safe said sail salt sand sang sat saturday save saw say scare school score sea
  season seat second secret see seed seem seen sell send sense sent september serve service set settle seven sew shade
  shadow shake shape share sharp sheep sheet shelf shell shine ship shirt shoe shook shoot shop shore short shot shoulder
  shout show shut shy sick side sight sign silent silk silly silver simple sing single sink sir sister sit six size skin
  skirt sky sleep slept slide slip slow small smart smell smile smoke smooth snake snow soap sock soft soil sold soldier
  sometimes son song soon sorry sort soul sound soup south space speak speech speed spell spend spent spirit spoke spoon
  sport spot spread spring square stage stair stamp stand star start state station stay steal steam steel step stick
  stone stood stop store storm story stove straight strange stream street strike string strong study subject sudden
  sugar suit summer sun sunday supper suppose sure surprise sweep sweet swim swing sword table tail take taken talk tall
  taste taught tax tea teach teacher team tear teeth tell ten tent test thank thick thief thin thing think third thirty
  thought thousand thread three threw throat throw thumb thunder thursday ticket tie tiger tight time tin tiny tip tire
  title today toe together told tomorrow tongue tonight took tool tooth top touch tower town toy track trade train trap
  travel tree trick trip trouble truck true trust truth try tuesday turn twelve twenty twice two ugly uncle understand
  use useful valley value vegetable view village visit voice vote wagon wait wake walk wall want war warm warn wash
  waste watch water wave way weak wear weather wedding wednesday week weigh welcome went west wet wheat wheel whisper
  white whole wide wife wild win wind window wine wing winter wipe wire wise wish woke wolf woman women won wonder wood
  wool word wore work world worm worry worse worst worth wrap write written wrong wrote yard year yell yellow yes
  yesterday young youth zoo
