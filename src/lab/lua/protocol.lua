-- What a part did, in words: a list of { heading, text }.
local util = require "util"

local function pairs_text(t, format)
  return table.concat(util.map(util.keys(t), function(key)
    local value = t[key]
    value = type(value) == "table" and pairs_text(value, format) or util.text(value)
    return format:format(key, value)
  end), ", ")
end

local function data(part, set)
  local domains, notices = {}, {}
  for _, drawn in ipairs(util.filter(part.splits, function(s) return s.set == set.name end)) do
    util.append(domains, util.map(drawn.split, function(d) return d.labelled.domain end))
  end
  local each = util.map(util.group(domains, "name", "checksum"), function(group)
    local d = group[1]
    notices = util.merge(notices, util.set(util.map(d.notices or {}, function(notice)
      return (notice:gsub("^[^ ]*/", "")) -- a file's folder differs between machines
    end)))
    return ("%s %d × %d (%s)"):format(d.name, d.rows, d.columns, d.checksum:sub(1, 8))
  end)
  local stand_in = set.dataset.stand_in and ", a stand-in for " .. set.dataset.stand_in or ""
  return util.words({ set.dataset.title .. stand_in,
    "Rows × features (checksum): " .. table.concat(each, ", "),
    set.split and "Its own split has " .. pairs_text(set.split, "%s = %s") or "",
    table.concat(util.keys(notices), "; ") }, ". ") .. "."
end

local SPLIT_PHRASES = {
  test = "at most %s test rows per class",
  holdout = "a share of %s of the test rows is hidden from fitting, and only those are scored",
  imbalance = "test classes thinned to a size ratio of %s",
  classes = "the target keeps %s classes",
  rows = "at most %s rows a domain",
  skewed = "the target keeps a third of its classes, or nine rows to one of two",
  narrow = "the target keeps the upper or the lower half of its responses",
  unseen = "the source loses %s of the target's classes",
}

local function splits(part)
  local sizes = util.merge({ source = "all", target = 0 }, part.split)
  for _, axis in ipairs(part.axes) do
    sizes[axis.key:match("^split%.([^.]*)") or ""] = "(swept)"
  end
  local function amount(n)
    return type(n) == "table" and pairs_text(n, "%s %s") or util.text(n)
  end
  local phrases = { sizes.fixed and "the data set's published splits"
    or "labels per class: source " .. amount(sizes.source) .. "; target " .. (sizes.drawn
      and amount(sizes.drawn) .. " rows in all, drawn at random" or amount(sizes.target)) }
  for _, key in ipairs(util.keys(SPLIT_PHRASES)) do
    phrases[#phrases + 1] = sizes[key] and SPLIT_PHRASES[key]:format(util.text(sizes[key])) or nil
  end
  local notes = {}
  for _, drawn in ipairs(part.splits) do
    notes = util.merge(notes, drawn.split.notes)
  end
  notes = util.keys(notes)
  util.append(phrases, #notes <= 3 and notes or { "a smaller class gives all the rows it has" })
  return ("%d trial%s, seed %d; %s."):format(part.trials, part.trials > 1 and "s" or "", part.seed,
    table.concat(phrases, "; "))
end

local function degrading(part)
  local phrases = {}
  for _, set in ipairs(part.sets) do
    for _, name in ipairs(util.keys(set.dataset.domains or {})) do
      local steps = set.dataset.domains[name].degrade
      local used = util.filter(set.tasks, function(task) return util.find(task.domains, name) end)
      phrases[#phrases + 1] = steps and used[1] and name .. ": " .. pairs_text(steps, "%s = %s")
    end
  end
  for _, role in ipairs(util.keys(part.degrade)) do
    phrases[#phrases + 1] = role .. ": " .. pairs_text(part.degrade[role], "%s = %s")
  end
  return phrases[1] and table.concat(phrases, "; ") .. "."
end

-- A setting that came from the data is marked, and shown as a range or list if it varied.
local function setting(cells, name, declared)
  local seen = {}
  for _, cell in ipairs(cells) do
    for _, result in ipairs(util.map(cell.jobs, "result")) do
      local value = result["set_" .. name]
      local fraction = declared == "auto" and (tonumber(value) or 0) % 1 ~= 0
      seen[fraction and util.text(tonumber(("%.3g"):format(value))) or value] = true
    end
  end
  seen = util.keys(seen)
  local text = #seen > 2 and tonumber(seen[1]) and seen[1] .. " to " .. seen[#seen]
    or table.concat(seen, " or ")
  return ("%s = %s%s"):format(name, text, declared == "auto" and text ~= "auto" and " (auto)" or "")
end

local function settings(cells)
  local entry = cells[1].entry
  local phrases = util.map(util.keys(entry.settings), function(name)
    return setting(cells, name, entry.settings[name])
  end)
  for _, axis in ipairs(entry.search) do
    phrases[#phrases + 1] = ("%s searched over %s without test labels"):format(axis.name,
      table.concat(axis, ", "))
  end
  phrases[#phrases + 1] = entry.scorer and "by the scorer " .. entry.scorer
  phrases[#phrases + 1] = entry.follow and "follow = " .. entry.follow
  phrases[#phrases + 1] = entry.unlabelled == false and "no unlabelled rows" or nil
  phrases[#phrases + 1] = entry.shuffle_source and "the source's labels shuffled" or nil
  phrases[#phrases + 1] = entry.true_shares and "told the target's true class shares" or nil
  return phrases
end

-- `plain` holds the settings of the earlier methods that go by their own name.  A variant of one
-- lists only what differs.
local function method(cells, plain)
  local entry = cells[1].entry
  if not entry.name then
    return entry.command and ("the outside command %s."):format(table.concat(entry.command, " "))
      or entry.predictions and "predictions made by outside code."
  end
  local phrases, base = settings(cells), plain[entry.name]
  if not entry.as then
    plain[entry.name] = not entry.search[1] and entry.unlabelled ~= false
      and not entry.shuffle_source and not entry.true_shares and phrases
    return table.concat(phrases, "; ") .. "."
  end
  phrases = util.filter(phrases, function(phrase) return not util.find(base or {}, phrase) end)
  return (base and "as %s, but %s." or "%s with %s."):format(entry.name,
    phrases[1] and table.concat(phrases, "; ") or "under another name")
end

return function(part)
  local items, plain = {}, {}
  local function add(heading, text)
    items[#items + 1] = text and { heading, text } or nil
  end
  for _, set in ipairs(part.sets) do
    add(set.name and "Data, " .. set.name or "Data", data(part, set))
  end
  add("Splits", splits(part))
  add("Degrading", degrading(part))
  for _, cells in ipairs(util.group(part.cells, "method")) do
    add(cells[1].method, method(cells, plain))
  end
  add("Choice of settings", part.chosen)
  return items
end
