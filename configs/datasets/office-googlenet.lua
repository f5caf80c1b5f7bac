return {
  title = "Office, 10 classes: GoogLeNet features",
  fetch = "office-googlenet",
  domains = {
    A = { file = "amazon.mat" },
    D = { file = "dslr.mat" },
    W = { file = "webcam.mat" },
  },
}
