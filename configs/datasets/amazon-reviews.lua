return {
  title = "Amazon product reviews: sentiment from 400 word features",
  fetch = "amazon-reviews",
  domains = {
    books = { file = "books_400.mat" },
    dvd = { file = "dvd_400.mat" },
    elec = { file = "elec_400.mat" },
    kitchen = { file = "kitchen_400.mat" },
  },
}
