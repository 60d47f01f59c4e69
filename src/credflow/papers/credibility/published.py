"""The numbers that the paper prints."""

CONFIDENCE = 0.9  # of a precision estimate
NEGLIGIBLE = 0.02  # The paper calls a smaller shortfall in precision negligible.

# Figure 2: the precision of the affect bins that start at these values, and the length up to which it rises.
AFFECT_PRECISION = {0.6: 0.81, 0.9: 0.95}
LENGTH_LIMIT = 0.8

# Figure 3: its threshold, and the share of the labels at which the output levels off.
MAIN_TAU = 0.9
LEVELS_OFF_AT = 0.22

# Table 1, by threshold.
SIZE = {0.8: 91_700, 0.85: 87_600, 0.9: 84_200}
PRECISION = {0.8: 0.82, 0.85: 0.84, 0.9: 0.91}
LABEL_SHARE = {0.8: 0.21, 0.85: 0.28, 0.9: 0.24}

# Figures 4 and 5: the range of their thresholds, and the values that the text quotes.
TAU_RANGE = (0.8, 0.96)
RATIO_TAU = 0.82
RATIO = {RATIO_TAU: 6.0}  # "nearly 6"
CURVE_PRECISION = {MAIN_TAU: 0.92}
