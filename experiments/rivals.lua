-- tjm, landmarks and sidl are rows of idl-objects, on the tasks of the first part.
local objects = require("office").pairs

-- Each person's odd pictures to learn from, and the even ones to test on.
local faces = {
  title = "Extended Yale B: 38 people, 32 x 32 pixels",
  stand_in = "the authors' 504 random projections of the full pictures",
  fetch = "yale-b",
  file = "YaleB_32x32.mat",
  domains = {
    odd = { where = { nth = { from = 1, to = 64, step = 2 } } },
    even = { where = { nth = { from = 2, to = 64, step = 2 } } },
  },
}

return {
  title = "The rival methods beside their quoted figures",
  chosen = "Defaults, which are the papers' or follow from the data. ot's rule for its entropy, "
    .. "and the three higher values that it tries on the target's labels, were set after runs on "
    .. "these tasks.",
  seed = 1,
  parts = {
    {
      name = "no-labels",
      title = "Objects, no target labels",
      about = "sidl-still takes no step, so it is K-SVD alone.",
      dataset = "office-caltech-gong",
      tasks = objects,
      methods = {
        "tca",
        { "tca", as = "tca-rbf", kernel = "rbf", published = "tca" },
        "meda",
        { "sidl", as = "sidl-still", steps = 0 },
      },
      published = "rivals",
    },
    {
      name = "three-labels",
      title = "Objects, three target labels a class",
      about = "OT-GL was tuned for each task on the labels of half of the target. ot chooses its "
        .. "entropy on its three labels a class, and the other rows fix it.",
      dataset = "office-caltech-gong",
      tasks = objects,
      split = { fixed = true },
      trials = 3,
      methods = {
        { "ot", published = "OT-GL" },
        { "ot", as = "ot-3", entropy = 3 },
        { "ot", as = "ot-10", entropy = 10 },
        { "ot", as = "ot-30", entropy = 30 },
      },
      published = "bridge-semi",
    },
    {
      name = "faces",
      title = "Faces, with no shift",
      dataset = faces,
      tasks = { "odd->even" },
      methods = { "lc-ksvd", { "lc-ksvd", as = "lc-ksvd-start", rounds = 0 } },
    },
  },
}
