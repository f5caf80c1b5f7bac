-- From the package dataset-fashion-mnist.  `sharp` and `poor` are the two halves of its test set.
local folder = "/usr/share/datasets/fashion-mnist/"
local poor = { shrink = 2, blur = 1.2, noise = 0.15 }

return {
  title = "Fashion-MNIST, with a target of lower resolution, blurred and noisy",
  file = folder .. "t10k-images-idx3-ubyte.gz",
  label_file = folder .. "t10k-labels-idx1-ubyte.gz",
  shape = { 28, 28 },
  domains = {
    sharp = { where = { row = { from = 1, to = 5000 } } },
    poor = { where = { row = { from = 5001, to = 10000 } }, degrade = poor },
  },
}
