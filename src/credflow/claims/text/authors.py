"""Recognise the placeholders that forums show for an author who is gone or was never named."""

import pandas as pd

_PLACEHOLDER = r"(?i)[\[(< ]*(?:deleted|removed|anonymous|guest)(?:[ _-](?:user|account|member))?[\])> ]*"


def named_authors(users: pd.Series) -> pd.Series:
    """Return `users` with placeholders such as "[deleted]" made missing, since many people share them."""
    if pd.api.types.is_numeric_dtype(users):
        return users
    names = pd.Series(users.cat.categories if users.dtype == "category" else users.unique())
    placeholders = names[names.astype("str").str.fullmatch(_PLACEHOLDER)]
    return users.mask(users.isin(placeholders)) if len(placeholders) else users
