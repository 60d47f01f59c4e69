"""The claims about each artifact, each with a measure and a control."""
