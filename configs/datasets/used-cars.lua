return {
  title = "The logarithm of the price of used cars, of four makers",
  fetch = "used-cars",
  response = "price",
  ignore = "make,model",
  distinct = true,
  derive = function(row) return { label = math.log(row.label) } end,
  domains = {
    BMW = { file = "bmw.csv" },
    Hyundai = { file = "hyundi.csv" },
    Skoda = { file = "skoda.csv" },
    Toyota = { file = "toyota.csv" },
  },
}
