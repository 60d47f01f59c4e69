"""The values that the credibility paper reports, on its own health forum."""

LABELLED_STATEMENTS = 72_819
AFFECT_PRECISION = {(0.6, 0.9): 0.81, (0.9, 1.0): 0.95}  # Figure 2, by bin
LEVELS_OFF_AT = 0.22  # Figure 3, as a share of the labels
TABLE1_SIZE = {0.8: 91_700, 0.85: 87_600, 0.9: 84_200}
TABLE1_PRECISION = {0.8: 0.82, 0.85: 0.84, 0.9: 0.91}
TABLE1_LABEL_SHARE = {0.8: 0.21, 0.85: 0.28, 0.9: 0.24}
RATIO = {0.82: 6.0}  # Figure 4: "nearly 6"
CALIBRATION = {0.9: 0.92}  # Figure 5
