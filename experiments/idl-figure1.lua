-- Three classes in a fan, turned by some degrees.
local function domain(turn)
  local centres = {}
  for class = 1, 3 do
    local angle = math.rad(40 * class - 20 + turn)
    centres[class] = { 3 * math.cos(angle), 3 * math.sin(angle) }
  end
  return { generate = { classes = 3, features = 2, rows = 20, spread = 0.3, centres = centres } }
end

return {
  title = "IDL's scheme, from a run on generated points",
  about = "Each class has one atom, drawn as a line from the origin. Shapes are true classes. The "
    .. "last panel is where the stopping rule ends the run.",
  chosen = "The points and the settings were chosen to make the picture clear. It is an "
    .. "illustration, not evidence.",
  dataset = {
    title = "Three generated classes in the plane; the target is the source turned by 16 degrees",
    domains = { source = domain(0), target = domain(16) },
  },
  tasks = { "source->target" },
  seed = 1,
  methods = { { "idl", atoms = 1, supportive = 4, sigma = 0.05, margin = 0, offset = 0, preprocess = "unit" } },
  sweep = { key = "rounds", values = { 0, 1, 2, 20 } },
  measures = { "kept" },
  probe = "scheme",
  plot = { "scheme", height = 620 },
}
