"""Every claim about the credibility paper that is judged."""

from credflow.papers.credibility.claims import model, precision, size
from credflow.papers.verdicts import claims_in

CLAIMS = claims_in([model, precision, size])
