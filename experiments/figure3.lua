local function domain(folder)
  return { where = { domain = folder } }
end

return {
  title = "Figure 3: backpacks and keyboards in the four domains",
  about = "The photographs belong to others, so the figure is made here and not distributed.",
  dataset = {
    title = "Example images of Office (Saenko et al., 2010) and Caltech-256 (Griffin et al., 2007)",
    fetch = "office-caltech-examples",
    folder = ".",
    pattern = "^(%w+)/(%w+)/[^/]+%.jpg$",
    fields = { "domain", "label" },
    size = { 100, 100 },
    colour = true,
    domains = {
      Caltech = domain "caltech10",
      Amazon = domain "amazon",
      Webcam = domain "webcam",
      DSLR = domain "dslr",
    },
  },
  -- The probe shows a task's source.
  tasks = { "Caltech->Amazon", "Amazon->Webcam", "Webcam->DSLR", "DSLR->Caltech" },
  probe = "pictures",
  measures = { "pictures", "brightness" },
  plot = { "pictures", height = 290 },
}
