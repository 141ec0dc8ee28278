"""Chains: the best-scoring run of one-letter changes.

models       the request, its rules and the result
search       ChainSearch: plans slices and merges their outcomes (`work` has the types of both)
strategies/  one kind of slice: restarts that find chains; the largest strategy is `trail/`
bound/       the other kind: the solver, HiGHS, lowers the bound
record       the best chain and bound within a running slice
problem      a request and its list as arrays, which all of those work on
rules/       legal steps, scoring, and a plain checker
"""
