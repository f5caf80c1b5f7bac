local recipes = require "recipes"

return {
  title = "Face recognition under blur and other lightings, with no target labels",
  about = "The source is each person's odd-numbered pictures, sharp. A target is the even-numbered "
    .. "ones, which have other lightings, under Gaussian blur (standard deviation 2 pixels) "
    .. "or horizontal motion blur (13 pixels long). idl-no-margin accepts any rise of rho, "
    .. "as the paper does. idl-forced ignores the stopping rule and makes three rounds.",
  chosen = "The settings of idl-objects. The margin in idl's stopping rule was added after seeing "
    .. "the row idl-no-margin, and the preprocessing was chosen with these tasks in view. "
    .. require("bridge").chosen,
  dataset = "yale-b",
  tasks = { "sharp->gauss2", "sharp->motion13" },
  seed = 1,
  methods = recipes.measurements {
    "nn",
    "svm",
    "source-only",
    { "gfk", dim = 20 },
    "sa",
    "coral",
    "jda",
    "dlc",
    "idl",
    { "idl", as = "idl-no-margin", margin = 0, spreading = false },
    { "idl", as = "idl-forced", stopping = false, rounds = 3 },
    { "idl", as = "idl-one-atom", atoms = 1 },
    "class-means",
    "bridge",
  },
  compare = { { "idl", "dlc" }, { "idl", "idl-forced" } },
}
