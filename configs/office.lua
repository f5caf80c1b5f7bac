-- What the Office data sets share.
local office = {}

-- The ten classes that Office and Caltech-256 have in common, in the order of Gong's labels.
office.shared_classes = {
  "back_pack", "bike", "calculator", "headphones", "keyboard",
  "laptop_computer", "monitor", "mouse", "mug", "projector",
}

-- Every ordered pair of the four domains, in the order of the literature.
office.pairs = {
  "C->A", "C->W", "C->D", "A->C", "A->W", "A->D", "W->C", "W->A", "W->D", "D->C", "D->A", "D->W",
}

-- A domain of Saenko's SURF histograms: all 31 classes, or those listed.
function office.saenko(domain, classes, codebook)
  return {
    fetch = "office31-saenko",
    folder = domain .. "/interest_points",
    pattern = "^([^/]+)/histogram_%d+%.SURF_SURF%." .. (codebook or "amazon_800") .. "%.",
    fields = { "label" },
    where = { label = classes },
  }
end

-- A domain of Gong's SURF histograms, with Saenko's names for the classes.
function office.gong(domain)
  local rename = {}
  for number, name in ipairs(office.shared_classes) do
    rename[tostring(number)] = name
  end
  return { fetch = "office-caltech-gong", file = domain .. "_SURF_L10.mat", rename = rename }
end

return office
