# How the article introduces each paper.
credibility:
  name: the credibility paper
  authors: Nguyen Thanh Tam
  title: Information Extraction on the Web with Credibility Guarantee
  venue: École Polytechnique Fédérale de Lausanne
  summary: >-
    The paper looks for the largest set of statements whose precision reaches a threshold τ. A factor graph joins
    users, their posts and the statements in them. A search lowers the graph's weights for as long as an expert's
    labels of a sample say that the output is still precise enough. Its baseline is a classifier trained by MIRA.
flaws:
  name: the flaw paper
  authors: Ferretti, Hernández, Guzmán, Montes, Errecalde and Rosso
  title: On the Use of PU Learning for Quality Flaw Prediction in Wikipedia
  venue: PAN at CLEF 2012
  summary: >-
    The paper predicts Wikipedia's quality flaws from articles that carry a cleanup tag (P) and articles that carry
    none (U). Naive Bayes first picks reliable negatives from U, and an SVM then learns P against them. The paper
    compares strategies for choosing among those negatives, and kernels, by their recall on tagged articles.
