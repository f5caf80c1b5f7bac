return {
  title = "COIL-20 objects, in two sets of viewing angles",
  fetch = "coil20",
  file = "COIL_1.mat",
  domains = {
    COIL1 = { features = "X_src", label = "Y_src" },
    COIL2 = { features = "X_tar", label = "Y_tar" },
  },
}
