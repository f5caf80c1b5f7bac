-- The strongest results that we found on two benchmarks, by spec.  We quote only their means.
return {
  -- Zheng et al. 2024, from the result file of github.com/zzf495/AGLSP.
  ["idl-objects"] = { AGLSP = 58.1 },
  -- Li et al. 2020: the mean of the last points of the 20 curves in github.com/hnjzlishuang/DTLC
  -- (Fig7_DTLC_iteration/result), and not their printed table.
  ["pie-pairs"] = { DTLC = 86.4 },
}
