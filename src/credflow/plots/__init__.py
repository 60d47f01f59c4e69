"""The style of every figure, and the plots that an audit leaves."""
