-- MMDT was run on these fixed splits.  OT-GL drew its own, with 20 source rows a class (8 for
-- DSLR), and was tuned on labelled target rows.
return {
  source = "Courty, Flamary, Tuia and Rakotomamonjy, Optimal Transport for Domain Adaptation",
  tasks = {
    "C->A", "C->W", "C->D", "A->C", "A->W", "A->D", "W->C", "W->A", "W->D", "D->C", "D->A", "D->W",
  },
  rows = {
    { "MMDT", mean = { 49.4, 63.8, 56.5, 36.4, 64.6, 56.7, 32.2, 47.7, 67.0, 34.1, 46.9, 74.1 } },
    { "OT-GL", mean = { 47.9, 65.0, 61.0, 37.1, 64.6, 59.1, 38.8, 47.3, 79.4, 36.8, 46.3, 84.0 } },
  },
}
