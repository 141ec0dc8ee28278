"""wordswarm: hard word searches, each with a proof of how good the answer is."""
