# Every setting and its default. Override with `--config key=value` or `--configfile overlay.yaml`.

run: default  # outputs go to results/<run>/
seed: 0  # master seed
scale: 0.1  # size of the simulated corpora; 1 is the papers', 4 the limit
control_draws: 100  # worlds in which each claim is planted as true, and as false
data_dir: data  # where downloads are kept; files already there are checked and never changed
sweep: {}  # for the `sweep` target: settings and the values to try, as in {seed: [0, 1, 2]}
# For the `sensitivity` target, each claim is judged again with each of these values, one at a time.
sensitivity:  # the choices that the papers leave open
  sample_size: [1691, 271]
  sampling: [random, guided, importance]
  votes: [both, neither]
  consistency: [prose, first_case]
  gamma_by: [recall, f1, slides]
  scaling: [log_minmax, minmax, log_standard]

# Credibility
claims: simulated  # one or a list of: simulated, book, weather, snopes, healthboards, polls, perception, a folder
methods: [paper_search, mira, certified]  # modules of papers/credibility/methods/, or paths of your own
taus: [0.8, 0.85, 0.9]  # precision thresholds of Table 1
curve_taus: [0.8, 0.82, 0.84, 0.86, 0.88, 0.9, 0.92, 0.94, 0.96]  # further thresholds for Figures 4 and 5
focus_tau: 0.9  # the threshold of Figure 3
draws: 50  # repeated label draws behind each mean and spread
consistency: prose  # reading of Eq. 4: prose or first_case
votes: both  # whether the factor graph and its baseline get vote counts as features: both or neither
strengths: [0, 0.5, 2, 8, 32]  # coupling strengths to try; one at which the Gibbs chains do not mix is left out
grid_points: 1331  # most points per strength, which sets the paper's k (10 at most)
burn_in: 4  # Gibbs sweeps thrown away
sweeps: 16  # Gibbs sweeps averaged
sample_size: 1691  # labels per precision estimate: within 0.02 at 90% confidence (271 is within 0.05)
sampling: random  # reading of section 4.3: random, guided (by Eq. 5) or importance
max_estimates: 2000  # cap on precision estimates per search; Table 1 reports when it is hit
mira_labels: 200  # training labels of the baseline
budget: 1000  # labels for the certified method
other_budgets: [250, 500, 2000]  # further budgets, tried at focus_tau
other_draws: 12  # most label draws of the certified method at those, since each trains anew
confidence: 0.9  # least chance that the certified method meets tau

# Flaws
articles: simulated  # simulated, dang-ignat, or dumps (paths, addresses) or folders of dumps or wikitext
tagged_per_flaw: 1220  # most tagged articles read per flaw
untagged: 54000  # most untagged articles read
flaws: all  # or some of: advert, empty_section, no_footnotes, notability, original_research, orphan, primary_sources, refimprove, unreferenced, wikify
training_positives: 1000  # most tagged articles to train on per flaw; times `scale` if they are simulated
untagged_ratio: 5  # untagged articles in a block per training positive; a training set has one to four blocks
test_positives: 110  # tagged articles set aside for the test, per flaw
outer_folds: 5  # folds that the test rotates through where a flaw has too few articles to set one aside
kernels: [rbf, linear]  # of the SVM: Tables 2, 3 and 5 are RBF, Table 4 is linear
scaling: log_minmax  # of the features: log_minmax, minmax or log_standard. "log" takes log1p of the counts first
gamma_by: recall  # what chooses gamma on validation articles: recall or f1; slides takes the values of Table 5
gammas: [2^-15, 2^-13, 2^-11, 2^-9, 2^-7, 2^-5, 2^-3, 2^-1, 2^1, 2^3]  # of the RBF grid; plain numbers will do too
costs: [2^-5, 2^-3, 2^-1, 2^1, 2^3, 2^5, 2^7, 2^9, 2^11, 2^13, 2^15]  # its values of C; Tables 2 and 3 use the highest
tuning_sets: [U1.1, U5.2]  # training sets on which gamma and C are tuned: any of U1.0 to U10.3
tuning_strategies: [2, 3, 4]  # strategies that share the tuned gamma; each other one gets its own
full_grid: false  # true tunes on all 40 sets and all four strategies
flaws_per_job: 10  # flaws whose RBF models one job fits; fewer spread a large corpus over more cores

# Beyond the paper
learners: [two_stage, two_stage_2014, ensemble]  # modules of papers/flaws/methods/, or paths of your own
comparison_folds: 5  # outer folds when comparing PU classifiers
comparison_repeats: 2  # times that the cross-validation is repeated
