-- The averages are recomputed from the cells.  The paper prints 83.5 for CCA, whose cells average
-- 87.8.
return {
  source = "Shekhar et al. 2013, Table 1, on CMU Multi-PIE",
  tasks = { "frontal->15", "frontal->30", "frontal->45", "frontal->60", "frontal->75" },
  rows = {
    { "pca", mean = { 15.3, 5.3, 6.5, 3.6, 2.6 } },
    { "pls", mean = { 39.3, 40.5, 41.6, 41.1, 38.7 } },
    { "lda", mean = { 98.0, 94.2, 91.7, 84.9, 79.0 } },
    { "cca", mean = { 92.1, 89.7, 88.0, 86.1, 83.0 } },
    { "gmlda", mean = { 99.7, 99.2, 98.6, 94.9, 95.4 } },
    { "fddl", mean = { 96.8, 90.6, 94.4, 91.4, 90.5 } },
    { "sddl", mean = { 98.4, 98.2, 98.9, 99.1, 98.8 } },
  },
}
