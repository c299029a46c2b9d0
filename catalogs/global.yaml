# The global fit. Measurements come from nnpdf-data; PineAPPL grids are downloaded on first use.
datasets:
  global:
    description: DIS, Drell-Yan, W and Z, jets and top together; downloads 81 MB of grids
    kind: measurements
    citation: As its parts; tables, grids and K-factors from the NNPDF collaboration, arXiv:2109.02653
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    combine: [dis-world, hera-charm, hera-bottom, chorus, nutev, drell-yan, w-z, cms-dijets, top]

  nutev:
    description: NuTeV dimuon cross sections, with nuclear uncertainties
    kind: measurements
    citation: As its parts; tables, grids and K-factors from the NNPDF collaboration, arXiv:2109.02653
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    combine:
      - nutev-nu
      - nutev-nubar
  nutev-nu:
    description: NuTeV dimuons from neutrinos on iron
    kind: measurements
    citation: NuTeV, arXiv:hep-ex/0102049; D. Mason, FERMILAB-THESIS-2006-01
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: NUTEV_CC_NOTFIXED_FE_NU-SIGMARED
    options: {variant: legacy_dw}
  nutev-nubar:
    description: NuTeV dimuons from antineutrinos on iron
    kind: measurements
    citation: NuTeV, arXiv:hep-ex/0102049; D. Mason, FERMILAB-THESIS-2006-01
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: NUTEV_CC_NOTFIXED_FE_NB-SIGMARED
    options: {variant: legacy_dw}

  drell-yan:
    description: Drell-Yan on fixed targets
    kind: measurements
    citation: As its parts; tables, grids and K-factors from the NNPDF collaboration, arXiv:2109.02653
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    combine:
      - e866-ratio
      - e866-p
      - e605
      - e906
  e866-ratio:
    description: E866 Drell-Yan, deuteron over proton
    kind: measurements
    citation: NuSea, arXiv:hep-ex/0103030
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: DYE866_Z0_800GEV_DW_RATIO_PDXSECRATIO
    options: {variant: legacy}
  e866-p:
    description: E866 Drell-Yan on protons
    kind: measurements
    citation: NuSea, arXiv:hep-ex/0302019
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: DYE866_Z0_800GEV_PXSEC
    options: {variant: legacy}
  e605:
    description: E605 Drell-Yan on copper
    kind: measurements
    citation: E605, Phys. Rev. D 43 (1991) 2815
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: DYE605_Z0_38P8GEV_DW_PXSEC
    options: {variant: legacy}
  e906:
    description: SeaQuest Drell-Yan, deuteron over proton
    kind: measurements
    citation: SeaQuest, arXiv:2103.04024
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: DYE906_Z0_120GEV_DW_PDXSECRATIO
    options: {variant: legacy}

  w-z:
    description: W and Z bosons at the Tevatron and the LHC
    kind: measurements
    citation: As its parts; tables, grids and K-factors from the NNPDF collaboration, arXiv:2109.02653
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    combine:
      - cdf-z
      - d0-z
      - d0-w-asymmetry
      - atlas-wz-2010
      - atlas-high-mass
      - atlas-wz-central
      - atlas-z-forward
      - atlas-z-8
      - atlas-wz-13
      - cms-w-electron-asymmetry
      - cms-w-muon-asymmetry
      - cms-w-8
      - lhcb-z-electrons-7
      - lhcb-z-electrons-8
      - lhcb-wz-7
      - lhcb-wz-8
      - lhcb-z-muons-13
      - lhcb-z-electrons-13
  cdf-z:
    description: CDF Z rapidity
    kind: measurements
    citation: CDF, arXiv:0908.3914
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CDF_Z0_1P96TEV_ZRAP
    options: {variant: legacy}
  d0-z:
    description: D0 Z rapidity, normalised
    kind: measurements
    citation: D0, arXiv:hep-ex/0702025
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: D0_Z0_1P96TEV_ZRAP
    options: {variant: legacy}
  d0-w-asymmetry:
    description: D0 muon charge asymmetry
    kind: measurements
    citation: D0, arXiv:1309.2591
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: D0_WPWM_1P96TEV_ASY
    options: {variant: legacy}
  atlas-wz-2010:
    description: ATLAS W and Z rapidities at 7 TeV, from 2010
    kind: measurements
    citation: ATLAS, arXiv:1109.5141
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_DY_7TEV_36PB_ETA
    options: {variant: legacy}
  atlas-high-mass:
    description: ATLAS Drell-Yan above the Z at 7 TeV
    kind: measurements
    citation: ATLAS, arXiv:1305.4192
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_Z0_7TEV_49FB_HIMASS
    options: {variant: legacy}
  atlas-wz-central:
    description: ATLAS W and central Z rapidities at 7 TeV, from 2011
    kind: measurements
    citation: ATLAS, arXiv:1612.03016
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_DY_7TEV_46FB_CC
    options: {variant: legacy}
  atlas-z-forward:
    description: ATLAS forward Z rapidity at 7 TeV, from 2011
    kind: measurements
    citation: ATLAS, arXiv:1612.03016
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_Z0_7TEV_46FB_CF-Y
    options: {variant: legacy}
  atlas-z-8:
    description: ATLAS Drell-Yan by mass and rapidity at 8 TeV
    kind: measurements
    citation: ATLAS, arXiv:1710.05167
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_Z0_8TEV_LOWMASS_M-Y
    options: {variant: legacy}
  atlas-wz-13:
    description: ATLAS W and Z cross sections at 13 TeV
    kind: measurements
    citation: ATLAS, arXiv:1603.09222
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_DY_13TEV_TOT
    options: {variant: legacy}
  cms-w-electron-asymmetry:
    description: CMS electron charge asymmetry at 7 TeV
    kind: measurements
    citation: CMS, arXiv:1206.2598
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_WPWM_7TEV_ELECTRON_ASY
  cms-w-muon-asymmetry:
    description: CMS muon charge asymmetry at 7 TeV
    kind: measurements
    citation: CMS, arXiv:1312.6283
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_WPWM_7TEV_MUON_ASY
    options: {variant: legacy}
  cms-w-8:
    description: CMS muon rapidity from W at 8 TeV
    kind: measurements
    citation: CMS, arXiv:1603.01803
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_WPWM_8TEV_MUON_Y
    options: {variant: legacy}
  lhcb-z-electrons-7:
    description: LHCb Z rapidity from electrons at 7 TeV
    kind: measurements
    citation: LHCb, arXiv:1212.4620
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: LHCB_Z0_7TEV_DIELECTRON_Y
  lhcb-z-electrons-8:
    description: LHCb Z rapidity from electrons at 8 TeV
    kind: measurements
    citation: LHCb, arXiv:1503.00963
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: LHCB_Z0_8TEV_DIELECTRON_Y
  lhcb-wz-7:
    description: LHCb W and Z rapidities from muons at 7 TeV
    kind: measurements
    citation: LHCb, arXiv:1505.07024
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: LHCB_DY_7TEV_MUON_Y
  lhcb-wz-8:
    description: LHCb W and Z rapidities from muons at 8 TeV
    kind: measurements
    citation: LHCb, arXiv:1511.08039
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: LHCB_DY_8TEV_MUON_Y
  lhcb-z-muons-13:
    description: LHCb Z rapidity from muons at 13 TeV
    kind: measurements
    citation: LHCb, arXiv:1607.06495
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: LHCB_Z0_13TEV_DIMUON-Y
  lhcb-z-electrons-13:
    description: LHCb Z rapidity from electrons at 13 TeV
    kind: measurements
    citation: LHCb, arXiv:1607.06495
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: LHCB_Z0_13TEV_DIELECTRON-Y

  cms-dijets:
    description: CMS dijets by mass and rapidity at 7 TeV
    kind: measurements
    citation: CMS, arXiv:1212.6660
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_2JET_7TEV_M12-Y
    options: {variant: legacy}

  top:
    description: Total cross sections for top pairs at the LHC
    kind: measurements
    citation: As its parts; tables, grids and K-factors from the NNPDF collaboration, arXiv:2109.02653
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    combine:
      - atlas-top-7
      - atlas-top-8
      - atlas-top-13
      - cms-top-5
      - cms-top-7
      - cms-top-8
      - cms-top-13
  atlas-top-7:
    description: ATLAS top-pair cross section at 7 TeV
    kind: measurements
    citation: ATLAS, arXiv:1406.5375
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_TTBAR_7TEV_TOT_X-SEC
    options: {variant: legacy}
  atlas-top-8:
    description: ATLAS top-pair cross section at 8 TeV
    kind: measurements
    citation: ATLAS, arXiv:1406.5375
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_TTBAR_8TEV_TOT_X-SEC
    options: {variant: legacy}
  atlas-top-13:
    description: ATLAS top-pair cross section at 13 TeV
    kind: measurements
    citation: ATLAS, arXiv:2006.13076
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: ATLAS_TTBAR_13TEV_TOT_X-SEC
    options: {variant: legacy}
  cms-top-5:
    description: CMS top-pair cross section at 5.02 TeV
    kind: measurements
    citation: CMS, arXiv:1711.03143
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_TTBAR_5TEV_TOT_X-SEC
    options: {variant: legacy}
  cms-top-7:
    description: CMS top-pair cross section at 7 TeV
    kind: measurements
    citation: CMS, arXiv:1603.02303
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_TTBAR_7TEV_TOT_X-SEC
    options: {variant: legacy}
  cms-top-8:
    description: CMS top-pair cross section at 8 TeV
    kind: measurements
    citation: CMS, arXiv:1603.02303
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_TTBAR_8TEV_TOT_X-SEC
    options: {variant: legacy}
  cms-top-13:
    description: CMS top-pair cross section at 13 TeV
    kind: measurements
    citation: CMS, arXiv:1510.05302
    licence: GPL-3.0-or-later (nnpdf-data); NNPDF states none for the grids
    reader: nnpdf
    installed: CMS_TTBAR_13TEV_TOT_X-SEC
    options: {variant: legacy}
