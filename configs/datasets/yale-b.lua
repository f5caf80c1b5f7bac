-- The file does not name its lightings, but lists each person's in one order.  The source has each
-- person's 1st, 3rd, 5th, ... picture and every target the 2nd, 4th, 6th, ..., so nobody is seen
-- under the same lighting in both.
local odd = { nth = { from = 1, to = 64, step = 2 } }
local even = { nth = { from = 2, to = 64, step = 2 } }

return {
  title = "Extended Yale B: 38 people, 32 x 32 pixels, half of the lightings in each domain",
  fetch = "yale-b",
  file = "YaleB_32x32.mat",
  shape = { 32, 32 },
  transposed = true,
  domains = {
    sharp = { where = odd },
    gauss1 = { where = even, degrade = { blur = 1 } },
    gauss2 = { where = even, degrade = { blur = 2 } },
    motion7 = { where = even, degrade = { motion = 7 } },
    motion13 = { where = even, degrade = { motion = 13 } },
  },
}
