"""The bound: an integer program for HiGHS, solved in a process of its own."""
