-- SGF* is SGF with boosted classifiers.  The paper had its figures by personal communication, and
-- the method was not published in a form that can be rerun, so its row is only quoted.
return {
  source = "Shekhar et al. 2013, Table 2(b)",
  tasks = { "D+A->W", "A+W->D", "W+D->A" },
  rows = {
    { "SGF*", mean = { 64.5, 51.3, 38.4 }, sd = { 0.3, 0.7, 1.0 } },
    { "sgf", mean = { 52, 39, 28 }, sd = { 2.5, 1.1, 0.8 } },
    { "rdalr", mean = { 36.9, 31.2, 20.9 }, sd = { 1.1, 1.3, 0.9 } },
    { "fddl", mean = { 41.0, 38.4, 19.0 }, sd = { 2.4, 3.4, 1.2 } },
    { "sddl", mean = { 57.8, 56.7, 24.1 }, sd = { 2.4, 2.3, 1.6 } },
  },
}
