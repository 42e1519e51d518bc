"""The wing for the lessons' author: tables, traces, diffs, sweeps, pictures and proofreading."""
