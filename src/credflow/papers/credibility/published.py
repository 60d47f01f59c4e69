"""The numbers that the paper prints."""

LABELLED_STATEMENTS = 72_819
CONFIDENCE = 0.9  # of a precision estimate
NEGLIGIBLE = 0.02  # its word for a shortfall below this

# Figure 2: precision by the start of an affect bin, and the length up to which precision does not fall.
AFFECT_PRECISION = {0.6: 0.81, 0.9: 0.95}
LENGTH_LIMIT = 0.8

# Figure 3.
MAIN_TAU = 0.9
LEVELS_OFF_AT = 0.22  # as a share of the labels

# Table 1, by threshold.
SIZE = {0.8: 91_700, 0.85: 87_600, 0.9: 84_200}
PRECISION = {0.8: 0.82, 0.85: 0.84, 0.9: 0.91}
LABEL_SHARE = {0.8: 0.21, 0.85: 0.28, 0.9: 0.24}

# Figures 4 and 5.
LOWEST_TAU, LOW_TAU, HIGH_TAU = 0.8, 0.82, 0.96
RATIO = {LOW_TAU: 6.0}  # "nearly 6"
CURVE_PRECISION = {MAIN_TAU: 0.92}


def table1_sizes() -> list[int]:
    """A stage, so that a control can plant other sizes."""
    return list(SIZE.values())
