#!/bin/bash
# Table 1 under the paper's protocol, on generated pictures with Multi-PIE's names.

# Subjects 1 to 4 are in both sessions, and subject 5 only in the first.
make_faces() {
    mkdir faces
    lua5.4 - <<'LUA'
math.randomseed(1)
for subject = 1, 5 do
  for session = 1, subject < 5 and 2 or 1 do
    for pose, camera in ipairs { "051", "050", "041", "190", "200", "010" } do
      for light = 0, 19 do
        local name = ("faces/%03d_%02d_01_%s_%02d.pgm"):format(subject, session, camera, light)
        local file = assert(io.open(name, "wb")):write("P5 6 8 255\n")
        for p = 1, 48 do
          file:write(string.char(math.floor(100 + 80 * math.sin(p * subject + pose) + math.random(40))))
        end
        file:close()
      end
    end
  end
end
LUA
}

test_the_papers_protocol_gives_verdicts() {
    make_faces
    "$DADL" run "$ROOT/experiments/table1.lua" --var multipie="$PWD/faces" --cache cache --out out
    contains out/table1.csv "frontal->60,sddl,1,100.00,0.00,99.1,reproduced"
    lacks out/table1.csv stand-in
    count() { grep -m 1 ",$1," out/table1.splits.csv | cut -d, -f7 | wc -w; }
    test "$(count frontal,labelled)" = 20 # four subjects, five lightings
    test "$(count 60,labelled)" = 20
    test "$(count 60,test)" = 80
}
