from job import output

from credflow.papers.article.page import write_article

write_article(output.parent)
