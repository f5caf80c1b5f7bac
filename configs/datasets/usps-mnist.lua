return {
  title = "USPS and MNIST digits, 16 x 16",
  fetch = "usps-mnist",
  file = "USPS_vs_MNIST.mat",
  domains = {
    USPS = { features = "X_src", label = "Y_src" },
    MNIST = { features = "X_tar", label = "Y_tar" },
  },
}
