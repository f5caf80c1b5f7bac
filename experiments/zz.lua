local field = require "field-suite"
local parts = field.conditions("no-labels","twenty-drawn")
for _, part in ipairs(parts) do part.methods = { "bridge", table.unpack(field.peers()) }
  if not part.split.drawn then table.insert(part.methods, { "label-shift", calibrate = false }) end end
local sets=field.only(field.all,"cmu-pie","spam"); sets[1].pairs=1; sets[2].pairs=1
return {title="x",sets=sets,parts=parts,seed=1}
