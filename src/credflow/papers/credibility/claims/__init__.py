"""The paper's claims, each with the measure that decides it and the worlds in which its truth is planted."""
