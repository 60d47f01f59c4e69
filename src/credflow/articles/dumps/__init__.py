"""Reading the pages of MediaWiki dumps and wikitext files, in bounded memory."""
