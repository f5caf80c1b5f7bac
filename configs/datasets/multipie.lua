-- Section 6.1 of the SDDL paper, on a licence holder's own face crops.  They may lie at any depth
-- of the folder, under their original names: SUBJECT_SESSION_RECORDING_CAMERA_LIGHT.png.
-- The paper does not list its 129 subjects.  Those who appear in every session of the folder are
-- taken.  This has been run on generated images only.
local function pose(camera)
  return { where = { camera = camera, recording = 1, session = { 1, 2 } } }
end

return {
  title = "CMU Multi-PIE (Gross et al., 2010), neutral expression",
  folder = assert(vars.multipie, "name the folder of face crops with --var multipie=FOLDER"),
  pattern = "(%d%d%d)_(%d%d)_(%d%d)_(%d%d%d)_(%d%d)%.%a+$",
  fields = { "label", "session", "recording", "camera", "light" },
  size = { 24, 32 },
  normalise = "equalize",
  in_every = "session",
  train = { session = 1, light = { 1, 4, 7, 12, 17 } },
  test = { session = 2 },
  domains = {
    frontal = pose("051"),
    ["15"] = pose("050"),
    ["30"] = pose("041"),
    ["45"] = pose("190"),
    ["60"] = pose("200"),
    ["75"] = pose("010"),
  },
}
